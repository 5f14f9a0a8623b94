// Go's HTTP client, stopped where it would connect.
package main

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"
)

// dialed ends a request, and holds the fields of the reply.
type dialed string

func (dialed) Error() string { return "stopped" }

// hook refuses what net.Dialer would refuse before it looks a name up.
func hook(_ context.Context, _, address string) (net.Conn, error) {
	host, digits, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return nil, err
	}
	if host == "" {
		// For the dialer, no host is this machine.
		host = "localhost"
	} else if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	return nil, dialed(field("host", host, true) + field("port", strconv.FormatUint(port, 10), true))
}

func main() {
	client := http.Client{Transport: &http.Transport{DialContext: hook}}
	serve("standard=rfc3986 ops=parse fields=host,port", func(_ string, texts []string) (string, error) {
		var fields dialed
		_, err := client.Get(texts[0])
		if errors.As(err, &fields) {
			return string(fields), nil
		}
		return "", err
	})
}

// The Go worker of urldiff: net/url.
package main

import (
	"net/url"
	"sort"
	"strings"
)

// Path and Fragment are already decoded, so their escaped forms are the ones to compare.
func translate(u *url.URL) string {
	host := u.Hostname()
	if strings.Contains(host, ":") && strings.HasPrefix(u.Host, "[") {
		host = "[" + host + "]"
	}
	path := u.Opaque
	if path == "" {
		path = u.EscapedPath()
	}
	return field("scheme", u.Scheme, u.Scheme != "") +
		field("userinfo", u.User.String(), u.User != nil) +
		field("host", host, u.Host != "" || u.User != nil) +
		field("port", u.Port(), u.Port() != "") +
		field("path", path, true) +
		field("query", u.RawQuery, u.RawQuery != "" || u.ForceQuery) +
		field("fragment", u.EscapedFragment(), u.Fragment != "") +
		field("serialized", u.String(), true)
}

func chosen(values url.Values) string {
	keys := make([]string, 0, len(values))
	for key := range values {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	var list strings.Builder
	for _, key := range keys {
		list.WriteString(inHex(key) + "," + inHex(values.Get(key)) + ",")
	}
	return " chosen=" + list.String()
}

func read(operation string, texts []string) (string, error) {
	switch operation {
	case "query":
		values, err := url.ParseQuery(texts[0])
		return chosen(values), err
	case "percent":
		decoded, err := url.PathUnescape(texts[0])
		return field("decoded", decoded, true) + field("encoded", url.PathEscape(decoded), true), err
	}
	u, err := url.Parse(texts[len(texts)-1])
	if err == nil && operation == "resolve" {
		u, err = u.Parse(texts[0])
	}
	if err != nil {
		return "", err
	}
	return translate(u), nil
}

func main() {
	serve("standard=rfc3986 ops=parse,resolve,query,percent "+
		"fields=scheme,userinfo,host,port,path,query,fragment,serialized,chosen,decoded,encoded", read)
}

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

// set assigns to a field. Host has the port too, so it serves only where the base has none.
func set(u *url.URL, setting string) error {
	name, value, isSetting := strings.Cut(setting, "=")
	password, hasPassword := u.User.Password()
	switch {
	case !isSetting:
		return errSkip
	case name == "protocol":
		u.Scheme = value
	case name == "username" && !hasPassword:
		u.User = url.User(value)
	case name == "username":
		u.User = url.UserPassword(value, password)
	case name == "password":
		u.User = url.UserPassword(u.User.Username(), value)
	case name == "host" && u.Port() == "":
		u.Host = value
	case name == "pathname":
		u.Path, u.RawPath = value, ""
	case name == "search":
		u.RawQuery = value
	case name == "hash":
		u.Fragment, u.RawFragment = value, ""
	default:
		return errSkip
	}
	return nil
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
	if err == nil && operation == "set" {
		err = set(u, texts[0])
	}
	if err != nil {
		return "", err
	}
	return translate(u), nil
}

func main() {
	serve("standard=rfc3986 ops=parse,resolve,query,percent,set "+
		"fields=scheme,userinfo,host,port,path,query,fragment,serialized,chosen,decoded,encoded", read)
}

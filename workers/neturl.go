// The Go worker of urldiff: net/url.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"sort"
	"strings"
)

func inHex(text string) string {
	return hex.EncodeToString([]byte(text))
}

func field(name, value string, present bool) string {
	if !present {
		return ""
	}
	return " " + name + "=" + inHex(value)
}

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

// panicSite names the function that panicked. It must be called by a deferred function.
func panicSite() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return frame.Function
		}
	}
}

func answer(request string) (reply string) {
	defer func() {
		if problem := recover(); problem != nil {
			reply = "crash " + inHex(panicSite()+": "+fmt.Sprint(problem))
		}
	}()
	words := strings.Split(request, " ")
	var texts []string
	for _, word := range words[1:] {
		bytes, _ := hex.DecodeString(word)
		texts = append(texts, string(bytes))
	}
	fields, err := read(words[0], texts)
	if err != nil {
		return "reject " + inHex(err.Error())
	}
	return "ok" + fields
}

func main() {
	version := strings.Fields(strings.TrimPrefix(runtime.Version(), "go"))[0]
	fmt.Printf("urldiff-worker 1 version=%s standard=rfc3986 ops=parse,resolve,query,percent "+
		"fields=scheme,userinfo,host,port,path,query,fragment,serialized,chosen,decoded,encoded\n", version)
	input, output := bufio.NewReader(os.Stdin), bufio.NewWriterSize(os.Stdout, 1<<16)
	defer output.Flush()
	for {
		line, err := input.ReadString('\n')
		if err != nil {
			return
		}
		if line == "\n" {
			output.Flush()
		} else {
			fmt.Fprintln(output, answer(strings.TrimSuffix(line, "\n")))
		}
	}
}

// A worker for urldiff. Put your own code in parse, for `fuzz`, or in check, for `audit`.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"strings"
)

// List only the components that your parser has.
const greeting = "urldiff-worker 1 version=0.1 standard=rfc3986 ops=parse,decide fields=scheme,host,port"

// parse hands the parser's answer on unchanged. A component that is not in the map is absent.
func parse(text string) (map[string]string, error) {
	u, err := url.Parse(text)
	if err != nil {
		return nil, err
	}
	fields := map[string]string{}
	if u.Scheme != "" {
		fields["scheme"] = u.Scheme
	}
	if u.Host != "" {
		fields["host"] = strings.TrimSuffix(u.Host, ":"+u.Port())
	}
	if u.Port() != "" {
		fields["port"] = u.Port()
	}
	return fields, nil
}

func check(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Scheme == "https" && u.Hostname() == "a.example"
}

// What follows speaks the protocol, and needs no change.

func answer(operation, text string) (reply string) {
	defer func() {
		if problem := recover(); problem != nil {
			reply = fmt.Sprintf("crash %x", fmt.Sprint("panic: ", problem))
		}
	}()
	if operation == "decide" {
		if check(text) {
			return "ok"
		}
		return "reject"
	}
	fields, err := parse(text)
	if err != nil {
		return fmt.Sprintf("reject %x", err.Error())
	}
	reply = "ok"
	for name, value := range fields {
		reply += fmt.Sprintf(" %s=%x", name, value)
	}
	return reply
}

func main() {
	fmt.Println(greeting)
	input, output := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
	defer output.Flush()
	for line, err := input.ReadString('\n'); err == nil; line, err = input.ReadString('\n') {
		operation, word, isRequest := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if text, _ := hex.DecodeString(word); isRequest {
			fmt.Fprintln(output, answer(operation, string(text)))
		} else {
			output.Flush()
		}
	}
}

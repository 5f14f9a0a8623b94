// The worker protocol, for the Go workers. Each is built from its own file and this one.
package main

import (
	"bufio"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
)

// A reader gives the fields of a reply, or why the input is refused.
type reader func(operation string, texts []string) (string, error)

// errSkip says that the API cannot be asked this.
var errSkip = errors.New("skip")

func inHex(text string) string {
	return hex.EncodeToString([]byte(text))
}

func field(name, value string, present bool) string {
	if !present {
		return ""
	}
	return " " + name + "=" + inHex(value)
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

func answer(read reader, request string) (reply string) {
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
	if err == errSkip {
		return "skip"
	}
	if err != nil {
		return "reject " + inHex(err.Error())
	}
	return "ok" + fields
}

// serve answers requests until its input ends. The abilities are the end of the greeting.
func serve(abilities string, read reader) {
	version := strings.Fields(strings.TrimPrefix(runtime.Version(), "go"))[0]
	fmt.Printf("urldiff-worker 1 version=%s %s\n", version, abilities)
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
			fmt.Fprintln(output, answer(read, strings.TrimSuffix(line, "\n")))
		}
	}
}

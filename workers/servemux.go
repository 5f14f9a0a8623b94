// The route that Go's ServeMux takes. The one argument is the protected path.
package main

import (
	"bufio"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
)

func main() {
	protected, mux := os.Args[1], http.NewServeMux()
	var reached string
	view := func(http.ResponseWriter, *http.Request) { reached = protected }
	mux.HandleFunc(protected, view)
	mux.HandleFunc(protected+"/", view)
	mux.HandleFunc("/", func(_ http.ResponseWriter, request *http.Request) {
		// A path that only looks protected must not pass for one that is.
		if !strings.HasPrefix(request.URL.Path+"/", protected+"/") {
			reached = request.URL.Path
		}
	})
	serve("standard=request-target ops=parse fields=path", func(_ string, texts []string) (string, error) {
		if strings.ContainsAny(texts[0], "\r\n") {
			return "", errors.New("a line end would start another request")
		}
		message := "GET " + texts[0] + " HTTP/1.1\r\nHost: a.example\r\n\r\n"
		request, err := http.ReadRequest(bufio.NewReader(strings.NewReader(message)))
		if err != nil {
			return "", err
		}
		reached = ""
		response := httptest.NewRecorder()
		mux.ServeHTTP(response, request)
		if reached == "" {
			return "", errors.New(http.StatusText(response.Code))
		}
		return field("path", reached, true), nil
	})
}

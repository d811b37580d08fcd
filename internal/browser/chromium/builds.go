package chromium

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/network"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// This file hears of compile errors on the socket through which a development server sends hot updates.

type buildError struct {
	Message string `json:"message"`
	File    string `json:"id"`
}

var (
	terminalColor = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })
	placeInText   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([^\s\[(:]+\.[a-z]+)(?::| \()(\d+):(\d+)\)?`)
	})
)

// buildReported reads the two usual shapes of message: one error, or the list of a build's errors.
func (a *attachment) buildReported(e struct {
	ID    network.RequestID `json:"requestId"`
	Frame struct {
		Text string `json:"payloadData"`
	} `json:"response"`
}) {
	var said struct {
		Type   string        `json:"type"`
		Errors *[]buildError `json:"errors"`
		Error  struct {
			Said buildError `json:",inline"`
			At   struct {
				Line   int `json:"line"`
				Column int `json:"column"`
			} `json:"loc"`
		} `json:"err"`
	}
	if e.ID != a.hotSocket || a.tab == nil || cdp.Decode([]byte(e.Frame.Text), &said) != nil {
		return
	}
	failure := said.Error.Said
	if said.Errors != nil && len(*said.Errors) > 0 {
		failure = (*said.Errors)[0]
	} else if failure.Message == "" && said.Errors == nil && said.Type != "update" && said.Type != "full-reload" {
		return
	}
	file, _, _ := strings.Cut(failure.File, "?")
	build := engine.Compiled{Tab: a.tab, At: engine.Place{File: file, Line: said.Error.At.Line}}
	text := terminalColor().ReplaceAllString(failure.Message, "")
	if found := placeInText().FindStringSubmatch(text); found != nil && build.At.Line == 0 {
		build.At.File = cmp.Or(file, found[1])
		build.At.Line, _ = strconv.Atoi(found[2]) // The pattern took digits.
	}
	build.Message, build.At.File = gist(text), display.Shorten(build.At.File, longestHeader)
	a.buildError = strings.Clone(text[:min(len(text), 80)])
	a.browser.options.Listen(build)
}

// repeatsBuildError reports whether the page only passes on the compile error that was logged already.
func (a *attachment) repeatsBuildError(text string) bool {
	return a.buildError != "" && strings.Contains(terminalColor().ReplaceAllString(text, ""), a.buildError)
}

// gist is a compiler's message without its place, its headings and its excerpt of the code.
func gist(text string) string {
	var said []string
	for line := range strings.Lines(text) {
		if strings.ContainsAny(line, "│╭") || strings.Contains(line, " |") {
			break
		}
		line = strings.TrimSpace(placeInText().ReplaceAllString(line, ""))
		if line != "" && !strings.HasSuffix(line, ":") && len(said) < 2 {
			said = append(said, line)
		}
	}
	return display.Shorten(cmp.Or(strings.Join(said, ": "), text), 300)
}

// noteHotSocket knows the socket by the usual abbreviation of hot module replacement.
func (a *attachment) noteHotSocket(id network.RequestID, last *hop) {
	if strings.Contains(last.URL+last.Sent.Get("Sec-WebSocket-Protocol"), "hmr") {
		a.hotSocket = id
	}
}

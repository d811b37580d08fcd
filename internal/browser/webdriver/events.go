package webdriver

import (
	"context"
	"strings"

	"github.com/reins/reins/internal/browser/engine"
)

// recordedEvent is an event as link.js records it.
type recordedEvent struct {
	Serial int              `json:"serial"`
	Kind   string           `json:"kind"`
	Text   string           `json:"text"`
	Level  string           `json:"level"`
	Method string           `json:"method"`
	URL    string           `json:"url"`
	Line   int              `json:"line"`
	Stack  string           `json:"stack"`
	Status int              `json:"status"`
	Takes  engine.FileKinds `json:"takes"`
}

// mark identifies the last event that was received from a document. The document keeps the later ones.
type mark struct {
	Document string `json:"document"`
	Serial   int    `json:"serial"`
}

func (u turn) announce(from *document, heard documentState) {
	t, listen := from.tab, u.setup.Listen
	logged := func(level, text string, stack []engine.CallSite) {
		switch level {
		case "debug", "log", "info", "warning", "error":
			listen(engine.Logged{Source: engine.Source{Tab: t}, Page: t.url, Level: level, Text: text, Stack: stack})
		}
	}
	for _, e := range heard.Events {
		from.lastEvent = mark{heard.ID, e.Serial}
		switch e.Kind {
		case "note":
			listen(engine.Note{Tab: t, Text: e.Text})
		case "console":
			if logged(e.Level, e.Text, nil); e.Level == "error" {
				listen(engine.ConsoleError{Tab: t, Text: e.Text})
			}
		case "exception":
			stack := engine.ParseStack(strings.TrimRight(e.Stack, "\n"))
			if len(stack) == 0 && e.URL != "" {
				stack = []engine.CallSite{{URL: e.URL, Line: e.Line}}
			}
			logged("error", e.Text, stack)
			listen(engine.Exception{Tab: t, Text: e.Text, Stack: stack})
		case "request":
			failed := engine.RequestFailed{Tab: t, Method: lettersOf(e.Method), URL: e.URL, Status: e.Status}
			if e.Status == 0 {
				failed.Reason = "no answer"
			}
			listen(failed)
		case "chooser":
			takes := func(context.Context) (engine.FileKinds, error) { return e.Takes, nil }
			listen(engine.ChooserOpened{Tab: t, Takes: takes, Choose: func(ctx context.Context, paths []string) error {
				return from.fillInput(ctx, paths)
			}})
		}
	}
}

// lettersOf keeps only the letters of a request's method. The method comes from the page and is printed unquoted, so
// it could otherwise forge a line.
func lettersOf(method string) string {
	for i, r := range method {
		if r < 'A' || r > 'Z' || i == 16 {
			return method[:i]
		}
	}
	return method
}

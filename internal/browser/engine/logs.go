package engine

import (
	"context"
	"errors"
	"strings"
	"time"
)

// Source tells where a message or a request came from.
type Source struct {
	// Tab is nil for a service worker and a shared worker.
	Tab Tab
	// Worker is worker, service worker or shared worker. It is empty for a document.
	Worker string
}

// Logged is a line of the console: the page's own, an uncaught error, or a complaint of the browser's.
type Logged struct {
	Source
	// Page is the address of the tab at the time.
	Page string
	// Level is debug, log, info, warning or error.
	Level string
	Text  string
	// Stack begins with the innermost call.
	Stack []CallSite
	// Traced is true if the page asked for the stack to be shown.
	Traced bool
}

// CallSite is a place in a script. Lines and columns count from 1.
type CallSite struct {
	Function string `json:"function,omitempty"`
	URL      string `json:"url"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	// Original is where a source map puts it. Compiled is true if it needs a map and has none.
	Original Place `json:"original,omitzero"`
	Compiled bool  `json:"compiled,omitempty"`
	// Library is true for other people's code.
	Library bool `json:"library,omitempty"`
}

// Place is a place in a file of the project. Lines and columns count from 1, and are 0 if they are not known.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// Exchange is a request and its answer so far. It is announced anew at each change, and each
// hop of a redirect is an exchange of its own.
type Exchange struct {
	Source
	// Serial is never shared with another exchange of the process, and rises with the start.
	Serial int64
	// Type is as in Request.
	Method, URL, Type string
	Started           time.Time
	Sent, Received    Headers
	// Top is true for the request of a tab's top document.
	Top bool
	// Initiator is the stack of the script that made the request.
	Initiator []CallSite
	// Posted is the request's body, if it is short. Otherwise PostedLater may have it.
	Posted      []byte
	PostedLater Body

	Status                              int
	StatusText, Protocol, MIME, Address string
	// Via is cache, service worker or route, when the answer did not come straight from a server.
	Via string
	// Content is nil while there is no body to ask for.
	Content Body

	Ended bool
	// Failure is why there is no whole answer, and Cancelled tells that the page lost interest.
	Failure   string
	Cancelled bool
	// Transferred counts the bytes on the wire.
	Transferred int
	Elapsed     time.Duration
	Phases      Phases
}

// Phases are the parts of an exchange before its body, in milliseconds. Connect includes TLS.
type Phases struct{ Blocked, DNS, Connect, TLS, Send, Wait float64 }

// Body asks the browser for a body, which it keeps only for a while.
type Body func(ctx context.Context) ([]byte, error)

// ErrBodyGone is a body that was too large to keep, or has made room for later ones.
var ErrBodyGone = errors.New("the browser does not have it: it was too large, too long ago or never read")

// Header is one line of a request's or an answer's head.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Headers are sorted by name, and a name may repeat.
type Headers []Header

// Get returns the first value under a name in any letter case, or "".
func (h Headers) Get(name string) string {
	for _, each := range h {
		if strings.EqualFold(each.Name, name) {
			return each.Value
		}
	}
	return ""
}

// Bytes is the memory that the headers hold on to.
func (h Headers) Bytes() (bytes int) {
	const overhead = 48
	for _, each := range h {
		bytes += overhead + len(each.Name) + len(each.Value)
	}
	return bytes
}

// Bytes is the memory that the exchange holds on to.
func (e Exchange) Bytes() int {
	const perCall = 128
	overhead := 512
	for _, call := range e.Initiator {
		overhead += perCall + len(call.Function) + len(call.URL)
	}
	return overhead + len(e.Method) + len(e.URL) + len(e.StatusText) + len(e.MIME) + len(e.Posted) + e.Sent.Bytes() +
		e.Received.Bytes()
}

// Failed reports an error status or a network failure. A request that the page cancelled does not count.
func (e Exchange) Failed() bool { return e.Status >= 400 || e.Failure != "" }

func (Logged) event()   {}
func (Exchange) event() {}

package command

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/page"
)

// MaxInput bounds the text that one command may carry.
const MaxInput = 8 << 20

// Request asks for one command.
type Request struct {
	Command string          `json:"command"`
	Args    json.RawMessage `json:"args,omitempty"`
	Options page.Options    `json:"options"`
	// JSON asks for the response's Data in place of its Text.
	JSON bool `json:"json,omitempty"`
	// Bounded and Confined let a front end add to the session's guards.
	Bounded  bool         `json:"bounded,omitempty"`
	Confined *Confinement `json:"confined,omitempty"`
	// Umask is that of a caller in another process, for the files that the command writes.
	Umask *int `json:"umask,omitempty"`
	// Recorded has a child session, which keeps no journal otherwise, note this command.
	Recorded bool `json:"recorded,omitempty"`
	// SharedOn turns a `status` of the session live into the question whether a tab is shared on that page.
	// The reply's text is the address if one is. Unlike `tab list`, that touches nobody's browser.
	SharedOn string `json:"shared_on,omitempty"`
	// Witness is told of the command's targets. It cannot leave the process.
	Witness *page.Witness `json:"-"`
	// Answer stands in the place of a command.
	Answer *Answer `json:"answer,omitempty"`
}

// Confinement is the folders and logins that a front end keeps its callers to.
type Confinement struct {
	policy.Folders
	// Default yields to the folders of the user's own policy.
	Default bool `json:"default"`
	// Grants is set for a caller who holds a key.
	Grants *keys.Grants `json:"grants,omitempty"`
}

// Response is a command's outcome.
type Response struct {
	Text   string          `json:"text,omitempty"`
	Data   json.RawMessage `json:"data,omitempty"`
	Notice string          `json:"notice,omitempty"`
	Error  *fault.Error    `json:"error,omitempty"`
	// False tells that the command answered a question with no.
	False bool `json:"false,omitempty"`
	// Boundary is set if the front end is to mark all of the above as a page's.
	Boundary *Boundary `json:"boundary,omitempty"`
}

// Outcome is the one object that --json prints, and that a route answers with.
type Outcome struct {
	OK       bool            `json:"ok"`
	Data     json.RawMessage `json:"data,omitempty"`
	Error    *fault.Error    `json:"error,omitempty"`
	Boundary *Boundary       `json:"boundary,omitempty"`
}

// Outcome is a response to a request for JSON.
func (r Response) Outcome() Outcome { return Outcome{r.Error == nil, r.Data, r.Error, r.Boundary} }

// Line escapes the characters that JSON allows but a terminal would obey; their escapes mean the same.
func (o Outcome) Line() string {
	encoded, _ := Marshal(o) // Its data is JSON already.
	return display.Printable(string(encoded))
}

// Runner runs commands: a session in this process, or a client of a daemon.
type Runner interface {
	Do(ctx context.Context, request Request) Response
}

// Failure is the response for an error.
func Failure(err error) Response { return Response{Error: fault.From(err)} }

// Success is the response for a result, in the form that was asked for. A Verdict may still fail.
func Success(result Result, asJSON bool) Response {
	var response Response
	if noticer, ok := result.(Noticer); ok {
		response.Notice = noticer.Notice()
	}
	if answerer, ok := result.(Answerer); ok {
		response.False = answerer.IsFalse()
	}
	if verdict, ok := result.(Verdict); ok {
		if err := verdict.Failure(); err != nil {
			response.Error = fault.From(err)
		}
	}
	if !asJSON {
		response.Text = result.Text()
		return response
	}
	var err error
	if response.Data, err = Marshal(result); err != nil {
		return Failure(err)
	}
	return response
}

// Marshal is json.Marshal without the escapes for HTML, which make markup hard to read.
func Marshal(value any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(encoded.Bytes(), []byte("\n")), err
}

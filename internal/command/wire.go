package command

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/page"
)

// MaxInput bounds the text that one command may carry.
const MaxInput = 8 << 20

// Request is an invocation that has been bound: its addresses and paths are absolute, and it holds no variable.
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
}

// Request asks for the command with arguments that need no binding.
func (c *Command) Request(args any, options page.Options) Request {
	encoded, _ := json.Marshal(args) // Arguments are plain values.
	return Request{Command: c.Name, Args: encoded, Options: options}
}

// Check refuses bad arguments, and needs no browser.
func (r Request) Check() error {
	_, err := Find(r.Command).Decode(r.Args)
	return err
}

// Invocation returns the request's own arguments, with --in and --nth.
func (r Request) Invocation() Invocation {
	given, _ := decodeObject(r.Args) // Decode reports what is wrong.
	invocation, _ := Find(r.Command).FromObject(given)
	if r.Options.In != "" {
		invocation = invocation.With("in", string(r.Options.In))
	}
	if r.Options.Nth > 0 {
		invocation = invocation.With("nth", strconv.Itoa(r.Options.Nth))
	}
	return invocation
}

// With returns a copy in which an argument has a value that needs no binding.
func (r Request) With(name string, value any) Request {
	args := map[string]any{}
	_ = json.Unmarshal(r.Args, &args) // Bind has written them.
	args[name] = value
	r.Args, _ = json.Marshal(args)
	return r
}

// Confinement is the folders and logins that a front end keeps its callers to.
type Confinement struct {
	policy.Folders
	// Default is true if the folders of the user's own policy, if it names any, replace these.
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
	// Files are those that the command wrote.
	Files []File `json:"files,omitempty"`
	// Problems are the console errors, failed requests and dialogs that the reply reports.
	Problems []string `json:"problems,omitempty"`
	// False is true if the command answered a question with no.
	False bool `json:"false,omitempty"`
	// Boundary is set if the front end is to mark all of the above as a page's.
	Boundary *Boundary `json:"boundary,omitempty"`
}

// File is a file that a command wrote.
type File struct {
	Path string `json:"path"`
	// Show is true for a screenshot, which a model is to be shown.
	Show bool `json:"show,omitempty"`
}

// Err returns the failure as an error that is nil on success.
func (r Response) Err() error {
	if r.Error == nil {
		return nil
	}
	return r.Error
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

// Runner runs commands: a session in this process, a client of a daemon, or a host.
type Runner interface {
	Do(ctx context.Context, request Request) Response
}

// RunnerFunc is a function that is a Runner.
type RunnerFunc func(ctx context.Context, request Request) Response

// Do calls f.
func (f RunnerFunc) Do(ctx context.Context, request Request) Response { return f(ctx, request) }

// Fetch runs a command and decodes its data.
func Fetch[R any](ctx context.Context, runner Runner, request Request) (data R, err error) {
	request.JSON = true
	response := runner.Do(ctx, request)
	if response.Error != nil {
		return data, response.Error
	}
	err = json.Unmarshal(response.Data, &data)
	return data, err
}

package command

import "github.com/reins/reins/internal/base/fault"

// Result is what a handler returns. Its JSON is the data of the reply. It may also have the methods below.
type Result interface {
	// Text is the reply as the shell shows it, without a last line end.
	Text() string
}

// Verdict is the Result of a check, which is worth printing even when the check has failed.
type Verdict interface {
	// Failure is nil if the check passed. Otherwise the response has both it and the result.
	Failure() error
}

// Own is a Result that may hold nothing from a page, and then needs no boundary.
type Own interface{ IsOwn() bool }

type (
	// noticer has something to say that does not belong on standard output.
	noticer interface{ Notice() string }
	// answerer is a result that can answer a question with no. The command has still succeeded.
	answerer        interface{ IsFalse() bool }
	fileWriter      interface{ Files() []File }
	problemReporter interface{ Problems() []string }
)

// IsOwn reports whether a result holds nothing from a page.
func IsOwn(result Result) bool {
	own, ok := result.(Own)
	return ok && own.IsOwn()
}

// Forwarded is a Result that is another command's response, and is passed on as it is.
type Forwarded struct{ Response Response }

// Text returns the response's text.
func (f Forwarded) Text() string { return f.Response.Text }

// IsOwn is true, since the response has its boundary already.
func (Forwarded) IsOwn() bool { return true }

// Partial is a Result that is printed together with the failure that it led to, if there is one.
type Partial struct {
	Result
	Err error
}

// Failure is the response for an error.
func Failure(err error) Response { return Response{Error: fault.From(err)} }

// Success is the response for a result, in the form that was asked for. A Verdict may still fail.
// A handler that has printed all it has to say returns no result.
func Success(result Result, asJSON bool) (response Response) {
	switch wrapped := result.(type) {
	case nil:
		return Response{}
	case Forwarded:
		return wrapped.Response
	case Partial:
		if response = Success(wrapped.Result, asJSON); wrapped.Err != nil {
			response.Error = fault.From(wrapped.Err)
		}
		return response
	}
	if r, ok := result.(noticer); ok {
		response.Notice = r.Notice()
	}
	if r, ok := result.(answerer); ok {
		response.False = r.IsFalse()
	}
	if r, ok := result.(fileWriter); ok {
		response.Files = r.Files()
	}
	if r, ok := result.(problemReporter); ok {
		response.Problems = r.Problems()
	}
	if r, ok := result.(Verdict); ok && r.Failure() != nil {
		response.Error = fault.From(r.Failure())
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

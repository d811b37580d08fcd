package fault

import "strings"

// Advice is the kind of a hint that was written for a shell session. A front end that needs a different hint, such as
// a test suite, replaces it by its kind without parsing its text.
type Advice int

// The kinds of advice.
const (
	// SeeUsage shows how the command is written.
	SeeUsage Advice = iota + 1
	// NarrowTarget is given when several elements match, and LookAtPage when none does.
	NarrowTarget
	LookAtPage
	// WaitLonger follows a wait that timed out.
	WaitLonger
	AnswerDialog
	// Reopen follows the loss of the browser.
	Reopen
)

// Advising is WithHint for a hint of a known kind.
func (e *Error) Advising(advice Advice, format string, args ...any) *Error {
	advised := e.WithHint(format, args...)
	advised.Advice = advice
	return advised
}

// Reworded replaces the hint's first line, if there are other words for its kind. The further lines list elements.
func (e *Error) Reworded(words map[Advice]string) *Error {
	replacement, known := words[e.Advice]
	if !known {
		return e
	}
	if _, list, found := strings.Cut(e.Hint, ":\n"); found {
		replacement += ":\n" + list
	}
	return e.WithHint("%s", replacement)
}

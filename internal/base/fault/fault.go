// Package fault defines the errors that reins shows to its callers: a code that
// scripts can rely on, the cause, and the next move.
package fault

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Code names a kind of failure, spelled as it is in JSON.
type Code string

// The page said no, or a check failed.
const (
	NotFound   Code = "not_found"
	Ambiguous  Code = "ambiguous"
	Stale      Code = "stale"
	Covered    Code = "covered"
	Hidden     Code = "hidden"
	Disabled   Code = "disabled"
	Readonly   Code = "readonly"
	Offscreen  Code = "offscreen"
	Rejected   Code = "rejected"
	Dialog     Code = "dialog"
	Timeout    Code = "timeout"
	Navigation Code = "navigation"
	Script     Code = "script"
	Failed     Code = "failed"
)

// The command line or an input file is wrong.
const (
	Usage    Code = "usage"
	Invalid  Code = "invalid"
	TooLarge Code = "too_large"
)

// The browser or the machine is at fault.
const (
	Launch      Code = "launch"
	Crashed     Code = "crashed"
	Connection  Code = "connection"
	Unsupported Code = "unsupported"
	Version     Code = "version"
)

// Policy refused.
const (
	Denied  Code = "denied"
	Confirm Code = "confirm"
)

// Exit is the process exit status for the code.
func (c Code) Exit() int {
	switch c {
	case Usage, Invalid, TooLarge:
		return 2
	case Launch, Crashed, Connection, Unsupported, Version:
		return 3
	case Denied, Confirm:
		return 4
	default:
		return 1
	}
}

// Error is a failure as the caller sees it.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	// ID is what a command that waits for confirmation is known by.
	ID string `json:"id,omitempty"`
	// Advice and Cause are for callers in the same process.
	Advice Advice `json:"-"`
	Cause  error  `json:"-"`
}

// New formats a failure that has no hint yet.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns a copy that says what to do next.
func (e *Error) WithHint(format string, args ...any) *Error {
	return &Error{Code: e.Code, Message: e.Message, Hint: fmt.Sprintf(format, args...), Cause: e.Cause}
}

// Prefixed returns a copy whose message begins with where the failure happened.
func (e *Error) Prefixed(prefix string) *Error {
	prefixed := *e
	prefixed.Message = prefix + e.Message
	return &prefixed
}

func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) Error() string {
	return strings.ReplaceAll(string(e.Code), "_", " ") + ": " + e.Message
}

// Text is the failure as the shell shows it.
func (e *Error) Text() string {
	if e.Hint == "" {
		return "error: " + e.Error()
	}
	return "error: " + e.Error() + "\nhint: " + e.Hint
}

// From gives any error a code.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return New(Timeout, "the page did not answer in time").
			WithHint("it may be busy or stuck in a loop: raise --timeout, or `reins open URL` to start afresh")
	case errors.Is(err, context.Canceled):
		return New(Failed, "the command was cancelled")
	default:
		return New(Failed, "%s", err)
	}
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}

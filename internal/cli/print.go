package cli

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/snapshot"
)

// outcome is the one object that --json prints.
type outcome struct {
	OK    bool            `json:"ok"`
	Data  json.RawMessage `json:"data,omitempty"`
	Error *fault.Error    `json:"error,omitempty"`
}

// reportedError is a failure that has been printed, and only decides the exit status.
type reportedError struct{ error }

func (e reportedError) Unwrap() error { return e.error }

func isReported(err error) bool {
	_, reported := errors.AsType[reportedError](err)
	return reported
}

// print writes a response. A failure without data is left to the caller.
func (a *app) print(response command.Response) error {
	if response.Error != nil && response.Data == nil && response.Text == "" {
		return response.Error
	}
	var err error
	if a.settings.Switch("json") {
		err = a.printJSON(outcome{OK: response.Error == nil, Data: response.Data, Error: response.Error})
	} else if response.Text != "" {
		_, err = fmt.Fprintln(a.Out, response.Text)
	}
	if response.Notice != "" {
		fmt.Fprintln(a.Err, "note: "+response.Notice)
	}
	if response.Error != nil && a.settings.Switch("json") {
		return reportedError{response.Error}
	} else if response.Error != nil {
		return response.Error
	}
	return err
}

// printResult prints a result of the command line's own, and with it the failure that it led to, if any.
func (a *app) printResult(result command.Result, err error) error {
	response := command.Success(result, a.settings.Switch("json"))
	if err != nil {
		response.Error = fault.From(err)
	}
	return a.print(response)
}

func (a *app) printJSON(value any) error {
	encoded, err := command.Marshal(value)
	if err == nil {
		// JSON allows characters that a terminal would obey; their escapes mean the same.
		_, err = fmt.Fprintln(a.Out, snapshot.Printable(string(encoded)))
	}
	return err
}

func (a *app) printFailure(failure *fault.Error, asJSON bool) {
	if asJSON {
		_ = a.printJSON(outcome{Error: failure}) // There is nowhere left to report that.
		return
	}
	fmt.Fprintln(a.Err, "error: "+snapshot.Printable(failure.Error()))
	if failure.Hint != "" {
		fmt.Fprintln(a.Err, "hint: "+snapshot.Printable(failure.Hint))
	}
}

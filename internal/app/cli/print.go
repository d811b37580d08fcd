package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

// reportedError is a failure that has been printed, and only decides the exit status.
type reportedError struct{ error }

func (e reportedError) Unwrap() error { return e.error }

func isReported(err error) bool {
	_, reported := errors.AsType[reportedError](err)
	return reported
}

// print writes a response, and returns its failure as reported.
func (a *app) print(response command.Response) (err error) {
	asJSON, mark := a.settings.Switch("json"), response.Boundary.Wrap
	if asJSON {
		_, err = fmt.Fprintln(a.Out, response.Outcome().Line())
	} else if response.Text != "" {
		_, err = fmt.Fprintln(a.Out, mark(response.Text))
	}
	if response.Notice != "" {
		fmt.Fprintln(a.Err, mark("note: "+response.Notice))
	}
	if response.Error == nil {
		return err
	} else if !asJSON {
		fmt.Fprintln(a.Err, mark(display.Printable(response.Error.Text())))
	}
	return reportedError{response.Error}
}

// markOutput puts all that a run of many pages prints on a stream between one pair of markers.
func (a *app) markOutput(stream io.Writer) (end func()) {
	if !a.wantsBoundaries() || a.settings.Switch("json") {
		return func() {}
	}
	boundary := command.NewBoundary(command.ManyOrigins)
	fmt.Fprintln(stream, boundary.Begin())
	return func() { fmt.Fprintln(stream, boundary.End()) }
}

// printResult prints a result of the command line's own, and with it the failure that it led to, if any.
func (a *app) printResult(result command.Result, err error) error {
	response := command.Success(result, a.settings.Switch("json"))
	if err != nil {
		response.Error = fault.From(err)
	}
	if a.wantsBoundaries() && a.settings.Switch("json") {
		response.Boundary = command.NewBoundary(command.ManyOrigins)
	}
	return a.print(response)
}

func (a *app) printFailure(failure *fault.Error, asJSON bool) {
	if asJSON {
		fmt.Fprintln(a.Out, command.Outcome{Error: failure}.Line())
		return
	}
	fmt.Fprintln(a.Err, display.Printable(failure.Text()))
}

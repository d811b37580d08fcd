package host

import (
	"fmt"
	"io"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
)

// WantsJSON reports whether standard output is to have one JSON object.
func (h *Host) WantsJSON() bool { return h.Settings.Switch("json") }

// Respond is the response for a result of a terminal command. In text, such a command marks its pages' words itself.
func (h *Host) Respond(result command.Result) command.Response {
	response := command.Success(result, h.WantsJSON())
	if _, isForwarded := result.(command.Forwarded); !isForwarded && h.WantsJSON() && h.WantsBoundaries() {
		response.Boundary = command.NewBoundary(command.ManyOrigins)
	}
	return response
}

// Print writes a response. Its error is that of standard output, not the response's own.
func (h *Host) Print(response command.Response) (err error) {
	mark := response.Boundary.Wrap
	if h.WantsJSON() && (response.Data != nil || response.Error != nil) {
		_, err = fmt.Fprintln(h.Out, response.Outcome().Line())
	} else if response.Text != "" {
		_, err = fmt.Fprintln(h.Out, mark(response.Text))
	}
	if response.Notice != "" {
		fmt.Fprintln(h.Err, mark("note: "+response.Notice))
	}
	if response.Error != nil && !h.WantsJSON() {
		fmt.Fprintln(h.Err, mark(display.Printable(response.Error.Text())))
	}
	return err
}

// MarkOutput puts all that a run of many pages prints on a stream between one pair of markers.
func (h *Host) MarkOutput(stream io.Writer) (end func()) {
	if !h.WantsBoundaries() || h.WantsJSON() {
		return func() {}
	}
	boundary := command.NewBoundary(command.ManyOrigins)
	fmt.Fprintln(stream, boundary.Begin())
	return func() { fmt.Fprintln(stream, boundary.End()) }
}

// Marked wraps a result in boundary markers, if they are wanted, since its text may come from a page.
func (h *Host) Marked(result command.Result) command.Result {
	response := command.Success(result, h.WantsJSON())
	if h.WantsBoundaries() {
		response.Boundary = command.NewBoundary(command.ManyOrigins)
	}
	return command.Forwarded{Response: response}
}

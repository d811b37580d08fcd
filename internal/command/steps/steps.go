// Package steps runs lists of commands, for batches, scripts, `shot` and tests.
package steps

import (
	"context"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

// Step is one command of a list.
type Step struct {
	command.Invocation
	// Label names it in a message, as "line 3" does.
	Label string
}

// Blame prefixes an error with the step's label.
func (s Step) Blame(err error) *fault.Error {
	if s.Label == "" {
		return fault.From(err)
	}
	return fault.From(err).Prefixed(s.Label + ": ")
}

// Bind builds the requests of all steps, so that a bad one fails before any runs.
func Bind(list []Step, bind func(command.Invocation) (command.Request, error)) ([]command.Request, error) {
	requests := make([]command.Request, len(list))
	for i, step := range list {
		var err error
		if requests[i], err = bind(step.Invocation); err != nil {
			return nil, step.Blame(err)
		}
	}
	return requests, nil
}

// Result is what became of a step that ran.
type Result struct {
	command.Response
	Duration time.Duration
}

// Run takes the steps in order, and stops at the first that fails. It returns a result for each that ran, so a
// failure is that of the last result.
func Run[S any](
	ctx context.Context, list []S, take func(context.Context, S) command.Response,
) ([]Result, *fault.Error) {
	results := make([]Result, 0, len(list))
	for _, step := range list {
		began := time.Now()
		response := take(ctx, step)
		if results = append(results, Result{response, time.Since(began)}); response.Error != nil {
			return results, response.Error
		}
	}
	return results, nil
}

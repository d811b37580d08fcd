// Package agent lets a model work towards an answer with the browser's tools, within limits.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/reins/reins/internal/agent/model"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

const (
	// LongestPrompt bounds what a person may ask.
	LongestPrompt = 64 << 10
	// replyTokens is the token limit of one reply. A reply that is cut off is retried once with twice the limit.
	replyTokens = 16_000
	// mostRepairs is how often an answer is sent back, and mostPauses how often a turn is resumed.
	mostRepairs = 2
	mostPauses  = 5
)

// Agent is a model and its limits, which hold for each task.
type Agent struct {
	Model *model.Client
	// MaxSteps counts calls of tools, and MaxTokens all that is sent and received.
	MaxSteps, MaxTokens int
	// Watch, if set, is given a line for each step and remark as it happens.
	Watch func(line string, isProblem bool)
}

// Task is one thing to do.
type Task struct {
	Tools Tools
	// Instructions add to the system prompt.
	Instructions, Prompt string
	// Schema, if set, is the form of the answer.
	Schema *Schema
	// Accept, if set, makes the final check of an answer. Its error goes to the model, which may try again.
	Accept func(answer string) error
}

// Outcome is the result of a task, whether or not it was finished.
type Outcome struct {
	Answer string
	Steps  int
	Usage  model.Usage
}

// GaveUp is the error for a task that the model itself says cannot be done.
type GaveUp struct{ error }

func (g GaveUp) Unwrap() error { return g.error }

type run struct {
	*Agent
	Task
	Outcome
	history history
	request model.Request
	// lastInput is the size of the last request, which the next will exceed.
	lastInput       int
	repairs, pauses int
}

// Run works until the model answers. The outcome counts what was spent on a failure too.
func (a *Agent) Run(ctx context.Context, task Task) (Outcome, error) {
	r := &run{Agent: a, Task: task, history: newHistory(task.Prompt)}
	r.request = model.Request{System: systemPrompt(task), Tools: offered(task.Tools), MaxTokens: replyTokens}
	if task.Schema != nil {
		r.request.Schema = task.Schema.shown
	}
	for r.Answer == "" {
		reply, err := r.send(ctx)
		if err == nil {
			err = r.follow(ctx, reply)
		}
		if err != nil {
			return r.Outcome, err
		}
	}
	return r.Outcome, nil
}

func (r *run) tokensLeft() int { return r.MaxTokens - r.Usage.Total() - r.lastInput }

func (r *run) outOfTokens() error {
	return fault.New(fault.Failed, "the model had not finished within %d tokens", r.MaxTokens).
		WithHint("raise --max-tokens, or ask for less at once")
}

func (r *run) send(ctx context.Context) (*model.Reply, error) {
	if r.tokensLeft() <= 0 {
		return nil, r.outOfTokens()
	}
	request := r.request
	request.Messages, request.MaxTokens = r.history.messages, min(request.MaxTokens, r.tokensLeft())
	reply, err := r.Model.Send(ctx, request)
	if err == nil {
		r.Usage.Input, r.Usage.Output, r.lastInput = r.Usage.Input+reply.Usage.Input, r.Usage.Output+reply.Usage.Output,
			reply.Usage.Input
	}
	return reply, err
}

func (r *run) follow(ctx context.Context, reply *model.Reply) error {
	switch {
	case reply.Stop == model.Refused:
		return fault.New(fault.Failed, "the model refused: %s", brief(cmp.Or(reply.Text, "it gave no reason"))).
			WithHint("word the task differently, or try another --model")
	case reply.Stop == model.ContextFull:
		if !r.history.shrink() {
			return fault.New(fault.Failed, "the task does not fit the model's context").
				WithHint("lower --budget, or give the model a larger context")
		}
	case reply.Stop == model.CutOff && r.tokensLeft() <= 0:
		return r.outOfTokens()
	case reply.Stop == model.CutOff:
		// A reply that was cut off is discarded, since half a call could do the wrong thing.
		if r.request.MaxTokens > replyTokens {
			return fault.New(fault.Failed, "the model's reply was cut off twice").WithHint("ask for a shorter answer")
		}
		r.request.MaxTokens *= 2
	case len(reply.Calls) > 0:
		return r.callAll(ctx, reply)
	case reply.Stop == model.Paused:
		if r.pauses++; r.pauses > mostPauses {
			return fault.New(fault.Failed, "the model paused %d times without an answer", r.pauses).WithHint("try again")
		}
		r.history.messages = append(r.history.messages, model.Message{Reply: reply})
	default:
		return r.consider(reply)
	}
	return nil
}

// consider accepts the model's answer, or sends it back with what is wrong.
func (r *run) consider(reply *model.Reply) (err error) {
	answer := reply.Text
	if answer == "" {
		err = errors.New("it is empty")
	} else if r.Schema != nil {
		answer, err = r.Schema.conform(answer)
		r.request.Final = err != nil
	}
	if err == nil && r.Accept != nil {
		err = r.Accept(answer)
	}
	if err == nil {
		r.Answer = answer
		return nil
	}
	if r.repairs++; r.repairs > mostRepairs {
		return fault.New(fault.Failed, "the model gave %d answers that cannot be used; of the last: %s", r.repairs,
			brief(err.Error())).
			WithHint("try another --model")
	}
	r.tell("! the answer is sent back: "+brief(err.Error()), true)
	r.history.correct(reply,
		fmt.Sprintf("That answer cannot be used: %s\nMend that, and answer again.", display.Shorten(err.Error(), 2000)))
	return nil
}

func (r *run) tell(line string, isProblem bool) {
	if r.Watch != nil {
		r.Watch(display.Printable(line), isProblem)
	}
}

// brief shortens and quotes the model's text, which may repeat a page's text.
func brief(text string) string { return display.Quote(display.Shorten(text, 500)) }

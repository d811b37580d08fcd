package steps

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/reins/reins/internal/command"
)

type sayArgs struct {
	Text string `json:"text" arg:"required"`
}

var _ = command.Define(command.Spec{Name: "say", Family: command.Forms, Examples: []string{"say hi"}},
	func(context.Context, command.Env, sayArgs) (command.Result, error) { return nil, nil })

func TestARunStopsAtTheFirstFailure(t *testing.T) {
	list, err := FromText("# Greet\nsay 'one\ntwo'\n\nsay no\nsay never")
	if err != nil || len(list) != 3 {
		t.Fatal(list, err)
	}
	results, failure := Run(t.Context(), list, func(_ context.Context, step Step) command.Response {
		if step.Text("text") == "no" {
			return command.Failure(step.Blame(errors.New("refused")))
		}
		return command.Response{Text: step.Text("text")}
	})
	if len(results) != 2 || results[0].Text != "one\ntwo" || failure.Message != "line 5: refused" {
		t.Errorf("got %v, %v", results, failure)
	}
}

func TestALostQuoteIsBlamedOnItsLine(t *testing.T) {
	if _, err := FromText("say a\nsay 'b\nsay c"); err == nil || !strings.Contains(err.Error(), "line 2: ") {
		t.Errorf("got %v", err)
	}
}

package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/suite"
)

const stepInstructions = `You take one step of a test, on the page that is open. Do that step and nothing after it, in the most direct way: your calls are saved, and repeated on every later run.
Where the step says that something is so, prove it with an expect tool. If it needs no action, prove with one that it
is done already.
The site may be broken, and the test is there to find out. If the step cannot be done as it is written, or what it
says is not so, call give_up; never work around it.
${NAME} stands for a value that you are not shown. Write it just so, and it is put in for you.
When the step is done, say so in a few words.`

// interpret takes a step that the grammar does not understand: by its saved steps, or else by a model.
// Neither counts as a check of the case.
func (a *attempt) interpret(ctx context.Context, bound *binding, step suite.Step) command.Response {
	saved := a.savedFor(step)
	if saved == nil {
		return a.askModel(ctx, bound, step, nil, nil)
	}
	done, response := a.replay(ctx, bound, saved)
	// A model may find an element anew, but a check that failed has failed.
	if lost := response.Error; lost == nil || a.config.Model == nil ||
		saved[len(done)].Declared().Is(command.Check|command.Waits) ||
		lost.Code != fault.NotFound && lost.Code != fault.Ambiguous {
		return response
	}
	a.note("%s no longer works, so the model was asked again", saved[len(done)].Place)
	end := len(saved)
	for saved[end-1].IsCheck() {
		end--
	}
	return a.askModel(ctx, bound, step, done, saved[end:])
}

func (a *attempt) freeStepOf(step suite.Step) suite.FreeStep {
	if a.isSetup {
		return suite.FreeStepOf("", step)
	}
	return suite.FreeStepOf(a.Name, step)
}

func (a *attempt) savedFor(step suite.Step) []suite.Step {
	return a.savedSteps[a.Suite].Steps[a.freeStepOf(step)]
}

// replay takes saved steps, and returns those that were done.
func (a *attempt) replay(
	ctx context.Context, bound *binding, saved []suite.Step,
) (done []suite.Step, response command.Response) {
	results, failure := steps.Run(ctx, saved,
		func(ctx context.Context, step suite.Step) command.Response { return a.do(ctx, bound, step) })
	if failure == nil {
		return saved, command.Response{Text: "as saved: " + strings.Join(suite.TextsOf(saved), "\n")}
	}
	done, response = saved[:len(results)-1], results[len(results)-1].Response
	failed := saved[len(done)]
	response.Error = failure.Prefixed(
		fmt.Sprintf("%s:%d: %s: ", failed.File, failed.Line, display.Shorten(failed.Value, 300)))
	return done, response
}

// askModel has the model take a step, or what is left of it. The checks that closed its saved steps must still hold.
func (a *attempt) askModel(
	ctx context.Context, bound *binding, step suite.Step, done, closing []suite.Step,
) command.Response {
	page := a.toolsFor(bound, step, func(tool tools.Tool) bool { return tool.ForTests })
	page.recorded = slices.Clone(done)
	prompt := "The step: " + step.Value
	if len(done) > 0 {
		prompt += "\nOf that, this has been done:\n" + strings.Join(suite.TextsOf(done), "\n")
	}
	prompt, err := page.withSnapshot(ctx, prompt)
	if err == nil {
		a.finding.Model = a.config.Model.Model.Name
		_, err = a.config.Model.Run(
			ctx,
			agent.Task{Tools: page, Instructions: stepInstructions, Prompt: prompt, Accept: func(string) error {
				if len(page.recorded) == len(done) && page.unsaved == "" {
					return errors.New("nothing was done and nothing was checked")
				}
				return nil
			}},
		)
	}
	if err == nil {
		if _, checked := a.replay(ctx, bound, closing); checked.Error != nil {
			return checked
		}
		repeated := func(each suite.Step) bool { return slices.Contains(suite.TextsOf(page.recorded), each.Value) }
		page.recorded = append(page.recorded, slices.DeleteFunc(slices.Clone(closing), repeated)...)
	}
	response := command.Response{
		Text: strings.TrimSuffix("by the model: "+strings.Join(suite.TextsOf(page.recorded), "\n"), "by the model: "),
	}
	switch {
	case err != nil:
		response.Error = a.modelFailure(err)
	case page.unsaved != "":
		a.note("a model took line %d, which cannot be saved: %s", step.Line, page.unsaved)
	default:
		a.note("a model took line %d: %s", step.Line, strings.Join(suite.TextsOf(page.recorded), "; "))
		a.learn(step, page.recorded)
	}
	return response
}

// modelFailure separates a model's verdict against the site from a model that failed to work, which says
// nothing about the site.
func (a *attempt) modelFailure(err error) *fault.Error {
	_, a.finding.ModelJudged = errors.AsType[agent.GaveUp](err)
	a.undecided = !a.finding.ModelJudged
	return fault.From(err)
}

func (a *attempt) note(format string, values ...any) {
	a.notes = append(a.notes, a.secrets.Hide(fmt.Sprintf(format, values...)))
}

func (a *attempt) learn(step suite.Step, plain []suite.Step) {
	if a.toSave == nil {
		a.toSave = map[suite.FreeStep][]suite.Step{}
	}
	a.toSave[a.freeStepOf(step)] = plain
}

// saveSteps keeps steps only from an attempt that passed, since nothing else shows that they were right.
func (a *attempt) saveSteps(ctx context.Context) {
	for key, plain := range a.toSave {
		if plain != nil && a.finding.Status != report.Pass {
			delete(a.toSave, key)
		}
	}
	if len(a.toSave) == 0 {
		return
	}
	if err := a.savedSteps[a.Suite].Save(context.WithoutCancel(ctx), a.toSave); err != nil {
		a.end(report.Error, "what the model did was not saved: "+explain(fault.From(err)))
	} else {
		a.note("updated %s", a.Suite.Path+suite.SavedStepsSuffix)
	}
}

package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/suite"
)

// longestOutput bounds what a report keeps of each step's reply.
const longestOutput = 1200

// attempt is one try at a case, or at the setup before it, in a session of its own.
type attempt struct {
	*worker
	plannedCase
	unique  string
	isSetup bool
	// isLastAttempt is true when no retry follows. Only then are the snapshot and the screenshot of a failure kept.
	isLastAttempt bool

	session Session
	finding report.Finding
	checks  int
	// caveats are what checks that passed could not see.
	caveats []string
	// undecided is true if a model failed, and not the site.
	undecided bool
	// notes say what a model did, and toSave holds the plain steps to save for each free-form step.
	notes  []string
	toSave map[suite.FreeStep][]suite.Step
	// at is the index of the step that is running, and seen holds the fingerprints of the targets so far.
	steps []suite.Step
	at    int
	seen  []lastPassStep
}

func (w *worker) attemptCase(ctx context.Context, each plannedCase, prepared *setup, last bool) report.Finding {
	a := &attempt{worker: w, plannedCase: each, unique: cmp.Or(prepared.unique, suite.NewUnique()), isLastAttempt: last}
	steps, judged := w.allSteps(each.Case)
	for _, note := range prepared.notes {
		a.note("in the setup, %s", note)
	}
	a.run(ctx, steps, prepared.state, func(Session) {
		a.finding.Detail = a.secrets.Hide(
			strings.Join(append([]string{display.Count(a.checks, "check") + " passed"}, a.caveats...), "\n"))
		if slices.Contains(a.unjudged, each.Case) {
			a.end(report.Error, fmt.Sprintf("%s:%d: %s", each.File, each.Expected.Line, explain(notJudged(each.Case))))
		} else if a.checks == 0 {
			a.end(report.Error, fmt.Sprintf("%s:%d: nothing was checked\n%s", each.File, each.Line, addACheck))
		}
	})
	a.finding.Expected, a.finding.ExpectedJudged = each.Expected.Value, judged || a.finding.ExpectedJudged
	a.finding.Detail = strings.Join(append([]string{a.finding.Detail}, a.notes...), "\n")
	return a.finding
}

func (a *attempt) end(status report.Status, detail string) {
	a.finding.Status, a.finding.Detail = status, hideAfterFileName(a.File, detail, a.secrets.Hide)
}

// run takes the steps until one fails. If none does, the passed callback decides the outcome.
func (a *attempt) run(ctx context.Context, script []suite.Step, state *engine.Storage, passed func(Session)) {
	a.finding.Status = report.Pass
	defer func() {
		if ctx.Err() != nil && a.finding.Status != report.Pass {
			a.end(report.Skip, report.Interrupted)
		}
	}()
	bound, err := a.config.bind(a.Suite, a.URL, a.unique)
	if err == nil {
		a.session, err = a.isolate(ctx, state)
	}
	if err != nil {
		a.end(report.Error, explain(fault.From(err)))
		return
	}
	defer a.session.Close()
	defer func() { a.passwords.KeepAll(a.session.Credentials()) }()
	a.notePlatform()
	a.steps, a.at = script, -1
	for _, step := range script {
		text := display.Shorten(a.secrets.Hide(step.Value), longestOutput)
		a.finding.Steps = append(a.finding.Steps, report.StepResult{Text: text, Line: step.Line, Status: report.Skip})
	}
	// The finding gets the failure, if there is one.
	_, _ = steps.Run(ctx, script, func(ctx context.Context, step suite.Step) command.Response {
		if a.at++; a.isOmitted() {
			return command.Response{}
		}
		return a.take(ctx, bound, step, &a.finding.Steps[a.at])
	})
	if a.finding.Status == report.Pass {
		passed(a.session)
	}
	a.saveSteps(ctx)
	a.saveLastPass()
	var problems page.Problems
	a.ask(context.WithoutCancel(ctx), "problems", nil, &problems)
	a.finding.ConsoleErrors, a.finding.FailedRequests =
		a.secrets.HideAll(problems.ConsoleErrors), a.secrets.HideAll(problems.FailedRequests)
	if a.finding.Status != report.Pass && a.isLastAttempt && ctx.Err() == nil {
		a.keepEvidence(ctx)
	}
}

func (a *attempt) take(
	ctx context.Context, bound *binding, step suite.Step, result *report.StepResult,
) command.Response {
	started := time.Now()
	response := a.do(ctx, bound, step)
	result.DurationMS = time.Since(started).Milliseconds()
	if response.Error == nil {
		result.Status, result.Output = report.Pass, clip(a.secrets.Hide(response.Text))
		if step.IsCheck() || step.IsExpected {
			if a.checks++; response.Notice != "" && !slices.Contains(a.caveats, response.Notice) {
				a.caveats = append(a.caveats, response.Notice)
			}
		}
		return response
	}
	// A site that cannot be reached has not been tested.
	if result.Status = report.Fail; a.undecided || response.Error.Code.Exit() != 1 ||
		step.Opens() && response.Error.Code == fault.Navigation {
		result.Status = report.Error
	}
	result.Output = a.secrets.Hide(strings.TrimSpace(clip(response.Text) + "\n" + explain(response.Error)))
	a.end(result.Status,
		fmt.Sprintf("%s:%d: %s\n%s", step.File, step.Line, display.Shorten(step.Value, 300), explain(response.Error)))
	return response
}

func (a *attempt) do(ctx context.Context, bound *binding, step suite.Step) (response command.Response) {
	if step.IsExpected {
		return a.judge(ctx, bound, step)
	} else if step.NotUnderstood != nil {
		return a.interpret(ctx, bound, step)
	}
	request, err := bound.request(step)
	if err == nil && step.Command == "tab" && !step.IsCommandLine {
		request, err = a.findTab(ctx, request)
	}
	if err != nil {
		return command.Failure(err)
	}
	switch {
	case !a.usesOwnFile(step):
		said, err := a.compareScreenshot(ctx, step, request)
		if err != nil {
			return command.Failure(err)
		}
		return command.Response{Text: said}
	case request.Command == suite.ScreenshotCommand:
		return a.compareOwnFile(ctx, request)
	}
	if observer := a.observerFor(step, request); observer != nil {
		ctx = page.WithWatcher(ctx, observer)
		defer a.noteFingerprints(step, request, observer)
	}
	return a.untilTrue(ctx, request)
}

// untilTrue fails a step that answers false. A question is asked again until the timeout, as any check is.
func (a *attempt) untilTrue(ctx context.Context, request command.Request) command.Response {
	const pause = 50 * time.Millisecond
	asks, deadline := command.Find(request.Command).Is(command.Asks), time.Now().Add(request.Options.Timeout)
	response := a.session.Do(ctx, request)
	for response.False && asks && time.Now().Before(deadline) && ctx.Err() == nil {
		time.Sleep(pause)
		response = a.session.Do(ctx, request)
	}
	if response.False && asks {
		response.Error = fault.New(fault.Failed, "the answer is still false after %s", request.Options.Timeout).
			WithHint("the report has the page's snapshot; --timeout waits longer")
	} else if response.False {
		response.Error = fault.New(fault.Failed, "the answer is false").
			WithHint("if the value does not matter, end the script with ; null")
	}
	return response
}

// ask runs a command for the runner's own use, and reports whether it worked.
func (a *attempt) ask(ctx context.Context, name string, args map[string]any, into any) bool {
	request := command.Request{Command: name, Options: a.config.Options, JSON: into != nil}
	request.Args, _ = json.Marshal(args)
	response := a.session.Do(ctx, request)
	return response.Error == nil && (into == nil || json.Unmarshal(response.Data, into) == nil)
}

// explain formats a failure with its hint. A hint that was written for the shell is replaced by one for suites.
func explain(failure *fault.Error) string {
	return strings.TrimSpace(failure.Error() + "\n" + failure.Reworded(map[fault.Advice]string{
		fault.NarrowTarget: `say which, as in: in the "…" row, or the 2nd "…" button`,
		fault.LookAtPage:   "the report has the page's snapshot",
		fault.WaitLonger:   "the report has the page's snapshot; --timeout waits longer",
		fault.AnswerDialog: "add the step: Accept the dialog, or: Dismiss the dialog",
		fault.Reopen:       "the next case gets a new one; --retries tries this one again",
	}).Hint)
}

func clip(text string) string {
	if len(text) <= longestOutput {
		return text
	}
	if end := strings.LastIndexByte(text[:longestOutput], '\n'); end > 0 {
		return text[:end] + "\n…"
	}
	return strings.Clone(display.Shorten(text, longestOutput))
}

func (a *attempt) inOut(path string) string {
	// The current folder is known to exist.
	absolute, _ := filepath.Abs(filepath.Join(a.config.Out, filepath.FromSlash(path)))
	return absolute
}

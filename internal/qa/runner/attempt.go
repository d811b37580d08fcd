package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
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
	unique string
	// isSetup is true for the teardown too.
	isSetup, isTeardown bool
	// number counts the attempts before it.
	number int
	// values are those that its steps, or the setup's, have remembered.
	values map[string]string
	// isLastAttempt is true when no retry follows.
	isLastAttempt bool

	// session is that of the present user, among all who have one so far.
	session *user
	users   []*user
	bound   *binding
	moments []moment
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

func (w *worker) attemptCase(ctx context.Context, each plannedCase, prepared *setup, number int,
	last bool) report.Finding {
	a := &attempt{
		worker: w, plannedCase: each, unique: cmp.Or(prepared.unique, suite.NewUnique()), isLastAttempt: last,
		number: number, values: maps.Clone(prepared.values),
	}
	steps, judged := w.allSteps(each.Case)
	for _, note := range prepared.notes {
		a.note("in the setup, %s", note)
	}
	a.run(ctx, steps, prepared.state, func() {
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

// run takes the steps until one fails, and then those that clean up. If none fails, the passed callback decides the
// outcome.
func (a *attempt) run(ctx context.Context, script []suite.Step, state *engine.Storage, passed func()) {
	a.finding.Status = report.Pass
	defer func() {
		if ctx.Err() != nil && a.finding.Status != report.Pass {
			a.end(report.Skip, report.Interrupted)
		}
	}()
	defer a.closeSessions()
	defer a.keepCoverage(ctx)
	var err error
	if a.bound, err = a.config.bind(a.Suite, a.URL, a.unique); err == nil {
		err = a.addUser(ctx, append(slices.Clip(a.Users), "")[0], state)
	}
	if err != nil {
		a.end(report.Error, explain(fault.From(err)))
		return
	} else if a.values == nil {
		a.values = map[string]string{}
	}
	a.notePlatform()
	a.steps, a.bound.values, a.moments = script, a.values, make([]moment, len(script))
	for at, step := range script {
		text := display.Shorten(a.secrets.Hide(step.Value), longestOutput)
		a.finding.Steps = append(a.finding.Steps,
			report.StepResult{Text: text, Line: step.Line, Status: report.Skip, Context: a.contextOf(at)})
	}
	if a.takeAll(ctx, 0, suite.BeforeCase); a.finding.Status == report.Pass {
		passed()
	}
	if a.finding.IsBad() && a.stopsHere() {
		return
	}
	for _, hook := range []suite.Hook{suite.AfterCase, suite.AfterEach} {
		a.session = a.users[0]
		a.takeAll(ctx, hook, hook)
	}
	a.saveSteps(ctx)
	a.saveLastPass()
	for _, a.session = range a.users {
		var problems page.Problems
		a.ask(context.WithoutCancel(ctx), "problems", nil, &problems)
		a.finding.ConsoleErrors = append(a.finding.ConsoleErrors, a.secrets.HideAll(problems.ConsoleErrors)...)
		a.finding.FailedRequests = append(a.finding.FailedRequests, a.secrets.HideAll(problems.FailedRequests)...)
	}
	if a.finding.IsBad() && ctx.Err() == nil {
		a.drawTimeline(ctx)
	}
}

// takeAll takes the steps of a range of hooks, until one fails. The attempt's first failure keeps its evidence.
func (a *attempt) takeAll(ctx context.Context, from, to suite.Hook) {
	var chosen []int
	for at, step := range a.steps {
		if from <= step.Hook && step.Hook <= to {
			chosen = append(chosen, at)
		}
	}
	wasBad := a.finding.IsBad()
	_, failure := steps.Run(ctx, chosen, func(ctx context.Context, at int) command.Response {
		if a.at = at; a.isOmitted() {
			return command.Response{}
		}
		a.noteMoment(ctx)
		return a.take(ctx, a.bound, a.steps[at], &a.finding.Steps[at])
	})
	isUnjudged := from == 0 && (a.checks == 0 && !a.isSetup || slices.Contains(a.unjudged, a.Case))
	if (failure != nil || isUnjudged) && !wasBad && ctx.Err() == nil && !a.session.isOrdinary {
		a.moments[a.at].after = a.copyPage(ctx)
		a.keepEvidence(ctx)
	}
}

func (a *attempt) take(
	ctx context.Context, bound *binding, step suite.Step, result *report.StepResult,
) command.Response {
	started := time.Now()
	response := a.do(ctx, bound, step)
	result.DurationMS, result.Context = time.Since(started).Milliseconds(), a.contextOf(a.at)
	if response.Error == nil {
		result.Status, result.Output = report.Pass, clip(a.secrets.Hide(response.Text))
		if step.Hook == 0 && (step.IsCheck() || step.IsExpected) {
			if a.checks++; response.Notice != "" && !slices.Contains(a.caveats, response.Notice) {
				a.caveats = append(a.caveats, response.Notice)
			}
		}
		return response
	}
	// A site that cannot be reached has not been tested.
	if result.Status = report.Fail; a.undecided || response.Error.Code.Exit() != 1 ||
		(step.Opens() || step.Command == "request") && response.Error.Code == fault.Navigation {
		result.Status = report.Error
	}
	result.Output = a.secrets.Hide(strings.TrimSpace(clip(response.Text) + "\n" + explain(response.Error)))
	detail := fmt.Sprintf("%s:%d: %s\n%s", step.File, step.Line, display.Shorten(step.Value, 300), explain(response.Error))
	if a.finding.IsBad() {
		a.note("afterwards, %s", detail)
	} else {
		a.end(result.Status, detail)
	}
	return response
}

func (a *attempt) do(ctx context.Context, bound *binding, step suite.Step) (response command.Response) {
	if step.IsExpected {
		return a.judge(ctx, bound, step)
	} else if step.NotUnderstood != nil {
		return a.interpret(ctx, bound, step)
	}
	if step.Has(sentence.User) {
		return a.switchUser(ctx, bound.expand(step.Invocation.Text(sentence.User)))
	} else if response := a.ensurePage(ctx, step); response.Error != nil {
		return response
	}
	request, err := bound.request(a.forPage(ctx, step))
	if err == nil && request.Command == "tab" && !step.IsCommandLine {
		request, err = a.findTab(ctx, request)
	}
	if err != nil {
		return command.Failure(err)
	}
	switch {
	case step.Has(sentence.RememberAs):
		return a.remember(ctx, step.Invocation.Text(sentence.RememberAs), request)
	case step.Command == "screenshot" && !step.IsCommandLine:
		return a.screenshotStep(ctx, request)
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

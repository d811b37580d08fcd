package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// Why is what the app's code did during an action.
type Why struct {
	// Events are in the order in which they began.
	Events []Event `json:"events"`
	// Idle are the handlers that are attached, if none of the app's code ran. Rendered is then the target's line.
	Idle     []Handler `json:"idle,omitempty"`
	Rendered *Place    `json:"rendered,omitempty"`
	// Notes say that nothing ran, and what was left out.
	Notes []string `json:"notes,omitempty"`
}

// Event is a function that ran, a request, or an exception that was caught.
type Event struct {
	// Kind is ran, request or caught.
	Kind string `json:"kind"`
	// What is the function's name, the request's method and address, or the exception's message.
	What string `json:"what"`
	// At is where the function is defined, the request was made or the exception was thrown.
	At       *Place `json:"at,omitempty"`
	CaughtAt *Place `json:"caught_at,omitempty"`
	// Outcome is a request's status or failure. Sent and Received are the starts of its bodies.
	Outcome  string `json:"outcome,omitempty"`
	Sent     string `json:"sent,omitempty"`
	Received string `json:"received,omitempty"`
	Count    int    `json:"count"`

	time time.Time
}

func (e Event) String() (text string) {
	clause := func(lead, value string) {
		if value != "" {
			text += lead + display.Quote(value)
		}
	}
	place := func(lead string, at *Place) {
		if at != nil {
			text += lead + at.String()
		}
	}
	switch e.Kind {
	case "ran":
		text = words("ran", word(e.What), e.At.String())
	case "request":
		text = "  " + e.What + " " + e.Outcome
		clause(" ", e.Received)
		clause(", sent ", e.Sent)
		place(", from ", e.At)
	default:
		clause("  caught ", e.What)
		place(", thrown at ", e.At)
		place(", caught at ", e.CaughtAt)
	}
	if e.Count > 1 {
		text += fmt.Sprintf(" (%d times)", e.Count)
	}
	return text
}

// Text has a line for each event.
func (w Why) Text() string {
	var lines []string
	for i, each := range w.Events {
		if lines = append(lines, each.String()); !slices.ContainsFunc(w.Events[:i], isCall) {
			lines[i] = strings.TrimSpace(lines[i])
		}
	}
	lines = append(lines, w.Notes...)
	for _, each := range w.Idle {
		lines = append(lines, "  attached: "+each.String())
	}
	if w.Rendered != nil {
		lines = append(lines, "  rendered at "+w.Rendered.String())
	}
	return strings.Join(lines, "\n")
}

func isCall(e Event) bool { return e.Kind == "ran" }

// Recorder watches one action.
type Recorder struct {
	*finder
	debugger engine.Debugger
	began    time.Time
	// target is the first element that the action used, and attached are the handlers of all of them.
	target   *Element
	attached []Handler
	probed   []page.Element
	// blind is true if the input may have gone to an element whose handlers are not known.
	blind bool
}

// Record starts to watch a page, until Close. An action without a target may go to the element that has the focus.
func Record(ctx context.Context, p *page.Page, untargeted bool) (*Recorder, error) {
	r := &Recorder{finder: newFinder(p), began: time.Now()}
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	var err error
	if r.debugger, err = r.sources.Debugger(ctx); err != nil {
		return nil, err
	}
	if documents, err := p.Documents(ctx); untargeted && err == nil {
		r.Using(ctx, p, "", page.Element{Document: documents[0]})
		r.blind = true
	}
	if err := r.debugger.Record(ctx); err != nil {
		r.Close()
		return nil, err
	}
	p.Watch(r)
	return r, nil
}

// Close takes the debugger off the page.
func (r *Recorder) Close() { r.sources.Close() }

// Using watches the handlers of an element that is about to get input.
func (r *Recorder) Using(ctx context.Context, _ *page.Page, _ locator.Target, found page.Element) {
	if slices.ContainsFunc(r.probed, func(each page.Element) bool { return each.Node.Key() == found.Node.Key() }) {
		return
	}
	r.probed = append(r.probed, found)
	known, err := r.probe(ctx, nodeOf(found))
	if err != nil {
		r.blind = true
		return
	}
	described := r.describe(ctx, known)
	var fresh []engine.Function
	for _, each := range described.Handlers {
		if r.indexOf(each.function) < 0 {
			r.attached, fresh = append(r.attached, each), append(fresh, each.function)
		}
	}
	r.target, r.blind = cmp.Or(r.target, &described), r.debugger.Watch(ctx, fresh) != nil || r.blind
}

func (r *Recorder) indexOf(function engine.Function) int {
	return slices.IndexFunc(r.attached, func(each Handler) bool { return each.function.CallSite == function.CallSite })
}

// Used is part of page.Watcher.
func (*Recorder) Used(context.Context, *page.Page, locator.Target, error) {}

// Explain says what has happened since Record, within a budget.
func (r *Recorder) Explain(ctx context.Context, budget int) Why {
	ctx, cancel := r.page.Bounded(ctx)
	defer cancel()
	execution, why := r.debugger.Recorded(ctx), Why{Events: []Event{}}
	var events []Event
	for _, step := range execution.Steps {
		if step.Called != nil {
			handler := r.attached[r.indexOf(*step.Called)]
			events = append(events,
				Event{Kind: "ran", What: cmp.Or(handler.Function, handler.Event), At: handler.Defined, time: step.Time})
		} else if !step.Uncaught {
			events = append(events, r.caught(ctx, step)...)
		}
	}
	if !slices.ContainsFunc(events, isCall) {
		events = append(events, r.entered(ctx, execution.Entered)...)
	}
	events = append(events, r.requests(ctx)...)
	slices.SortStableFunc(events, func(a, b Event) int { return a.time.Compare(b.time) })
	listed := map[string]int{}
	for _, each := range events {
		at, isRepeat := listed[each.String()]
		if !isRepeat {
			at, listed[each.String()], why.Events = len(why.Events), len(why.Events), append(why.Events, each)
		}
		why.Events[at].Count++
	}
	if !slices.ContainsFunc(events, isCall) {
		r.explainSilence(&why, budget/2)
	}
	if most := fitting(why.Events, budget); most < len(why.Events) {
		why.Notes = append(why.Notes, fmt.Sprintf("(%d more not shown; raise --budget)", len(why.Events)-most))
		why.Events = why.Events[:most]
	}
	if execution.Partial {
		why.Notes = append(why.Notes, "(the page threw too many exceptions to note them all)")
	}
	return why
}

func (r *Recorder) explainSilence(why *Why, budget int) {
	switch {
	case r.target == nil || r.blind:
		why.Notes = []string{"none of the app's code was seen to run"}
	case len(r.attached) == 0:
		why.Notes, why.Rendered = []string{noHandler}, r.target.Rendered
	default:
		why.Notes, why.Rendered = []string{"no handler of the app ran"}, r.target.Rendered
		why.Idle = r.attached[:fitting(r.attached, budget)]
	}
}

// entered lists a few of the app's functions that ran, for when a library stands between the event and the handler.
func (r *Recorder) entered(ctx context.Context, scripts []engine.Entered) (events []Event) {
	const most, mostLookedAt = 5, 2000
	for _, each := range scripts {
		// The inline scripts of a framework's page are its tools'.
		isInline := each.Script.Line+each.Script.Column > 0
		if sourcemap.IsLibrary(each.Script.URL) || isInline && r.target != nil && r.target.Framework != "" {
			continue
		}
		file := r.sources.Loaded(ctx, each.Script)
		if file == nil {
			continue
		}
		for _, at := range sourcemap.Positions(file.Text, each.Offsets[:min(len(each.Offsets), mostLookedAt)]) {
			if at.URL = each.Script.URL; at.Line == 1 {
				at.Column += each.Script.Column
			}
			at.Line += each.Script.Line
			if site, _ := file.Locate(at, r.view.Folder); !site.Library && len(events) < most {
				events = append(events, Event{Kind: "ran", What: site.Function, At: r.placeOf(site), time: r.began})
			}
		}
	}
	return events
}

// caught describes an exception that passed through the app's code. What libraries throw and catch is their business.
func (r *Recorder) caught(ctx context.Context, step engine.Step) []Event {
	event := Event{Kind: "caught", What: display.Shorten(r.page.Credentials().Hide(step.Thrown), 200), time: step.Time}
	inApp := false
	for i, site := range step.Stack {
		placed, _ := r.sources.Origin(ctx, site, step.Time)
		if !placed.Library {
			event.At, inApp = cmp.Or(event.At, r.placeOf(placed)), inApp || i == 0
		} else if event.At != nil {
			break
		}
		file := r.sources.File(ctx, site.URL, step.Time)
		if site.Line, site.Column = sourcemap.CatchOf(file.Text, site.Line, site.Column); site.Line > 0 {
			if !placed.Library {
				event.CaughtAt, inApp = r.catchClause(file, site), true
			}
			break
		}
	}
	if !inApp {
		return nil
	}
	return []Event{event}
}

// catchClause checks the place against the original text, since maps often have no entry for the keyword itself.
func (r *Recorder) catchClause(file *sourcemap.File, site engine.CallSite) *Place {
	const reach = 3
	placed, source := file.Locate(site, r.view.Folder)
	if textOf(source) == "" {
		return r.placeOf(placed)
	}
	lines := strings.Split(source.Text, "\n")
	for at := placed.Original.Line - 1; at < min(placed.Original.Line+reach, len(lines)); at++ {
		if strings.Contains(lines[at], "catch") {
			return r.inProject(placed.Original.File, at+1)
		}
	}
	return r.inProject(placed.Original.File, 0)
}

func (r *Recorder) requests(ctx context.Context) (events []Event) {
	const mostBodies, longestBody = 30, 120
	excerpt := func(content logs.Content) string {
		if content.Binary {
			return ""
		}
		return display.Shorten(words(strings.Fields(display.Shorten(string(content.Data), 20*longestBody))...), longestBody)
	}
	records := r.page.SelectRequests(func(each logs.Record) bool {
		// Development servers keep such paths for themselves.
		return len(each.Initiator) > 0 && each.Started.After(r.began) && !strings.HasPrefix(sourcemap.PathOf(each.URL), "__")
	})
	for i, record := range records {
		whole := logs.Whole{Record: record}
		if i < mostBodies {
			whole = record.Fetch(ctx, record.Ended)
		}
		whole = whole.Masked(r.page.Credentials(), false)
		event := Event{
			Kind: "request", What: display.Address(whole.Method) + " " + r.view.Address(whole.URL), time: record.Started,
			At: r.ownCall(ctx, record.Initiator, record.Started), Outcome: fmt.Sprint(record.Status),
			Sent: excerpt(whole.Request), Received: excerpt(whole.Response),
		}
		if record.Failure != "" {
			event.Outcome = "failed " + display.Quote(record.Failure)
		} else if record.Status == 0 {
			event.Outcome = "unanswered"
		}
		events = append(events, event)
	}
	return events
}

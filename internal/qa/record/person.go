package record

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/inspect/naming"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/session/journal"
)

// heard is what a person has done since the last call.
type heard struct {
	Notes []string
	// Files are the paths of those that the notes name.
	Files []string
	URL   string
	// Asks is true while a dialog is open.
	Asks bool
	// Unheard names what is going on that cannot be recorded, and Gone is true once the tab is closed.
	Unheard []string
	Gone    bool
}

func (heard) Text() string { return "" }

var listen = command.Define(command.Spec{
	Name: "listen to person", Family: command.Testing, Traits: command.Internal, Effect: command.Read,
	Summary: "Tell what a person has done in the page",
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (now heard, _ error) {
	ctx, cancel := context.WithTimeout(ctx, page.AnswerGrace)
	defer cancel()
	tabs, _ := env.Page.Tabs(ctx) // A browser that is gone has none.
	at := slices.IndexFunc(tabs.Tabs, func(tab page.TabInfo) bool { return tab.Current })
	if now.Gone = at < 0; !now.Gone {
		if now.URL, now.Asks = tabs.Tabs[at].URL, tabs.Tabs[at].Dialog != nil; len(tabs.Tabs) > 1 {
			now.Unheard = append(now.Unheard, "what was done in another tab")
		}
		// A document that is being replaced is reached by the next call.
		documents, _ := env.Page.Documents(ctx)
		_, _ = page.InEach(ctx, documents, func(ctx context.Context, document engine.Document) (any, error) {
			return page.Call(ctx, document, page.ScriptCall[any]{Method: "listenToPerson", With: page.Args{}})
		})
	}
	now.Notes = env.Page.TakePersonsNotes()
	if slices.ContainsFunc(now.Notes, func(note string) bool { return strings.HasPrefix(note, `{"did":"upload"`) }) {
		now.Files = chosenFiles(ctx, env.Page)
	}
	return now, nil
})

// chosenFiles asks the browser, since a page knows only their names. One that has been left knows none.
func chosenFiles(ctx context.Context, p *page.Page) (paths []string) {
	ctx, cancel := p.Bounded(context.WithoutCancel(ctx))
	defer cancel()
	finder, can := p.Tab().(engine.FileLocator)
	documents, _ := p.Documents(ctx)
	for _, document := range documents {
		for can {
			path, _ := finder.PathOf(ctx, document, "takeChosenFile")
			if path == "" {
				break
			}
			paths = append(paths, path)
		}
	}
	return paths
}

// Person writes down what somebody does in a session's window.
type Person struct {
	Session command.Runner
	Caller  command.Caller
	// Say shows each step, and why a check was not added.
	Say func(line string)

	record  journal.Record
	address string
	acted   time.Time
	// asked is when the open dialog was first seen, and paths has the chosen files by their names.
	asked time.Time
	paths map[string]string
	// said counts the entries that have been shown. A fill is shown once the typing has ended.
	said int
}

// Follow records until the tab is closed, the line "done" comes or the context ends. Other lines are checks.
func (p *Person) Follow(ctx context.Context, address string, lines <-chan string) journal.Record {
	const pause = 40 * time.Millisecond
	p.paths = map[string]string{}
	p.record.Entries = []journal.Entry{journal.ByPerson(journal.Opening(address), naming.Locator{}, "")}
	for isOver := false; !isOver; {
		var line string
		select {
		case <-ctx.Done():
		case line = <-lines:
		case <-time.After(pause):
		}
		now, err := command.Fetch[heard](context.WithoutCancel(ctx), p.Session, command.Request{Command: listen.Name})
		p.hear(now)
		line = strings.TrimSpace(line)
		if isOver = err != nil || now.Gone || ctx.Err() != nil || line == "done" ||
			len(p.record.Entries) >= journal.MostEntries; !isOver && line != "" {
			p.addCheck(ctx, line)
		}
		p.show(isOver)
	}
	if path := journal.PathOf(p.address); path != "" && !slices.ContainsFunc(p.record.Entries, journal.Entry.IsCheck) {
		check := command.Invoke("expect url_matches", "pattern", path, "path", "true")
		p.record.Proposed = []journal.Entry{journal.ByPerson(check, naming.Locator{}, "")}
	}
	return p.record
}

func (p *Person) show(all bool) {
	for entries := p.record.Entries; p.said < len(entries); p.said++ {
		if !all && p.said == len(entries)-1 && entries[p.said].Command == "fill" {
			return
		}
		p.Say(display.Printable(entries[p.said].Step()))
	}
}

func (p *Person) omit(what string) {
	if !slices.Contains(p.record.Omitted, what) {
		p.record.Omitted = append(p.record.Omitted, what)
		p.Say("! not recorded: " + what)
	}
}

func (p *Person) hear(now heard) {
	for _, what := range now.Unheard {
		p.omit(what)
	}
	for _, path := range now.Files {
		p.paths[filepath.Base(path)] = path
	}
	for _, text := range now.Notes {
		var note struct {
			Did    string
			On, To json.RawMessage
			Values []string
			Answer engine.DialogAnswered
		}
		if json.Unmarshal([]byte(text), &note) != nil {
			continue
		}
		switch on := naming.Proven(note.On); note.Did {
		case "answer":
			p.answer(note.Answer)
		case "drag":
			p.drag(on, naming.Proven(note.To), note.Values)
		case "upload":
			p.upload(on, note.Values)
		default:
			p.add(note.Did, on, note.On != nil, note.Values)
		}
	}
	if now.Asks && p.asked.IsZero() {
		p.asked = time.Now()
	}
	if now.URL != "" {
		p.address = now.URL
	}
}

func (p *Person) add(did string, on naming.Locator, hasTarget bool, values []string) {
	step := command.Invoke(did)
	switch {
	case did == "arrive":
		p.arrive(values[0], values[1], values[2])
		return
	case did == "right-click":
		step = command.Invoke("click", "button", "right")
	case step.Declared() == nil:
		p.omit(did)
		return
	case len(values) > 0:
		argument := map[string]string{"select": "options", "press": "key", "upload": "files",
			"expect text_contains": "target"}[did]
		if argument == "" {
			argument = "value"
		}
		step = step.With(argument, values...)
	}
	if hasTarget && on.Target == "" {
		p.omit("a " + did + " on an element that nothing names")
		return
	}
	entry := journal.ByPerson(step, on, p.address)
	// Typing is one step, and so is a double click with its two clicks.
	for range map[string]int{"fill": 1, "dblclick": 2}[did] {
		entries := p.record.Entries
		if last := entries[len(entries)-1]; last.Command == strings.TrimPrefix(did, "dbl") &&
			last.Text("target") == entry.Text("target") && last.Text("in") == entry.Text("in") {
			p.record.Entries, p.said = entries[:len(entries)-1], min(p.said, len(entries)-1)
		}
	}
	p.keep(entry)
}

func (p *Person) keep(entry journal.Entry) {
	p.record.Entries, p.acted = append(p.record.Entries, entry), time.Now()
}

// consequence is how long after a step a new page or a question is taken to follow from it.
const consequence = 3 * time.Second

func (p *Person) answer(given engine.DialogAnswered) {
	step := command.Invoke(map[bool]string{true: "dialog accept", false: "dialog dismiss"}[given.Accepted])
	if given.Accepted && given.Dialog.Type == "prompt" {
		step = step.With("text", given.Text)
	}
	// A page that the person left by the browser's own controls asks before the step that says where to.
	if given.Dialog.Type == "beforeunload" && cmp.Or(p.asked, time.Now()).Sub(p.acted) > consequence {
		p.omit("the answer to a question before leaving the page")
	} else {
		p.keep(journal.ByPerson(step, naming.Locator{}, ""))
	}
	p.asked = time.Time{}
}

// drag takes the argument that says where to, and then the offset or the point, if there is one.
func (p *Person) drag(source, to naming.Locator, values []string) {
	if len(values) != 2 || source.Target == "" || values[0] != "by" && to.Target == "" {
		p.omit("a drag from or to an element that nothing names")
		return
	}
	step := command.Invoke("drag", "source", string(source.Target.Inside(source.In)))
	if values[0] == "by" {
		step = step.With("by", values[1])
	} else if step = step.With(values[0], string(to.Target.Inside(to.In))); values[1] != "" {
		step = step.With("at", values[1])
	}
	entry := journal.ByPerson(step, naming.Locator{}, "")
	entry.Weak = source.Weak || to.Weak
	p.keep(entry)
}

// upload takes the place of the click that opened the chooser, if there is no field to name.
func (p *Person) upload(field naming.Locator, names []string) {
	if last := len(p.record.Entries) - 1; field.Target == "" && p.record.Entries[last].Command == "click" {
		click := p.record.Entries[last]
		field = naming.Locator{Target: locator.Target(click.Text("target")), In: locator.Target(click.Text("in"))}
		if query, _ := field.Target.Parse(); query.Kind == "named" && query.Outer == nil && query.Position == 0 {
			field.Target = locator.NamedTarget("file", query.Text)
		}
		field.Weak, p.record.Entries, p.said = click.Weak, p.record.Entries[:last], min(p.said, last)
	}
	paths := slices.Clone(names)
	for i, name := range names {
		if paths[i] = cmp.Or(p.paths[name], name); p.paths[name] == "" {
			p.omit("the folder of " + display.Quote(name) + ", so put that file beside the suite")
		}
	}
	p.add("upload", field, true, paths)
}

// arrive records a page that the person asked the browser for. One that a page led to follows from the last step.
func (p *Person) arrive(address, how, referrer string) {
	// A site may withhold the referrer, and may reload itself.
	isFirst := p.address == ""
	if p.address = address; isFirst || how != "back_forward" && time.Since(p.acted) < consequence {
		return
	} else if how == "reload" {
		p.record.Entries = append(p.record.Entries, journal.ByPerson(command.Invoke("reload"), naming.Locator{}, ""))
	} else if how == "back_forward" || referrer == "" {
		p.record.Entries = append(p.record.Entries, journal.ByPerson(journal.Opening(address), naming.Locator{}, ""))
	}
}

// addCheck records a typed sentence if it is a check, and holds.
func (p *Person) addCheck(ctx context.Context, line string) {
	steps, err := sentence.Parse(line)
	var entries []journal.Entry
	for _, step := range steps {
		if err == nil && !step.Declared().Is(command.Check) {
			err = fault.New(fault.Invalid, "this sentence checks nothing").WithHint("do it in the window")
		}
		var request command.Request
		if err == nil {
			request, err = p.Caller.BindAndCheck(step)
		}
		if err == nil {
			err = p.Session.Do(ctx, request).Err()
		}
		entries = append(entries, journal.Entry{Invocation: step})
	}
	if err != nil {
		p.Say("! not added: " + fault.From(err).Text())
		return
	}
	p.record.Entries = append(p.record.Entries, entries...)
}

package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/page"
)

// Answer is the user's response to a command that the policy holds for confirmation.
type Answer struct {
	ID     string `json:"id"`
	Choice Choice `json:"choice"`
	// Shown is what the person approved. The command runs only if that still describes it.
	Shown string `json:"shown"`
	// JSON asks for the held command's reply in that form.
	JSON bool `json:"json"`
}

// Choice is what an Answer asks for.
type Choice string

// The choices.
const (
	Show    Choice = "show"
	Approve Choice = "approve"
	Refuse  Choice = "refuse"
)

// Request sends the answer. Its command is internal, so no batch, tool or route can give one.
func (a Answer) Request() command.Request { return answerHeld.Request(a, page.Options{}) }

var answerHeld = command.Define(command.Spec{
	Name: "answer-held", Traits: command.Internal | command.Unguarded | command.Immediate,
	WithoutSession: func(string) command.Result { return command.Forwarded{Response: command.Failure(NotHeld(""))} },
}, func(ctx context.Context, env command.Env, answer Answer) (command.Forwarded, error) {
	p := env.Session.(*Session).begin(command.Request{Command: "confirm"})
	p.answer = &answer
	return command.Forwarded{Response: p.finish(p.runAnswer(ctx))}, nil
})

// NotHeld is the error for an unknown id.
func NotHeld(id string) error {
	return fault.New(fault.NotFound, "no command waits as %s", display.Quote(display.Shorten(id, 40))).
		WithHint("it may have run already, or its session has ended")
}

type description struct {
	Shown string `json:"shown"`
}

func (d description) Text() string { return d.Shown }

// held is a command that waits for a person.
type held struct {
	id       string
	request  command.Request
	tab, url string
	expires  time.Time
}

// heldCommands keeps the latest held commands.
type heldCommands struct {
	mu   sync.Mutex
	held []held
}

func (w *heldCommands) add(next held) {
	const most = 16
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held = append(w.held[max(len(w.held)+1-most, 0):], next)
}

// find returns a held command. If take is set it also removes it, so that a command runs at most once.
func (w *heldCommands) find(id string, take bool) (held, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	at := slices.IndexFunc(w.held, func(each held) bool { return strings.EqualFold(each.id, id) })
	if at < 0 {
		return held{}, NotHeld(id)
	}
	found := w.held[at]
	if take {
		w.held = slices.Delete(w.held, at, at+1)
	}
	if time.Now().After(found.expires) {
		return held{}, fault.New(fault.Denied, "%s has expired, and did not run", found.id).
			WithHint("run the command again for a new id")
	}
	return found, nil
}

func (p *execution) hold(current *page.Page, reason string) error {
	if !p.config.Confirmable || p.parent != nil {
		return fault.New(fault.Confirm, "`%s` did not run: %s", p.declared.Name, reason).
			WithHint("this session ends with its run, so nobody can confirm in it; use a session with a daemon")
	}
	expiry := cmp.Or(p.config.Guards.Expiry, policy.DefaultExpiry)
	next := held{id: "c_" + strings.ToLower(rand.Text()[:8]), request: p.request, expires: time.Now().Add(expiry)}
	next.tab, next.url, _ = current.Where()
	p.waiting.add(next)
	failure := fault.New(fault.Confirm, "`%s` has not run, and waits as %s: %s", p.declared.Name, next.id, reason).
		WithHint("ask a person to run `reins confirm %s` at a terminal within %s", next.id, expiry)
	failure.ID = next.id
	return failure
}

// runAnswer shows, drops or runs a held command.
func (p *execution) runAnswer(ctx context.Context) command.Response {
	answer := p.answer
	waiting, err := p.waiting.find(answer.ID, answer.Choice != Show)
	if err != nil {
		return command.Failure(err)
	}
	asJSON := answer.JSON
	p.request, p.declared = waiting.request, command.Find(waiting.request.Command)
	p.request.JSON, p.access = asJSON, p.withLoginPage(p.declared.Access(p.request.Args))
	if answer.Choice == Refuse {
		return command.Success(description{waiting.id + " will not run"}, asJSON)
	}
	release, err := p.queue.take(ctx, "confirm", p.request.Options.Timeout)
	if err != nil {
		return command.Failure(err)
	}
	defer release()
	shown, err := p.describe(ctx, waiting)
	switch {
	case err != nil:
		return command.Failure(err)
	case answer.Choice == Show:
		return command.Success(description{shown}, asJSON)
	case answer.Shown != shown:
		return command.Failure(changed(waiting))
	}
	// The turn is kept, so that no other command changes the page between this look and the run.
	p.confirmed = true
	return p.run(ctx)
}

func changed(waiting held) error {
	return fault.New(fault.Denied, "the page has changed since %s was asked for, so it did not run", waiting.id).
		WithHint("run the command again for a new id")
}

// describe says exactly what would run: the command, the page, and the elements that its targets now mean.
func (p *execution) describe(ctx context.Context, waiting held) (string, error) {
	current := p.pages.Page(p.request.Options)
	if tab, url, _ := current.Where(); tab != waiting.tab || url != waiting.url {
		return "", changed(waiting)
	}
	lines := []string{
		"session " + p.config.Name + ", tab " + waiting.tab + ", at " + display.Address(waiting.url),
		"reins " + spell(p.request.Invocation()),
	}
	for _, target := range p.access.Targets {
		name, err := current.Name(ctx, target)
		if err != nil {
			name = "nothing just now"
		}
		lines = append(lines, fmt.Sprintf("where %s is %s", display.Quote(string(target)), name))
	}
	return current.Secrets().Hide(strings.Join(lines, "\n")), nil
}

// spell writes a command for a person to read. Unlike a shell's quotes, these keep it on one line.
func spell(invocation command.Invocation) string {
	words := invocation.Words()
	for i, word := range words {
		if quoted := display.Quote(word); word == "" || quoted != `"`+word+`"` || strings.ContainsAny(word, " '") {
			words[i] = quoted
		}
	}
	for _, param := range invocation.Declared().Params() {
		if len(param.Variables) > 0 && invocation.Has(param.Name) {
			words = append(words, "(with $"+param.Variables[0]+")")
		}
	}
	return strings.Join(words, " ")
}

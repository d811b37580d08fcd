package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// TabInfo describes a tab.
type TabInfo struct {
	ID      string         `json:"id"`
	Title   string         `json:"title"`
	URL     string         `json:"url"`
	Current bool           `json:"current"`
	Crashed bool           `json:"crashed,omitempty"`
	Dialog  *engine.Dialog `json:"dialog,omitempty"`
	// Earlier marks a popup that opened before the action whose reply announces it.
	Earlier bool `json:"earlier,omitempty"`
}

func (t TabInfo) line() string {
	line := t.ID
	if t.Title != "" {
		line += " " + display.Quote(display.Shorten(t.Title, 120))
	}
	line += " " + display.Address(t.URL)
	if t.Current {
		line += " current"
	}
	if t.Earlier {
		line += " (opened before this command)"
	}
	if t.Crashed {
		line += " crashed"
	}
	if t.Dialog != nil {
		line += " " + describeDialog(t.Dialog)
	}
	return line
}

// Tabs is the open tabs, in the order of opening.
type Tabs struct {
	Tabs []TabInfo `json:"tabs"`
}

// Text has a line for each tab.
func (t Tabs) Text() string {
	lines := make([]string, len(t.Tabs))
	for i, each := range t.Tabs {
		lines[i] = each.line()
	}
	return strings.Join(lines, "\n")
}

func (b *Browser) lastTabID() string { return fmt.Sprint("t", b.lastTab) }

func (b *Browser) tabByID(id string) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	if at := slices.IndexFunc(b.tabs, func(each *tab) bool { return each.id == id }); at >= 0 {
		return b.tabs[at]
	}
	return nil
}

// Tabs lists the tabs without asking their pages, so it may run beside another command.
func (p *Page) Tabs(ctx context.Context) (Tabs, error) {
	b := p.browser
	b.mu.Lock()
	open := slices.DeleteFunc(slices.Clone(b.tabs), func(each *tab) bool { return each.id == "" })
	list := make([]TabInfo, len(open))
	for i, each := range open {
		list[i] = TabInfo{ID: each.id, Current: each == b.current}
	}
	b.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, AnswerGrace)
	defer cancel()
	for i, each := range open {
		state, _ := each.State()
		if errors.Is(state.Lost, engine.ErrBrowserGone) {
			return Tabs{}, state.Lost
		}
		list[i].URL, list[i].Dialog, list[i].Crashed = state.URL, state.Dialog, errors.Is(state.Lost, engine.ErrTabCrashed)
		// Chrome gives the address for a page without a title.
		if title, _ := each.Title(ctx); !strings.HasSuffix(strings.TrimSuffix(state.URL, "/"), title) {
			list[i].Title = title
		}
	}
	return Tabs{list}, nil
}

func (p *Page) findTab(id string) (*tab, error) {
	if found := p.browser.tabByID("t" + strings.TrimPrefix(strings.ToLower(id), "t")); found != nil {
		return found, nil
	}
	return nil, fault.New(fault.NotFound, "there is no tab %s", display.QuoteBriefly(id)).
		WithHint("`tab list` shows the open tabs")
}

// NewTab opens a tab, makes it current and goes to url, if given.
func (p *Page) NewTab(ctx context.Context, url string) (Acted, error) {
	opened, err := p.browser.newTab(ctx)
	if err != nil {
		return Acted{}, err
	}
	p.tab = opened
	p.browser.makeCurrent(opened)
	done := []string{"opened tab " + opened.id}
	var result Acted
	if url == "" {
		result, err = p.Show(ctx)
	} else {
		result, err = p.Open(ctx, url)
	}
	result.Done = done
	return result, p.afterSteps(done, err)
}

// SwitchTab makes a tab current and prints its page.
func (p *Page) SwitchTab(ctx context.Context, id string) (Acted, error) {
	next, err := p.findTab(id)
	if err != nil {
		return Acted{}, err
	}
	return p.switchTo(ctx, next, "switched to tab "+next.id)
}

func (p *Page) switchTo(ctx context.Context, next *tab, done string) (Acted, error) {
	p.tab = next
	p.browser.makeCurrent(next)
	p.browser.mu.Lock()
	next.announced = true
	p.browser.mu.Unlock()
	var result Acted
	err := next.Activate(ctx)
	if err == nil {
		result, err = p.Show(ctx)
	}
	if errors.Is(err, engine.ErrDialog) {
		result, err = (&action{Page: p, started: time.Now()}).summary(), nil
	}
	result.Done = []string{done}
	return result, p.afterSteps(result.Done, err)
}

// Show prints the current page once it has come to rest.
func (p *Page) Show(ctx context.Context) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		a.showsPage, a.unfolded = true, true
		return nil
	})
}

// CloseTab closes a tab, by default the current one, and then returns to the one that was current before.
func (p *Page) CloseTab(ctx context.Context, id string) (Acted, error) {
	closing := p.tab
	if id != "" {
		var err error
		if closing, err = p.findTab(id); err != nil {
			return Acted{}, err
		}
	}
	if state, _ := closing.State(); state.Lost != nil && !errors.Is(state.Lost, engine.ErrTabCrashed) {
		return Acted{}, state.Lost
	}
	p.browser.mu.Lock()
	others := slices.DeleteFunc(slices.Concat(p.browser.tabs, p.browser.visited),
		func(each *tab) bool { return each == closing })
	p.browser.mu.Unlock()
	if len(others) == 0 {
		return Acted{}, fault.New(fault.Rejected, "%s is the only tab", closing.id).WithHint("`reins close` ends the session")
	}
	limited, cancel := p.Bounded(ctx)
	defer cancel()
	if err := closing.Close(limited); err != nil {
		return Acted{}, err
	}
	p.browser.refs.forgetPage(closing.id, "")
	if closing != p.tab {
		result := (&action{Page: p, started: time.Now()}).summary()
		result.Changes = []string{"- tab " + closing.id}
		return result, nil
	}
	previous := others[len(others)-1]
	return p.switchTo(ctx, previous, fmt.Sprintf("closed tab %s; now in tab %s", closing.id, previous.id))
}

package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa/report"
)

// screenshotPath is unique by the case's number, so that nothing of the name has to be.
func (a *attempt) screenshotPath(suffix string) string {
	const longest = 60
	words := strings.FieldsFunc(strings.ToLower(a.Name),
		func(r rune) bool { return r > unicode.MaxASCII || !display.IsAlphanumeric(r) })
	if a.isTeardown {
		words = []string{"teardown"}
	} else if a.isSetup {
		words = []string{"setup"}
	}
	if !a.isLastAttempt {
		suffix = fmt.Sprint(".attempt-", a.number+1, suffix)
	}
	name := strings.Join(append([]string{fmt.Sprintf("%03d", a.order)}, words...), "-")
	return report.ScreenshotsFolder + "/" + name[:min(len(name), longest)] + suffix
}

// keepEvidence keeps the page's snapshot and screenshot as the failure left them.
func (a *attempt) keepEvidence(ctx context.Context) {
	// A page that is stuck has had its time already.
	const timeout = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// An open dialog freezes the page.
	a.ask(ctx, "dialog dismiss", nil, nil)
	a.noteSharedTab(ctx)
	shown, ok := a.snapshot(ctx)
	if a.finding.Snapshot = a.secrets.Hide(shown); !ok || !a.ScreenshotOnFail {
		return
	}
	// The first line has the address, which no screenshot shows.
	visible := func(shown string) []string {
		_, content, _ := strings.Cut(shown, "\n")
		return a.secrets.VariablesIn(content)
	}
	if values := visible(shown); len(values) > 0 {
		encoded, _ := json.Marshal(values)
		a.ask(ctx, "eval", map[string]any{"js": fmt.Sprintf(blotScript, encoded)}, nil)
		if shown, ok = a.snapshot(ctx); !ok || len(visible(shown)) > 0 {
			a.finding.Detail += "\nno picture was taken, since the page shows the value of a variable"
			return
		}
	}
	a.mark(ctx, a.steps[a.at])
	if path := a.screenshotPath(".png"); a.ask(ctx, "screenshot", map[string]any{"path": a.inOut(path)}, nil) {
		a.finding.ScreenshotPath = path
	}
}

func (a *attempt) noteSharedTab(ctx context.Context) {
	if a.config.SharedTab == nil {
		return
	}
	address := a.session.Do(ctx, command.Request{Command: "get url", Options: a.config.Options})
	if address.Error == nil {
		a.finding.SharedTab = a.secrets.Hide(a.config.SharedTab(ctx, address.Text))
		a.finding.Detail = strings.TrimSpace(a.finding.Detail + "\n" + a.finding.SharedTab)
	}
}

func (a *attempt) snapshot(ctx context.Context) (string, bool) {
	options := a.config.Options
	options.Budget = page.Defaults.Budget
	response := a.session.Do(ctx, command.Request{Command: "snapshot", Options: options})
	return response.Text, response.Error == nil
}

// blotScript hides values in a page that is about to be thrown away. It is given only those that the page has.
const blotScript = `((values) => {
  const pattern = new RegExp(values.map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g,
'\\s+')).join('|'), 'gi');
  const blot = (holder, key) => {
    if (holder[key].search(pattern) >= 0) holder[key] = holder[key].replace(pattern, '••••••');
  };
  const visit = (node) => {
    if (node.nodeType === Node.TEXT_NODE) blot(node, 'data');
    if (node.matches?.('input:not([type=file]), textarea')) blot(node, 'value');
    for (const name of ['alt', 'title', 'ariaLabel']) if (typeof node[name] === 'string') blot(node, name);
    for (const inner of [...node.childNodes, node.shadowRoot, node.contentDocument]) if (inner) visit(inner);
  };
  visit(document);
})(%s)`

package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session/host"
)

// Status describes a session, running or not.
type Status struct {
	command.SessionInfo
	Running bool `json:"running"`
	// Crashed is true if the browser has gone, while the daemon is still there.
	Crashed bool `json:"crashed,omitempty"`
	page.Tabs
}

// Text has a line for each fact.
func (s Status) Text() string {
	if !s.Running {
		return fmt.Sprintf("session %s is not running", s.Name)
	}
	mode := "headless"
	if s.Headed {
		mode = "headed"
	}
	lines := []string{
		fmt.Sprintf("session %s is running (reins %s, pid %d)", s.Name, s.Version, s.PID),
		fmt.Sprintf("browser %s, %s (%s, pid %d)", s.Browser, mode, s.Executable, s.BrowserPID),
		"files " + s.Files,
	}
	if s.Backend != "" {
		lines[1] = fmt.Sprintf("browser %s, %s (%s)", display.Printable(s.Browser), mode, s.Backend)
	}
	if s.Debugging != "" {
		lines = append(lines, "debugging "+s.Debugging)
	}
	if s.LiveView != "" {
		lines = append(lines, "live view "+s.LiveView)
	}
	if s.Crashed {
		lines[1] = "browser crashed; `reins open URL` starts a new one"
	}
	if s.Busy != "" {
		lines = append(lines, "busy with "+s.Busy)
	}
	for line := range strings.Lines(s.Tabs.Text()) {
		lines = append(lines, "tab "+strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}

var status = command.Define(command.Spec{
	Name: "status", Family: command.Sessions, Traits: command.Unguarded | command.Immediate,
	Summary: "Describe the session, without starting one", Effect: command.Read, Examples: []string{`status`},
	WithoutSession: func(name string) command.Result {
		return Status{SessionInfo: command.SessionInfo{Name: name}, Tabs: page.Tabs{Tabs: []page.TabInfo{}}}
	},
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (Status, error) {
	open, err := env.Page.Tabs(ctx)
	open.Tabs = append([]page.TabInfo{}, open.Tabs...)
	return Status{SessionInfo: env.Session.Info(), Running: true, Crashed: err != nil, Tabs: open}, nil
})

// Closed lists the sessions that were ended.
type Closed struct {
	Closed []string `json:"closed"`
	// Saved is what was kept for --restore.
	Saved *Carried `json:"saved,omitempty"`

	failure error
}

// IsOwn reports whether the text holds nothing from a page. The list of what was left out of a saved state does.
func (c Closed) IsOwn() bool { return c.Saved == nil || c.Saved.Omitted == nil }

// Failure is set if the session ended without saving its state, or without releasing its cloud browser.
func (c Closed) Failure() error { return c.failure }

// Text has a line for each session.
func (c Closed) Text() string {
	if len(c.Closed) == 0 {
		return "nothing to close"
	}
	text := "closed session " + strings.Join(c.Closed, "\nclosed session ")
	if c.Saved != nil {
		text += "\n" + c.Saved.Text()
	}
	return text
}

type closeArgs struct {
	All bool `json:"all" shell:"true" help:"end every session"`
}

func mergeClosed(replies []json.RawMessage) command.Result {
	all := Closed{Closed: []string{}}
	for _, reply := range replies {
		var one Closed
		_ = json.Unmarshal(reply, &one) // A session that has ended meanwhile adds nothing.
		all.Closed = append(all.Closed, one.Closed...)
	}
	return all
}

var _ = command.Define(command.Spec{
	Name:           "close",
	Merge:          mergeClosed,
	Family:         command.Sessions,
	Traits:         command.Core | command.Common | command.Destructive | command.Unguarded | command.Immediate,
	Aliases:        []string{"quit", "exit"},
	Summary:        "End the session, its browser and its temporary profile",
	Effect:         command.Navigate,
	Examples:       []string{`close`, `close --all`},
	WithoutSession: func(string) command.Result { return Closed{Closed: []string{}} },
}, func(ctx context.Context, env command.Env, args closeArgs) (Closed, error) {
	if args.All {
		return Closed{}, fault.New(fault.Usage, "a step cannot close other sessions").WithHint("leave out --all")
	}
	kept, err := env.Session.Keep(ctx)
	env.Session.Close()
	closed := Closed{Closed: []string{env.Session.Info().Name}, failure: cmp.Or(err, env.Session.Unreleased())}
	if kept != nil {
		closed.Saved = new(carried("saved", *kept, "for --restore", env))
	}
	return closed, nil
})

type sessionList struct {
	Sessions []Status `json:"sessions"`
}

func (l sessionList) Text() string {
	lines := make([]string, len(l.Sessions))
	for i, each := range l.Sessions {
		lines[i] = each.Name
		for _, tab := range each.Tabs.Tabs {
			if tab.Current {
				lines[i] += " " + display.Address(tab.URL)
			}
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "no session is running")
}

var _ = command.Define(command.Spec{
	Name: "session list", Family: command.Sessions,
	Runs:     command.AtTerminal,
	Summary:  "List the running sessions",
	Examples: []string{`session list`},
}, func(ctx context.Context, h *host.Host, _ command.NoArgs) (command.Result, error) {
	replies, err := h.AskAll(ctx, status)
	list := sessionList{[]Status{}}
	for _, reply := range replies {
		// A server keeps the socket of the shared tabs while none is in use.
		if one := (Status{}); json.Unmarshal(reply, &one) == nil && one.Running {
			list.Sessions = append(list.Sessions, one)
		}
	}
	return command.Partial{Result: list, Err: err}, nil
})

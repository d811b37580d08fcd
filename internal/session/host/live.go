package host

import (
	"context"
	"os"
	"slices"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session/daemon"
)

// chooseLive makes --live and --session live one thing.
func (h *Host) chooseLive() error {
	flagged := func(name string) bool { return slices.Contains(h.flagged, name) }
	switch named := h.Settings.Text("session"); {
	case !h.Settings.Switch("live") || named == config.LiveSession:
	case flagged("session") && flagged("live"):
		return fault.New(fault.Usage, "--live is a session of its own").WithHint("leave out --session")
	case !flagged("session"):
		h.Settings["session"] = config.LiveSession
	}
	if !h.isLive() {
		if flagged("server") {
			return fault.New(fault.Usage, "--server is for shared tabs").WithHint("add --live")
		}
		return nil
	}
	for _, setting := range config.All {
		if setting.AtLaunch && !bindsLive(setting) && flagged(setting.Name) {
			return fault.New(fault.Usage, "--%s would have no effect with --live, where the browser is the person's",
				setting.Name).
				WithHint("leave it out")
		}
	}
	return nil
}

func (h *Host) isLive() bool { return h.Settings.Text("session") == config.LiveSession }

func bindsLive(setting config.Setting) bool { return setting.Guard || setting.Name == "audit-log" }

// LiveGuards are the launch settings that mean something in a person's browser.
func (h *Host) LiveGuards() config.Values {
	guards := h.Settings.AtLaunch()
	for _, setting := range config.All {
		if !bindsLive(setting) {
			delete(guards, setting.Name)
		}
	}
	return guards
}

// unusable is a runner that could not be made.
func unusable(err error) command.Runner {
	return command.RunnerFunc(func(context.Context, command.Request) command.Response { return command.Failure(err) })
}

// liveClient reaches the server on this machine by its socket, and any other over HTTP.
func (h *Host) liveClient() command.Runner {
	if address := h.Settings.Text("server"); address != "" && h.isLive() {
		for name, value := range h.LiveGuards() {
			if value != "false" {
				return unusable(
					fault.New(fault.Unsupported, "the setting %s cannot bind a session of another server", name).
						WithHint("give it to `reins serve` there, and leave it out here"),
				)
			}
		}
		client, err := newRemoteClient(address, os.Getenv("REINS_KEY"), config.LiveSession)
		if err != nil {
			return unusable(err)
		}
		return client
	}
	noServer := func(context.Context, daemon.Place) (daemon.Plan, error) {
		return daemon.Plan{}, fault.New(fault.Connection, "--live needs a server, and none runs on this machine").
			WithHint("start `reins serve`, or name another machine's with --server and REINS_KEY")
	}
	return &daemon.Client{Session: config.LiveSession, Version: config.Version(), Settings: h.LiveGuards(), Plan: noServer}
}

// IsShared asks the session in the shared tabs whether one is on a page. That session answers it by itself, so
// that, unlike `tab list`, it touches nobody's browser.
var IsShared = command.Define(command.Spec{
	Name: "is-shared", Traits: command.Internal | command.Unguarded | command.Immediate,
	WithoutSession: func(string) command.Result { return Sharing{} },
}, func(context.Context, command.Env, Sharing) (Sharing, error) { return Sharing{}, nil })

// Sharing is the question and the answer of IsShared.
type Sharing struct {
	URL    string `json:"url"`
	Shared bool   `json:"shared"`
}

// Text is empty, since only reins reads the answer.
func (Sharing) Text() string { return "" }

// SharedTab says how to reach a tab on a page, if this server or the one on this machine has one.
func (h *Host) SharedTab(ctx context.Context, address string) string {
	var isShared bool
	if h.Shares != nil {
		isShared = h.Shares(address)
	} else {
		server := &daemon.Client{Session: config.LiveSession, Version: config.Version()}
		// Without an answer there is nothing to tell.
		answer, _ := command.Fetch[Sharing](ctx, server, IsShared.Request(Sharing{URL: address}, page.Options{}))
		isShared = answer.Shared
	}
	if !isShared {
		return ""
	}
	return "a person shares a tab on this page: `reins --live snapshot` shows it, and so do the server's tools with " +
		"?session=live"
}

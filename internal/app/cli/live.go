package cli

import (
	"context"
	"os"
	"slices"

	"github.com/reins/reins/internal/app/server"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/daemon"
)

// chooseLive makes --live and --session live one thing.
func (a *app) chooseLive() error {
	flagged := func(name string) bool { return slices.Contains(a.flagged, name) }
	switch named := a.settings.Text("session"); {
	case !a.settings.Switch("live") || named == config.LiveSession:
	case flagged("session") && flagged("live"):
		return fault.New(fault.Usage, "--live is a session of its own").WithHint("leave out --session")
	case !flagged("session"):
		a.settings["session"] = config.LiveSession
	}
	if !a.isLive() {
		if flagged("server") {
			return fault.New(fault.Usage, "--server is for shared tabs").WithHint("add --live")
		}
		return nil
	}
	for _, setting := range config.All {
		if setting.AtLaunch && !bindsLive(setting) && flagged(setting.Name) {
			return fault.New(fault.Usage, "--%s would have no effect with --live, where the browser is the person's", setting.Name).WithHint("leave it out")
		}
	}
	return nil
}

func (a *app) isLive() bool { return a.settings.Text("session") == config.LiveSession }

func bindsLive(setting config.Setting) bool { return setting.Guard || setting.Name == "audit-log" }

// liveGuards are the launch settings that mean something in a person's browser.
func (a *app) liveGuards() config.Values {
	guards := a.settings.AtLaunch()
	for _, setting := range config.All {
		if !bindsLive(setting) {
			delete(guards, setting.Name)
		}
	}
	return guards
}

// unusable is a runner that could not be made.
type unusable struct{ error }

func (u unusable) Do(context.Context, command.Request) command.Response {
	return command.Failure(u.error)
}

// liveClient reaches the server on this machine by its socket, and any other over HTTP.
func (a *app) liveClient() command.Runner {
	if address := a.settings.Text("server"); address != "" && a.isLive() {
		for name, value := range a.liveGuards() {
			if value != "false" {
				return unusable{fault.New(fault.Unsupported, "the setting %s cannot bind a session of another server", name).WithHint("give it to `reins serve` there, and leave it out here")}
			}
		}
		client, err := server.NewClient(address, os.Getenv("REINS_KEY"), config.LiveSession)
		if err != nil {
			return unusable{err}
		}
		return client
	}
	noServer := func(context.Context, daemon.Place) (daemon.Plan, error) {
		return daemon.Plan{}, fault.New(fault.Connection, "--live needs a server, and none runs on this machine").
			WithHint("start `reins serve`, or name another machine's with --server and REINS_KEY")
	}
	return &daemon.Client{Session: config.LiveSession, Version: Version(), Catalog: a.catalog, Settings: a.liveGuards(), Plan: noServer}
}

// sharedTab tells how to reach a tab on a page, if this server or the one on this machine has one.
func (a *app) sharedTab(ctx context.Context, address string) string {
	isShared := a.hub != nil && a.hub.Shares(address)
	if a.hub == nil {
		asked := &daemon.Client{Session: config.LiveSession, Version: Version(), Catalog: a.catalog}
		isShared = asked.Do(ctx, command.Request{Command: "status", SharedOn: address}).Text == address
	}
	if !isShared {
		return ""
	}
	return "a person shares a tab on this page: `reins --live snapshot` shows it, and so do the server's tools with ?session=live"
}

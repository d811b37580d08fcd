package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session"
	"github.com/reins/reins/internal/session/daemon"
)

// client returns the runner for a session's daemon.
func (a *app) client(name string) command.Runner {
	if name == config.LiveSession {
		return a.liveClient()
	}
	given := a.settings.AtLaunch()
	if explicit := given["executable-path"]; explicit != "" {
		// One that does not exist is reported if a browser has to be started.
		if path, err := launch.Find(explicit, false); err == nil {
			given["executable-path"] = path
		}
	}
	plan := func(ctx context.Context, place daemon.Place) (daemon.Plan, error) {
		settings, err := a.sessionConfig(ctx, name, place)
		plan := a.plan(settings, place)
		plan.Settings["executable-path"] = cmp.Or(settings.Launch.Executable, given["executable-path"])
		return plan, err
	}
	return &daemon.Client{Session: name, Version: Version(), Catalog: a.catalog, Settings: given, Plan: plan}
}

func (a *app) wanted() launch.Wanted {
	return launch.Wanted{
		Executable: a.settings.Text("executable-path"), Channel: a.settings.Text("channel"),
		Full: a.settings.Switch("headed") || a.settings.Text("extension") != "",
	}
}

func (a *app) plan(settings session.Config, place daemon.Place) daemon.Plan {
	settings.Confirmable = true
	plan := daemon.Plan{Place: place, Session: settings, Idle: time.Hour, IdleOnceGone: settings.Launch.Headed}
	// Chrome would ask the person again for each new connection.
	plan.IdleOnceGone = plan.IdleOnceGone || a.settings.Switch("auto-connect")
	if a.ownsSessions {
		plan.Owner, plan.Idle = os.Getpid(), 0
	}
	if settings.Launch.Cloud != nil {
		plan.Idle = rentedIdle
	}
	if a.settings.Has("idle-timeout") {
		plan.Idle, plan.IdleOnceGone = a.settings.Time("idle-timeout"), false
	}
	plan.Settings = a.settings.AtLaunch()
	plan.Settings["idle-timeout"] = plan.Idle.String()
	return plan
}

func (a *app) sessionConfig(ctx context.Context, name string, place daemon.Place) (session.Config, error) {
	scripts, scriptsErr := a.initScripts()
	downloads, downloadsErr := a.downloadFolder()
	if err := cmp.Or(scriptsErr, downloadsErr); err != nil {
		return session.Config{}, err
	}
	headed := a.settings.Switch("headed")
	// A short --timeout is meant for pages, and a cold browser on a busy machine needs some seconds.
	const leastLaunchTimeout = 10 * time.Second
	timeout := min(max(optionsOf(a.settings).Navigation, leastLaunchTimeout), 2*leastLaunchTimeout)
	settings := session.Config{
		Name: name, Version: Version(), Files: filesOf(name), Downloads: downloads,
		SignIn: session.SignIn{State: a.settings.Text("state"), Restore: a.settings.Switch("restore"), Vault: ownVault(), Shared: a.sharesSignIn},
		Launch: launch.Options{
			Headed: headed, Args: splitFlags(a.settings.Text("args")), Profile: place.Profile, Timeout: timeout,
			KeptProfile: a.settings.Text("profile"), Extensions: a.settings.Paths("extension"), InitScripts: scripts,
			UserAgent: a.settings.Text("user-agent"), IgnoreHTTPSErrors: a.settings.Switch("ignore-https-errors"),
			TakeTab: a.settings.Text("take-tab"), Isolated: a.settings.Switch("isolated"),
			// A sign-in is for one origin, and another port of localhost is somebody else's server.
			BindCookies: os.Getenv("REINS_COOKIE")+os.Getenv("BROWSE_COOKIE") != "",
		},
	}
	err := a.guard(&settings)
	if err == nil {
		err = a.chooseBackend(ctx, &settings.Launch)
	}
	return settings, err
}

// splitFlags cuts only before a dash, since a flag's own value may hold commas and spaces.
func splitFlags(text string) []string {
	marked := strings.NewReplacer(", --", "\x00--", ",--", "\x00--", " --", "\x00--", "\n--", "\x00--").Replace(text)
	return strings.FieldsFunc(marked, func(r rune) bool { return r == 0 })
}

// withOwnSession runs work in a browser that lives in this process, and only as long as the work.
func (a *app) withOwnSession(ctx context.Context, work func(command.Runner) error) error {
	if a.isLive() {
		return fault.New(fault.Usage, "this command starts a browser of its own, and so cannot work in shared tabs").WithHint("leave out --live; --live=false cancels a variable or a config file")
	}
	// No session's name begins with a dot. The lock lets a later run sweep up if this one is killed.
	place := daemon.PlaceOf(fmt.Sprint(".own-", os.Getpid(), "-", time.Now().UnixNano()))
	settings, err := a.sessionConfig(ctx, a.settings.Text("session"), place)
	if err != nil {
		return err
	}
	lock, err := place.Claim()
	if lock == nil {
		return fault.From(fmt.Errorf("cannot lock %s: %w", place.Lock, err))
	}
	defer place.Vacate(lock)
	own, err := session.Start(ctx, settings, a.catalog)
	if err != nil {
		return err
	}
	defer a.closeOwn(own)
	if link := own.Info().LiveView; link != "" {
		fmt.Fprintln(a.Err, "note: live view", link)
	}
	return work(own)
}

func (a *app) closeOwn(own *session.Session) {
	own.Close()
	if err := own.Unreleased(); err != nil {
		fmt.Fprintln(a.Err, "note:", fault.From(err).Message)
	}
}

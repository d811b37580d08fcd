package host

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session"
	"github.com/reins/reins/internal/session/daemon"
)

// Client returns the runner for a session's daemon.
func (h *Host) Client(name string) command.Runner {
	if name == config.LiveSession {
		return h.liveClient()
	}
	given := h.Settings.AtLaunch()
	if explicit := given["executable-path"]; explicit != "" {
		// One that does not exist is reported if a browser has to be started.
		if path, err := launch.Find(explicit, false); err == nil {
			given["executable-path"] = path
		}
	}
	plan := func(ctx context.Context, place daemon.Place) (daemon.Plan, error) {
		settings, err := h.sessionConfig(ctx, name, place)
		plan := h.plan(settings, place)
		plan.Settings["executable-path"] = cmp.Or(settings.Launch.Executable, given["executable-path"])
		return plan, err
	}
	return &daemon.Client{Session: name, Version: config.Version(), Settings: given, Plan: plan}
}

// Wanted is the browser that the settings ask for.
func (h *Host) Wanted() launch.Wanted {
	return launch.Wanted{
		Executable: h.Settings.Text("executable-path"), Channel: h.Settings.Text("channel"),
		Full: h.Settings.Switch("headed") || h.Settings.Text("extension") != "",
	}
}

func (h *Host) plan(settings session.Config, place daemon.Place) daemon.Plan {
	settings.Confirmable = true
	plan := daemon.Plan{Place: place, Session: settings, Idle: time.Hour, IdleOnceGone: settings.Launch.Headed}
	// Chrome would ask the person again for each new connection.
	plan.IdleOnceGone = plan.IdleOnceGone || h.Settings.Switch("auto-connect")
	if h.ownsSessions {
		plan.Owner, plan.Idle = os.Getpid(), 0
	}
	if settings.Launch.Cloud != nil {
		plan.Idle = rentedIdle
	}
	if h.Settings.Has("idle-timeout") {
		plan.Idle, plan.IdleOnceGone = h.Settings.Time("idle-timeout"), false
	}
	plan.Settings = h.Settings.AtLaunch()
	plan.Settings["idle-timeout"] = plan.Idle.String()
	return plan
}

func (h *Host) sessionConfig(ctx context.Context, name string, place daemon.Place) (session.Config, error) {
	scripts, scriptsErr := h.initScripts()
	downloads, downloadsErr := h.downloadFolder()
	if err := cmp.Or(scriptsErr, downloadsErr); err != nil {
		return session.Config{}, err
	}
	headed := h.Settings.Switch("headed")
	// A short --timeout is meant for pages, and a cold browser on a busy machine needs some seconds.
	const leastLaunchTimeout = 10 * time.Second
	timeout := min(max(command.OptionsFrom(h.Settings).Navigation, leastLaunchTimeout), 2*leastLaunchTimeout)
	settings := session.Config{
		Name:      name,
		Version:   config.Version(),
		Files:     FilesOf(name),
		Downloads: downloads,
		Coverage:  h.Settings.Switch("coverage"),
		SignIn: session.SignIn{
			State: h.Settings.Text("state"), Restore: h.Settings.Switch("restore"), Vault: Vault(), Shared: h.SharesSignIn,
		},
		Launch: launch.Options{
			Headed: headed, Args: splitFlags(h.Settings.Text("args")), Profile: place.Profile, Timeout: timeout,
			KeptProfile: h.Settings.Text("profile"), Extensions: h.Settings.Paths("extension"), InitScripts: scripts,
			UserAgent: h.Settings.Text("user-agent"), IgnoreHTTPSErrors: h.Settings.Switch("ignore-https-errors"),
			TakeTab: h.Settings.Text("take-tab"), Isolated: h.Settings.Switch("isolated"),
			// A sign-in is for one origin, and another port of localhost is somebody else's server.
			BindCookies: os.Getenv("REINS_COOKIE")+os.Getenv("BROWSE_COOKIE") != "",
		},
	}
	err := h.Guard(&settings)
	if err == nil {
		err = h.chooseBackend(ctx, &settings.Launch)
	}
	return settings, err
}

// splitFlags cuts only before a dash, since a flag's own value may hold commas and spaces.
func splitFlags(text string) []string {
	marked := strings.NewReplacer(", --", "\x00--", ",--", "\x00--", " --", "\x00--", "\n--", "\x00--").Replace(text)
	return strings.FieldsFunc(marked, func(r rune) bool { return r == 0 })
}

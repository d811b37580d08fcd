package cli

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/config"
	"github.com/reins/reins/internal/daemon"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/keys"
	"github.com/reins/reins/internal/launch"
	"github.com/reins/reins/internal/live"
	"github.com/reins/reins/internal/server"
	"github.com/reins/reins/internal/session"
	"github.com/reins/reins/internal/tools"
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

// serveLive has a server take extensions, and offer their tabs to its callers and to the shell.
// The notice tells why the shell is left out.
func (a *app) serveLive(ctx context.Context, s *server.Server, hub *live.Hub) (stop func(), notice string, err error) {
	settings := session.Config{
		Name: config.LiveSession, Version: Version(), Files: filesOf(config.LiveSession), Confirmable: true,
		SignIn: session.SignIn{Vault: ownVault()}, Launch: launch.Options{Timeout: 20 * time.Second},
	}
	if err := a.guard(&settings); err != nil {
		return nil, "", err
	}
	shared := live.NewSession(hub, settings, a.catalog)
	s.Live = func(caller keys.Key) (command.Runner, string, error) {
		return shared.As(caller.Name), settings.Files, nil
	}
	s.Handle(server.ExtensionRoute, func(w http.ResponseWriter, r *http.Request, key keys.Key) {
		refusal := ""
		if groups, _ := tools.ChooseGroups(s.Catalog, key.Groups...); len(key.Groups) > 0 && !slices.Contains(groups, tools.Core) {
			refusal = "This key is not for the browser's tools. Make one without --groups."
		}
		hub.Admit(w, r, refusal)
	})
	plan := daemon.Plan{Place: daemon.PlaceOf(config.LiveSession), Session: settings, Settings: a.liveGuards()}
	unhost, err := daemon.Host(ctx, plan, a.catalog, shared.As("the shell"))
	if err != nil {
		return shared.Close, fmt.Sprintf("%s, so --live reaches this server only with --server %s", fault.From(err).Message, s.PublicURL), nil
	}
	return func() {
		shared.Close()
		unhost()
	}, "", nil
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

// ownAddresses are those at which a browser finds the server's pages.
func ownAddresses(s *server.Server) []string {
	_, port, _ := net.SplitHostPort(s.Address())
	_, public, _ := strings.Cut(s.PublicURL, "://")
	host, _, _ := strings.Cut(public, "/")
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	scheme := map[bool]string{true: "http://", false: "https://"}[s.TLS == nil]
	return []string{s.PublicURL, scheme + s.Address(), scheme + "localhost:" + port, scheme + net.JoinHostPort(strings.Trim(host, "[]"), port)}
}

type unpacked struct {
	Path string `json:"path"`
}

func (u unpacked) Text() string { return u.Path }

func (unpacked) Notice() string {
	return `open chrome://extensions, switch on "Developer mode", and choose this folder with "Load unpacked"`
}

func (a *app) addExtension(root *cobra.Command) {
	attach(root, toolsGroup, "extension unpack", &cobra.Command{
		Use: "extension unpack DIR", Short: "Write the extension that shares tabs into a folder",
		Example: examples([]string{`extension unpack ~/reins-extension`}), Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			folder, err := filepath.Abs(positional(args[0]))
			if err == nil {
				err = live.Unpack(folder)
			}
			if err != nil {
				return err
			}
			return a.printResult(unpacked{folder}, nil)
		},
	})
}

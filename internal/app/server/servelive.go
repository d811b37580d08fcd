package server

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/app/live"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/session"
	"github.com/reins/reins/internal/session/daemon"
	"github.com/reins/reins/internal/session/host"
)

// serveLive makes a server accept extensions, and offer their tabs to its callers and to the shell. If the shell
// cannot be served, the notice says why.
func (s *Server) serveLive(ctx context.Context, hub *live.Hub) (stop func(), notice string, err error) {
	settings := session.Config{
		Name: config.LiveSession, Version: config.Version(), Files: host.FilesOf(config.LiveSession), Confirmable: true,
		SignIn: session.SignIn{Vault: host.Vault()}, Launch: launch.Options{Timeout: 20 * time.Second},
	}
	if err := s.Host.Guard(&settings); err != nil {
		return nil, "", err
	}
	shared := live.NewSession(hub, settings)
	s.Live = func(caller keys.Key) (command.Runner, string, error) {
		if !caller.Grants.Has(keys.SharedTabs) {
			return nil, "", keys.NotGranted("the shared tabs", keys.SharedTabs)
		}
		return shared.As(caller.Name), settings.Files, nil
	}
	s.Handle(ExtensionRoute, func(w http.ResponseWriter, r *http.Request, key keys.Key) {
		refusal := ""
		if groups, _ := command.ChooseGroups(key.Groups...); len(key.Groups) > 0 &&
			!slices.Contains(groups, command.CoreGroup) {
			refusal = "This key is not for the browser's tools. Make one without --groups."
		} else if !key.Grants.Has(keys.SharedTabs) {
			refusal = "This key is not for shared tabs. Make one with --grant shared-tabs."
		}
		hub.Admit(w, r, refusal)
	})
	plan := daemon.Plan{Place: daemon.PlaceOf(config.LiveSession), Session: settings, Settings: s.Host.LiveGuards()}
	unhost, err := daemon.Host(ctx, plan, shared.As("the shell"))
	if err != nil {
		return shared.Close, fmt.Sprintf("%s, so --live reaches this server only with --server %s", fault.From(err).Message,
			s.PublicURL), nil
	}
	return func() {
		shared.Close()
		unhost()
	}, "", nil
}

// ownAddresses are those at which a browser finds the server's pages.
func ownAddresses(s *Server) []string {
	_, port, _ := net.SplitHostPort(s.Address())
	_, public, _ := strings.Cut(s.PublicURL, "://")
	host, _, _ := strings.Cut(public, "/")
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	scheme := "https://"
	if s.TLS == nil {
		scheme = "http://"
	}
	return []string{
		s.PublicURL, scheme + s.Address(), scheme + "localhost:" + port,
		scheme + net.JoinHostPort(strings.Trim(host, "[]"), port),
	}
}

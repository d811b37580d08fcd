package cli

import (
	"os"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/proxy"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/session"
)

// guard binds a session that is about to start. The project's guards hold beside the user's own.
func (a *app) guard(settings *session.Config) (err error) {
	guards := &settings.Guards
	guards.Vault = settings.SignIn.Vault.Folder
	for _, layer := range []string{"", config.OfProject} {
		if err := a.restrictHosts(guards, layer); err != nil {
			return err
		}
		if path, given := a.settings[layer+"policy"]; given && path == "" {
			return fault.New(fault.Usage, "--policy is empty").WithHint("name a file")
		} else if given {
			if err := guards.Load(path, a.catalog.Names(), layer == ""); err != nil {
				return err
			}
		}
		if a.settings.Switch(layer + "read-only") {
			guards.Rules = append(guards.Rules, policy.ReadOnly)
		}
	}
	if guards.Boundaries, guards.AuditLog = a.wantsBoundaries(), a.settings.Text("audit-log"); guards.AuditLog != "" {
		guards.Protected = append(guards.Protected, guards.AuditLog)
	}
	route := &settings.Launch.Route
	if *route, err = proxy.Choose(a.settings.Text("proxy"), a.settings.Text("proxy-bypass"), os.Getenv); err != nil {
		return err
	}
	route.Reachable = guards.Reachable
	return route.Conflict(settings.Launch.Args)
}

func (a *app) wantsBoundaries() bool {
	return a.settings.Switch("content-boundaries") || a.settings.Switch(config.OfProject+"content-boundaries")
}

func (a *app) restrictHosts(guards *policy.Guards, layer string) error {
	lists := map[string]policy.Hosts{}
	for _, name := range []string{layer + "allowed-domains", layer + "allowed-resources", "allowed-resources"} {
		if a.settings.Has(name) {
			var err error
			if lists[name], err = policy.ParseHosts(a.settings[name]); err != nil {
				return fault.From(err).Prefixed(name + ": ")
			}
		}
	}
	if pages := lists[layer+"allowed-domains"]; pages != nil {
		guards.Restrict(pages, append(lists["allowed-resources"], lists[config.OfProject+"allowed-resources"]...))
	} else if lists[layer+"allowed-resources"] != nil && !a.settings.Has("allowed-domains") && !a.settings.Has(config.OfProject+"allowed-domains") {
		return fault.New(fault.Usage, "--allowed-resources limits nothing by itself").WithHint("name the hosts of pages with --allowed-domains")
	}
	return nil
}

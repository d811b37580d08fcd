package host

import (
	"os"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/proxy"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/session"
)

// Guard sets the guards of a session that is about to start. The project's guards apply in addition to the user's.
func (h *Host) Guard(settings *session.Config) (err error) {
	guards := &settings.Guards
	guards.Vault = settings.SignIn.Vault.Folder
	for _, layer := range []string{"", config.OfProject} {
		if err := h.restrictHosts(guards, layer); err != nil {
			return err
		}
		if path, given := h.Settings[layer+"policy"]; given && path == "" {
			return fault.New(fault.Usage, "--policy is empty").WithHint("name a file")
		} else if given {
			if err := guards.Load(path, policyNames(), layer == ""); err != nil {
				return err
			}
		}
		if h.Settings.Switch(layer + "read-only") {
			guards.Rules = append(guards.Rules, policy.ReadOnly)
		}
	}
	if guards.Boundaries, guards.AuditLog = h.WantsBoundaries(), h.Settings.Text("audit-log"); guards.AuditLog != "" {
		guards.Protected = append(guards.Protected, guards.AuditLog)
	}
	route := &settings.Launch.Route
	if *route, err = proxy.Choose(h.Settings.Text("proxy"), h.Settings.Text("proxy-bypass"), os.Getenv); err != nil {
		return err
	}
	route.Reachable = guards.Reachable
	return route.Conflict(settings.Launch.Args)
}

// Guards reads the guards without starting a session, so that one which cannot be read fails at once.
func (h *Host) Guards() (*policy.Guards, error) {
	settings := session.Config{SignIn: session.SignIn{Vault: Vault()}}
	return &settings.Guards, h.Guard(&settings)
}

func policyNames() (names []string) {
	for _, each := range command.Remote() {
		names = append(names, each.Name)
	}
	return names
}

// WantsBoundaries reports whether text from pages is to be put between markers.
func (h *Host) WantsBoundaries() bool {
	return h.Settings.Switch("content-boundaries") || h.Settings.Switch(config.OfProject+"content-boundaries")
}

func (h *Host) restrictHosts(guards *policy.Guards, layer string) error {
	lists := map[string]policy.Hosts{}
	for _, name := range []string{layer + "allowed-domains", layer + "allowed-resources", "allowed-resources"} {
		if h.Settings.Has(name) {
			var err error
			if lists[name], err = policy.ParseHosts(h.Settings[name]); err != nil {
				return fault.From(err).Prefixed(name + ": ")
			}
		}
	}
	if pages := lists[layer+"allowed-domains"]; pages != nil {
		guards.Restrict(pages, append(lists["allowed-resources"], lists[config.OfProject+"allowed-resources"]...))
	} else if lists[layer+"allowed-resources"] != nil && !h.Settings.Has("allowed-domains") &&
		!h.Settings.Has(config.OfProject+"allowed-domains") {
		return fault.New(fault.Usage, "--allowed-resources limits nothing by itself").
			WithHint("name the hosts of pages with --allowed-domains")
	}
	return nil
}

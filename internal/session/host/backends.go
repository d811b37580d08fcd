package host

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cloud"
	"github.com/reins/reins/internal/browser/launch"
)

// backend is one way for a session to get its browser. launch.Open acts on the options that it fills in.
type backend struct {
	// setting selects the back end when it has one of values, or any value if values is empty.
	setting string
	values  []string
	// heeds lists which of browserSettings it can honour. Any other is an error.
	heeds     []string
	configure func(ctx context.Context, h *Host, options *launch.Options) error
}

// browserSettings are the launch settings that need something of the back end.
var browserSettings = []string{
	"headed", "executable-path", "channel", "args", "profile", "extension", "ignore-https-errors", "user-agent",
	"proxy", "proxy-bypass", "port", "init-script", "take-tab", "provider-timeout", "capabilities", "device", "coverage",
}

func backends() []backend {
	return []backend{
		{setting: "cdp", heeds: []string{"init-script", "take-tab"}, configure: configureCDP},
		{
			setting: "auto-connect", heeds: []string{"init-script", "take-tab", "channel", "profile"},
			configure: configureAutoConnect,
		},
		{
			setting: "webdriver", heeds: []string{"capabilities", "headed", "ignore-https-errors"},
			configure: configureWebDriver,
		},
		{
			setting: "provider", values: []string{"ios"}, heeds: []string{"capabilities", "device", "ignore-https-errors"},
			configure: configureIOS,
		},
		{
			setting: "provider", values: cloud.Names(),
			heeds: []string{"init-script", "provider-timeout", "ignore-https-errors"}, configure: configureCloud,
		},
		{
			setting: "engine", values: []string{"lightpanda", "obscura"},
			heeds: []string{"executable-path", "args", "user-agent", "init-script"}, configure: configureLight,
		},
		{
			setting: "engine", values: []string{"firefox"}, configure: configureDriver,
			heeds: []string{"capabilities", "headed", "ignore-https-errors", "executable-path", "args"},
		},
		{
			setting: "engine", values: []string{"webkit"}, configure: configureDriver,
			heeds: []string{"capabilities", "headed", "ignore-https-errors"},
		},
	}
}

func configureChrome(ctx context.Context, h *Host, options *launch.Options) (err error) {
	if options.TakeTab != "" {
		return fault.New(fault.Usage, "--take-tab needs a browser that is already running").
			WithHint("add --cdp PORT or --auto-connect")
	}
	if h.isGiven("provider-timeout") {
		return fault.New(fault.Usage, "--provider-timeout is for a cloud browser").WithHint("add --provider NAME")
	}
	if h.isGiven("device") {
		return fault.New(fault.Usage, "--device names an iOS simulator").
			WithHint("add --provider ios, or have Chrome emulate one with `set device NAME`")
	}
	if h.isGiven("capabilities") {
		return fault.New(fault.Usage, "--capabilities are for a WebDriver").WithHint("add --webdriver URL")
	}
	if options.Isolated && options.KeptProfile != "" {
		return fault.New(fault.Usage, "--isolated asks for a temporary profile, and --profile for one that is kept").
			WithHint("keep one; --profile='' cancels a variable or a config file")
	}
	if h.isGiven("port") {
		options.Port = new(h.Settings.Number("port"))
	}
	options.Unnamed = h.probesUnnamed || h.Wanted().Executable+h.Wanted().Channel == ""
	options.Executable, err = h.Installer().Choose(ctx, h.Wanted())
	return err
}

func configureCDP(_ context.Context, h *Host, options *launch.Options) error {
	options.Attach = &launch.Attach{Endpoint: h.Settings.Text("cdp")}
	if _, err := launch.ParseEndpoint(options.Attach.Endpoint); err != nil {
		return fault.From(err).Prefixed("--cdp: ")
	}
	return nil
}

func configureAutoConnect(_ context.Context, h *Host, options *launch.Options) (err error) {
	options.Attach, err = launch.FindRunning(options.KeptProfile, h.Settings.Text("channel"))
	options.KeptProfile = ""
	return err
}

func configureLight(_ context.Context, h *Host, options *launch.Options) (err error) {
	options.Light, err = launch.FindLight(h.engineProgram())
	return err
}

// engineProgram returns the engine's name, and --executable-path if that is meant for it.
func (h *Host) engineProgram() (name, explicit string) {
	name, explicit = strings.ToLower(h.Settings.Text("engine")), h.Settings.Text("executable-path")
	// A variable or a config file mostly names the machine's Chrome.
	if !slices.Contains(h.flagged, "executable-path") &&
		!strings.Contains(strings.ToLower(filepath.Base(explicit)), name) {
		explicit = ""
	}
	return name, explicit
}

// isGiven is true if a setting asks for something. An empty flag cancels a variable or a file.
func (h *Host) isGiven(name string) bool {
	value := h.Settings.Text(name)
	return value != "" && value != "false" && (name != "engine" || !strings.EqualFold(value, "chrome"))
}

// chooseBackend completes the options for the back end that the settings name. The default is to launch a Chrome.
func (h *Host) chooseBackend(ctx context.Context, options *launch.Options) error {
	chosen, err := h.namedBackend()
	if err != nil {
		return err
	}
	if chosen == nil {
		return configureChrome(ctx, h, options)
	}
	for _, name := range browserSettings {
		// A Chrome path or channel from a variable or a file is no conflict. Only a flag on this command line is.
		standing := (name == "executable-path" || name == "channel") && !slices.Contains(h.flagged, name)
		if h.isGiven(name) && !standing && !slices.Contains(chosen.heeds, name) {
			return fault.New(fault.Usage, "--%s would have no effect with --%s", name, chosen.setting).
				WithHint("leave it out; %s cancels a variable or a config file", config.Cancelling(name))
		}
	}
	if options.BindCookies {
		return fault.New(fault.Unsupported, "with --%s the cookie of REINS_COOKIE cannot be kept from the host's other ports",
			chosen.setting).
			WithHint("use `cookies set`")
	}
	return chosen.configure(ctx, h, options)
}

func (h *Host) namedBackend() (chosen *backend, err error) {
	offered := map[string][]string{}
	for _, each := range backends() {
		offered[each.setting] = append(offered[each.setting], each.values...)
		if !h.isGiven(each.setting) ||
			each.values != nil && !slices.Contains(each.values, strings.ToLower(h.Settings.Text(each.setting))) {
			continue
		}
		if chosen != nil {
			return nil, fault.New(fault.Usage, "--%s and --%s each choose the browser", chosen.setting, each.setting).
				WithHint("keep one; %s cancels a variable or a config file", config.Cancelling(chosen.setting))
		}
		chosen = &each
	}
	for setting, values := range offered {
		if value := strings.ToLower(h.Settings.Text(setting)); h.isGiven(setting) && values != nil &&
			!slices.Contains(values, value) {
			if setting == "engine" {
				values = append([]string{"chrome"}, values...)
			}
			return nil, fault.New(fault.Usage, "there is no %s %.60q", setting, value).Suggesting(value, values)
		}
	}
	return chosen, nil
}

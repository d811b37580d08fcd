package host

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/launch"
)

func configureWebDriver(_ context.Context, h *Host, options *launch.Options) error {
	_, local, err := launch.ParseWebDriver(h.Settings.Text("webdriver"))
	if err != nil {
		return err
	}
	capabilities, err := h.capabilities()
	if err != nil {
		return err
	}
	// Other browsers ignore this. A user's own options for Chrome replace it.
	if _, given := capabilities["goog:chromeOptions"]; !given {
		flags := []string{"--disable-background-networking"}
		if !options.Headed {
			flags = append(flags, "--headless")
		}
		if local && os.Geteuid() == 0 {
			flags = append(flags, "--no-sandbox")
		}
		capabilities["goog:chromeOptions"] = map[string]any{"args": flags}
	}
	if name, _ := capabilities["browserName"].(string); capabilities["moz:firefoxOptions"] == nil &&
		(name == "" && local || strings.EqualFold(name, "firefox")) {
		capabilities["moz:firefoxOptions"], _ = launch.FirefoxOptions("", options.Headed, nil) // Only a binary can be wrong.
	}
	options.WebDriver = &launch.WebDriver{Endpoint: h.Settings.Text("webdriver"), Capabilities: capabilities}
	return nil
}

func configureDriver(_ context.Context, h *Host, options *launch.Options) error {
	capabilities, err := h.capabilities()
	if err != nil {
		return err
	}
	name, explicit := h.engineProgram()
	if name == "firefox" {
		own, err := launch.FirefoxOptions(explicit, options.Headed, options.Args)
		if err != nil {
			return err
		}
		given, _ := capabilities["moz:firefoxOptions"].(map[string]any)
		maps.Copy(own, given)
		capabilities["moz:firefoxOptions"], capabilities["webSocketUrl"] = own, true
	}
	options.WebDriver = &launch.WebDriver{Capabilities: capabilities}
	options.WebDriver.Driver, err = launch.FindDriver(name, options.Headed)
	return err
}

func configureIOS(ctx context.Context, h *Host, options *launch.Options) error {
	capabilities, err := h.capabilities()
	if err != nil {
		return err
	}
	if options.IOS, err = launch.FindIOS(ctx, h.Settings.Text("device")); err != nil {
		return err
	}
	options.IOS.Capabilities = capabilities
	return nil
}

// capabilities never quotes the setting, which may hold a grid's key.
func (h *Host) capabilities() (map[string]any, error) {
	capabilities := map[string]any{}
	if text := h.Settings.Text("capabilities"); text != "" &&
		(json.Unmarshal([]byte(text), &capabilities) != nil || capabilities == nil) {
		return nil, fault.New(fault.Usage, "--capabilities is not a JSON object").
			WithHint(`write it as '{"browserName":"firefox"}'`)
	}
	for _, own := range []string{"pageLoadStrategy", "unhandledPromptBehavior"} {
		if _, given := capabilities[own]; given {
			return nil, fault.New(fault.Usage, "--capabilities cannot have %s", own).
				WithHint("reins waits for pages and answers dialogs itself")
		}
	}
	if h.Settings.Switch("ignore-https-errors") {
		capabilities["acceptInsecureCerts"] = true
	}
	return capabilities, nil
}

// HasOneBrowser reports whether the back end is likely to hold only one session.
func (h *Host) HasOneBrowser() bool {
	chosen, _ := h.namedBackend() // The start reports the error.
	return chosen != nil && (chosen.setting == "webdriver" || len(chosen.values) == 1 && chosen.values[0] == "ios")
}

// StartsChrome reports whether the settings name no other back end than a Chrome of the session's own.
func (h *Host) StartsChrome() bool {
	chosen, err := h.namedBackend()
	return chosen == nil && err == nil
}

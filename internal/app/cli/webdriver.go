package cli

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/launch"
)

func configureWebDriver(_ context.Context, a *app, options *launch.Options) error {
	_, local, err := launch.ParseWebDriver(a.settings.Text("webdriver"))
	if err != nil {
		return err
	}
	capabilities, err := a.capabilities()
	if err != nil {
		return err
	}
	// Other browsers pass this over. A user's own options for Chrome replace it.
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
	options.WebDriver = &launch.WebDriver{Endpoint: a.settings.Text("webdriver"), Capabilities: capabilities}
	return nil
}

func configureIOS(ctx context.Context, a *app, options *launch.Options) error {
	capabilities, err := a.capabilities()
	if err != nil {
		return err
	}
	if options.IOS, err = launch.FindIOS(ctx, a.settings.Text("device")); err != nil {
		return err
	}
	options.IOS.Capabilities = capabilities
	return nil
}

// takeSimulator makes the --device of `open` and `shot`, which elsewhere is one to emulate, name the simulator.
func (a *app) takeSimulator(cmd *cobra.Command) {
	flag := cmd.Flag("device")
	if flag == nil || !flag.Changed {
		return
	}
	if own, isOwn := flag.Value.(pflag.SliceValue); isOwn && strings.EqualFold(a.settings.Text("provider"), "ios") {
		names := own.GetSlice()
		a.settings["device"], flag.Changed = strings.TrimSpace(names[len(names)-1]), false
	}
}

// capabilities never quotes the setting, which may hold a grid's key.
func (a *app) capabilities() (map[string]any, error) {
	capabilities := map[string]any{}
	if text := a.settings.Text("capabilities"); text != "" && (json.Unmarshal([]byte(text), &capabilities) != nil || capabilities == nil) {
		return nil, fault.New(fault.Usage, "--capabilities is not a JSON object").WithHint(`write it as '{"browserName":"firefox"}'`)
	}
	for _, own := range []string{"pageLoadStrategy", "unhandledPromptBehavior"} {
		if _, given := capabilities[own]; given {
			return nil, fault.New(fault.Usage, "--capabilities cannot have %s", own).WithHint("reins waits for pages and answers dialogs itself")
		}
	}
	if a.settings.Switch("ignore-https-errors") {
		capabilities["acceptInsecureCerts"] = true
	}
	return capabilities, nil
}

// hasOneBrowser tells a back end that is likely to hold only one session.
func (a *app) hasOneBrowser() bool {
	chosen, _ := a.namedBackend() // The start reports the error.
	return chosen != nil && (chosen.setting == "webdriver" || len(chosen.values) == 1 && chosen.values[0] == "ios")
}

func (a *app) deviceListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "device list", Short: "List the iOS simulators that --provider ios can use", Example: examples([]string{`device list`}), Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			simctl, err := launch.FindSimctl()
			if err != nil {
				return err
			}
			simulators, err := simctl.List(cmd.Context())
			if err != nil {
				return err
			}
			return a.printResult(simulators, nil)
		},
	}
}

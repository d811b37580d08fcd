package launch

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// bootTimeout allows for a simulator's first start.
const bootTimeout = 5 * time.Minute

// IOS is Mobile Safari in a simulator.
type IOS struct {
	Simctl Simctl    `json:"simctl"`
	Driver string    `json:"driver"`
	Device Simulator `json:"device"`
	// Capabilities are those beside the ones that choose the simulator.
	Capabilities map[string]any `json:"capabilities"`
}

// FindIOS finds Xcode's programs, and the simulator with a name or UDID.
func FindIOS(ctx context.Context, device string) (found *IOS, err error) {
	found = &IOS{}
	if found.Simctl, err = FindSimctl(); err != nil {
		return nil, err
	}
	if found.Driver, err = findAppleTool("safaridriver"); err != nil {
		return nil, err
	}
	simulators, err := found.Simctl.List(ctx)
	if err == nil {
		found.Device, err = simulators.choose(device)
	}
	return found, err
}

func (i *IOS) open(ctx context.Context, options Options, setup engine.Setup) (engine.Browser, error) {
	if err := options.RequireUnsealed("--provider ios"); err != nil {
		return nil, err
	}
	shutDown, err := i.Simctl.boot(ctx, i.Device)
	if err != nil {
		return nil, err
	}
	address, stop, err := i.startDriver(ctx, options.Timeout)
	if err != nil {
		shutDown()
		return nil, err
	}
	driver := WebDriver{Endpoint: address, Capabilities: map[string]any{
		"browserName": "Safari", "platformName": "iOS", "safari:useSimulator": true, "safari:deviceUDID": i.Device.UDID,
	}}
	maps.Copy(driver.Capabilities, i.Capabilities)
	about := BrowserInfo{Backend: fmt.Sprintf("the simulator %q (%s)", i.Device.Name, i.Device.System)}
	browser, err := driver.drive(ctx, about, options, setup, func() { stop(); shutDown() })
	if fault.Is(err, fault.Launch) {
		err = fault.From(err).WithHint("run `sudo safaridriver --enable` once; a simulator holds one session at a time")
	}
	return browser, err
}

func (i *IOS) startDriver(ctx context.Context, timeout time.Duration) (address string, stop func(), err error) {
	driver := server{
		name: "safaridriver", executable: i.Driver, arguments: func(port string) []string { return []string{"-p", port} },
	}
	running, err := driver.start(ctx, timeout)
	if err != nil {
		return "", nil, fault.From(err).WithHint("run `sudo safaridriver --enable` once")
	}
	return running.address, running.stop, nil
}

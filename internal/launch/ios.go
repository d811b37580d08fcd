package launch

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/engine"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/files"
	"github.com/reins/reins/internal/vault"
)

// bootPatience allows for a simulator's first start.
const bootPatience = 5 * time.Minute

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
	for name, value := range i.Capabilities {
		driver.Capabilities[name] = value
	}
	about := Whereabouts{Backend: fmt.Sprintf("the simulator %q (%s)", i.Device.Name, i.Device.System)}
	browser, err := driver.drive(ctx, about, options, setup, func() { stop(); shutDown() })
	if fault.Is(err, fault.Launch) {
		err = fault.From(err).WithHint("run `sudo safaridriver --enable` once; a simulator holds one session at a time")
	}
	return browser, err
}

func (i *IOS) startDriver(ctx context.Context, patience time.Duration) (address string, stop func(), err error) {
	// safaridriver cannot say which port it took, so it is given one that was just free.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fault.New(fault.Launch, "there is no free port for safaridriver: %s", err)
	}
	address = listener.Addr().String()
	_ = listener.Close()
	_, port, _ := net.SplitHostPort(address)
	said := &tail{}
	driver := exec.Command(i.Driver, "-p", port)
	driver.Env, driver.Stdout, driver.Stderr, driver.WaitDelay = vault.WithoutKey(os.Environ()), said, said, time.Second
	if err := driver.Start(); err != nil {
		return "", nil, fault.New(fault.Launch, "cannot run %s: %s", i.Driver, files.Cause(err))
	}
	exited := make(chan struct{})
	go func() {
		_ = driver.Wait()
		close(exited)
	}()
	stop = func() {
		_ = driver.Process.Kill()
		<-exited
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		if connection, err := net.DialTimeout("tcp", address, time.Second); err == nil {
			return address, stop, connection.Close()
		}
		select {
		case <-time.After(20 * time.Millisecond):
			continue
		case <-exited:
		case <-ctx.Done():
		}
		stop()
		return "", nil, fault.New(fault.Launch, "safaridriver did not start: %s", lastWords(said.String())).WithHint("run `sudo safaridriver --enable` once")
	}
}

func lastWords(output string) string {
	const longest = 400
	output = strings.TrimSpace(output)
	return strconv.Quote(output[max(len(output)-longest, 0):])
}

package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
)

// Simctl is the path of xcrun, through which simctl is run.
type Simctl string

// Simulator is a simulated iPhone or iPad.
type Simulator struct {
	Name string `json:"name"`
	// System is as in "iOS 18.2".
	System string `json:"system"`
	UDID   string `json:"udid"`
	Booted bool   `json:"booted"`
}

// Simulators has the newest system first.
type Simulators struct {
	Devices []Simulator `json:"devices"`
}

// Text has a line for each.
func (s Simulators) Text() string {
	var lines []string
	for _, each := range s.Devices {
		booted := ""
		if each.Booted {
			booted = " booted"
		}
		lines = append(lines, fmt.Sprintf("%q %s %s%s", each.Name, each.System, each.UDID, booted))
	}
	return cmp.Or(strings.Join(lines, "\n"), "no iOS simulator is installed")
}

func findAppleTool(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fault.New(fault.Launch, "the iOS Simulator needs %s, which is not on the PATH", name).
			WithHint("it comes with Xcode on macOS; elsewhere, `set device \"iPhone 16\"` has Chrome emulate one")
	}
	return filepath.Abs(path)
}

// FindSimctl looks on the PATH.
func FindSimctl() (Simctl, error) {
	path, err := findAppleTool("xcrun")
	return Simctl(path), err
}

func (s Simctl) run(ctx context.Context, timeout time.Duration, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	said := newTail()
	command := exec.CommandContext(ctx, string(s), append([]string{"simctl"}, args...)...)
	command.Stderr, command.WaitDelay = said, time.Second
	output, err := command.Output()
	if err != nil {
		return nil, fault.New(fault.Launch, "`xcrun simctl %s` failed: %s", args[0],
			lastOutput(cmp.Or(said.String(), cmp.Or(ctx.Err(), err).Error()))).
			WithHint("install Xcode and an iOS runtime, and select it with `xcode-select`")
	}
	return output, nil
}

// List gives the iOS simulators that can be used.
func (s Simctl) List(ctx context.Context) (Simulators, error) {
	found := Simulators{Devices: []Simulator{}}
	output, err := s.run(ctx, time.Minute, "list", "devices", "-j")
	if err != nil {
		return found, err
	}
	var listed struct {
		Devices map[string][]struct {
			Name      string `json:"name"`
			UDID      string `json:"udid"`
			State     string `json:"state"`
			Available bool   `json:"isAvailable"`
		} `json:"devices"`
	}
	if err := json.Unmarshal(output, &listed); err != nil {
		return found, fault.New(fault.Launch, "`xcrun simctl list` did not print a list of devices: %s", err).
			WithHint("run `xcrun simctl list devices -j` to see why")
	}
	for runtime, devices := range listed.Devices {
		version, isIOS := strings.CutPrefix(runtime, "com.apple.CoreSimulator.SimRuntime.iOS-")
		for _, each := range devices {
			if isIOS && each.Available {
				found.Devices = append(found.Devices,
					Simulator{each.Name, "iOS " + strings.ReplaceAll(version, "-", "."), each.UDID, each.State == "Booted"})
			}
		}
	}
	slices.SortStableFunc(found.Devices, func(a, b Simulator) int { return slices.Compare(b.version(), a.version()) })
	return found, nil
}

func (s Simulator) version() (numbers []int) {
	for part := range strings.SplitSeq(strings.TrimPrefix(s.System, "iOS "), ".") {
		number, _ := strconv.Atoi(part) // Anything else sorts last.
		numbers = append(numbers, number)
	}
	return numbers
}

// choose prefers one that is booted, then the newest system. Without a name, any iPhone will do.
func (s Simulators) choose(wanted string) (Simulator, error) {
	var names []string
	var matches []Simulator
	for _, each := range s.Devices {
		if names = append(names, each.Name); strings.EqualFold(each.Name, wanted) || strings.EqualFold(each.UDID, wanted) ||
			wanted == "" && strings.HasPrefix(each.Name, "iPhone") {
			matches = append(matches, each)
		}
	}
	switch {
	case len(matches) > 0:
		return matches[max(slices.IndexFunc(matches, func(each Simulator) bool { return each.Booted }), 0)], nil
	case wanted == "" || len(names) == 0:
		return Simulator{}, fault.New(fault.Launch, "no iPhone simulator is installed").
			WithHint("add one in Xcode; `reins device list` shows what there is")
	default:
		return Simulator{}, fault.New(fault.Usage, "there is no simulator %.80q", wanted).
			WithHint("`reins device list` shows them")
	}
}

// boot waits until the simulator is ready. ShutDown leaves one running that reins did not start.
func (s Simctl) boot(ctx context.Context, device Simulator) (shutDown func(), err error) {
	now, err := s.List(ctx)
	if err != nil {
		return nil, err
	}
	wasBooted := slices.ContainsFunc(now.Devices,
		func(each Simulator) bool { return each.UDID == device.UDID && each.Booted })
	shutDown = func() {
		if !wasBooted {
			_, _ = s.run(context.WithoutCancel(ctx), 20*time.Second, "shutdown", device.UDID) // One that stays on does no harm.
		}
	}
	if _, err := s.run(ctx, bootTimeout, "bootstatus", device.UDID, "-b"); err != nil {
		shutDown()
		return nil, err
	}
	return shutDown, nil
}

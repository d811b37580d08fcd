package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

type throttleArgs struct {
	Preset   string           `json:"preset" arg:"optional" choices:"3g,slow-4g,4g,off,slow-3g,fast-3g,fast-4g,default" help:"a connection"`
	Latency  command.Duration `json:"latency" help:"the least time until an answer begins"`
	Download *float64         `json:"download" help:"kilobits a second from servers"`
	Upload   *float64         `json:"upload" help:"kilobits a second to servers"`
	CPU      *float64         `json:"cpu" help:"how many times slower the page's scripts run, up to 20"`
}

func (a throttleArgs) throttle() (throttle engine.Throttle) {
	// These are the presets of Chrome DevTools, under their present and their former names.
	switch a.Preset {
	case "3g", "slow-3g":
		throttle = engine.Throttle{Latency: 2 * time.Second, Download: 400, Upload: 400}
	case "slow-4g", "fast-3g":
		throttle = engine.Throttle{Latency: 563 * time.Millisecond, Download: 1440, Upload: 675}
	case "4g", "fast-4g":
		throttle = engine.Throttle{Latency: 165 * time.Millisecond, Download: 8100, Upload: 1350}
	}
	if a.Latency != "" {
		throttle.Latency, _ = config.ParseDuration(string(a.Latency)) // Its type has checked it.
	}
	for field, given := range map[*float64]*float64{&throttle.Download: a.Download, &throttle.Upload: a.Upload,
		&throttle.CPU: a.CPU} {
		if given != nil {
			*field = *given
		}
	}
	return throttle
}

func (a throttleArgs) Validate() error {
	const fastest, slowestCPU = 10_000_000, 20
	outside := func(given *float64, most float64) bool { return given != nil && (*given < 1 || *given > most) }
	switch {
	case a == throttleArgs{}:
		return fault.New(fault.Usage, "give a PRESET, or --latency, --download, --upload or --cpu")
	case outside(a.Download, fastest) || outside(a.Upload, fastest):
		return fault.New(fault.Usage, "--download and --upload must be from 1 to %d kilobits a second", fastest).
			WithHint("for no connection at all use `set offline`")
	case outside(a.CPU, slowestCPU):
		return fault.New(fault.Usage, "--cpu must be from 1 to %d", slowestCPU)
	case a.throttle().Latency > longestDelay:
		return fault.New(fault.Usage, "--latency may be at most 10m")
	}
	return nil
}

func describeThrottle(throttle engine.Throttle) (words string) {
	add := func(format string, value float64) {
		if value > 0 {
			words += fmt.Sprintf(format, value)
		}
	}
	add(" latency=%.0fms", float64(throttle.Latency.Milliseconds()))
	add(" download=%.0fkbit/s", throttle.Download)
	add(" upload=%.0fkbit/s", throttle.Upload)
	if add(" cpu=%gx", throttle.CPU); words == "" {
		return " off"
	}
	return words
}

var _ = command.Define(command.Spec{
	Name:    "set throttle",
	Family:  command.Emulation,
	Summary: "Slow the network or the processor",
	Effect:  command.Navigate,
	Details: "Flags change a preset. What is not named goes back to full speed.",
	Examples: []string{
		`set throttle slow-4g`, `set throttle 4g --cpu 4`, `set throttle --latency 300ms --download 1000`, `set throttle off`,
	},
}, func(ctx context.Context, env command.Env, args throttleArgs) (page.Acted, error) {
	throttle := args.throttle()
	return env.Page.Emulate(ctx, "set throttle"+describeThrottle(throttle),
		func(e *engine.Emulation) { e.Throttle = throttle })
})

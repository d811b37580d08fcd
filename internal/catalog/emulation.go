package catalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/engine"
	"github.com/reins/reins/internal/page"
)

func emulation() command.Family {
	return command.Family{Title: "Emulate", Commands: []*command.Command{setViewport}}
}

type viewportArgs struct {
	Size   string `json:"size" arg:"required" help:"default, phone, desktop, a size such as 1280x720, or the width alone"`
	Height string `json:"height" arg:"optional" help:"the height, after a width"`
	Scale  string `json:"scale" arg:"optional" help:"device pixels for each CSS pixel"`
}

func (a viewportArgs) viewport() page.Viewport {
	size, rest := a.Size, strings.Fields(a.Height+" "+a.Scale)
	if len(rest) > 0 && strings.Trim(size, "0123456789") == "" {
		size, rest = size+"x"+rest[0], rest[1:]
	}
	return page.Viewport(strings.Join(append([]string{size}, rest...), "@"))
}

func (a viewportArgs) Validate() error { return a.viewport().Validate() }

var setViewport = command.Define(command.Spec{
	Name:     "set viewport",
	Summary:  "Set the size of the page",
	Details:  "`default` is 1280x900 and `desktop` is 1920x1080. `phone` is 390x844 at 2x, with touch and an iPhone's user agent.",
	Effect:   command.Navigate,
	Examples: []string{`set viewport 1280 720`, `set viewport 1280x720 2`, `set viewport phone`},
}, func(ctx context.Context, env command.Env, args viewportArgs) (page.Acted, error) {
	return emulateDevice(ctx, env, args.viewport())
})

func emulateDevice(ctx context.Context, env command.Env, viewport page.Viewport) (page.Acted, error) {
	device, _ := viewport.Device() // Validate has checked it.
	done := fmt.Sprintf("set viewport %dx%d", device.Width, device.Height)
	if device.Scale != 1 {
		done += fmt.Sprintf(" scale=%g", device.Scale)
	}
	if device.Mobile {
		done += " mobile"
	}
	return env.Page.Emulate(ctx, done, func(e *engine.Emulation) { e.Device = device })
}

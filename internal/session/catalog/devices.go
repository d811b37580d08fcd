package catalog

import (
	"cmp"
	"context"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

type mouseMoveArgs struct {
	X     float64 `json:"x" arg:"required" help:"pixels from the left of the viewport"`
	Y     float64 `json:"y" arg:"required" help:"pixels from its top"`
	Steps int     `json:"steps" help:"how many moves to make on the way"`
}

func (a mouseMoveArgs) Validate() error {
	const mostSteps = 500
	if a.Steps < 0 || a.Steps > mostSteps {
		return fault.New(fault.Usage, "--steps must be from 1 to %d", mostSteps)
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name: "mouse move", Family: command.Devices,
	Record:  command.AsGiven,
	Summary: "Move the pointer to a point", Effect: command.Input, Examples: []string{`mouse move 320 200 --steps 5`},
}, func(ctx context.Context, env command.Env, args mouseMoveArgs) (page.Acted, error) {
	return env.Page.MouseMove(ctx, engine.Point{X: args.X, Y: args.Y}, args.Steps)
})

type buttonArgs struct {
	Button string `json:"button" arg:"optional" choices:"left,right,middle" help:"the mouse button"`
}

func mouseButton(name, summary string, what engine.PointerAction) *command.Command {
	return command.Define(
		command.Spec{
			Name:     name,
			Family:   command.Devices,
			Record:   command.AsGiven,
			Summary:  summary,
			Effect:   command.Input,
			Examples: []string{name, name + " right"},
		},
		func(ctx context.Context, env command.Env, args buttonArgs) (page.Acted, error) {
			return env.Page.MouseButton(ctx, what, cmp.Or(args.Button, "left"))
		},
	)
}

type mouseClickArgs struct {
	X      float64 `json:"x" arg:"required" help:"pixels from the left of the viewport"`
	Y      float64 `json:"y" arg:"required" help:"pixels from its top"`
	Button string  `json:"button" choices:"left,right,middle" help:"the mouse button"`
}

var _ = command.Define(command.Spec{
	Name: "mouse click", Family: command.Devices,
	Record:  command.AsGiven,
	Summary: "Click at a point, whatever is there", Effect: command.Input, Examples: []string{`mouse click 320 200`},
}, func(ctx context.Context, env command.Env, args mouseClickArgs) (page.Acted, error) {
	return env.Page.MouseClick(ctx, engine.Point{X: args.X, Y: args.Y}, cmp.Or(args.Button, "left"))
})

type wheelArgs struct {
	DY float64 `json:"dy" arg:"required" help:"pixels down; negative is up"`
	DX float64 `json:"dx" arg:"optional" help:"pixels to the right"`
}

var _ = command.Define(command.Spec{
	Name:     "mouse wheel",
	Family:   command.Devices,
	Record:   command.AsGiven,
	Summary:  "Turn the wheel where the pointer is",
	Effect:   command.Input,
	Examples: []string{`mouse wheel 400`, `mouse wheel -120`},
}, func(ctx context.Context, env command.Env, args wheelArgs) (page.Acted, error) {
	return env.Page.MouseWheel(ctx, engine.Point{X: args.DX, Y: args.DY})
})

type textArgs struct {
	Text string `json:"text" arg:"required" stdin:"true" help:"the text"`
}

var _ = command.Define(command.Spec{
	Name: "keyboard type", Family: command.Devices,
	Record:  &command.Recording{Types: "text"},
	Summary: "Type wherever the focus is", Effect: command.Input, Examples: []string{`keyboard type hello`},
}, func(ctx context.Context, env command.Env, args textArgs) (page.Acted, error) {
	return env.Page.KeyboardType(ctx, args.Text)
})

var _ = command.Define(command.Spec{
	Name:     "keyboard inserttext",
	Family:   command.Devices,
	Record:   &command.Recording{Types: "text"},
	Summary:  "Insert text at the focus, without key events",
	Effect:   command.Input,
	Examples: []string{`keyboard inserttext hello`},
}, func(ctx context.Context, env command.Env, args textArgs) (page.Acted, error) {
	return env.Page.KeyboardInsert(ctx, args.Text)
})

type keyArgs struct {
	Key string `json:"key" arg:"required" help:"one key; a held modifier applies to later keys and clicks"`
}

func keyboardHold(name, summary string, down bool) *command.Command {
	return command.Define(
		command.Spec{
			Name:     name,
			Family:   command.Devices,
			Record:   &command.Recording{Types: "key"},
			Summary:  summary,
			Effect:   command.Input,
			Examples: []string{name + " Shift"},
		},
		func(ctx context.Context, env command.Env, args keyArgs) (page.Acted, error) {
			return env.Page.KeyboardHold(ctx, args.Key, down)
		},
	)
}

var _ = []*command.Command{
	mouseButton("mouse down", "Press a button where the pointer is", engine.Press),
	mouseButton("mouse up", "Release a button where the pointer is", engine.Release),
	keyboardHold("keyboard down", "Hold a key", true),
	keyboardHold("keyboard up", "Release a key", false),
}

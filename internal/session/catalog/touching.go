package catalog

import (
	"context"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

var _ = command.Define(command.Spec{
	Name: "tap", Family: command.Pointing,
	Summary: "Touch an element with a finger and print what changed", Effect: command.Input, Examples: []string{`tap @e3`},
	Details: "It needs a touch screen: `set device phone` in Chrome, or --provider ios.",
}, func(ctx context.Context, env command.Env, args targetArgs) (page.Acted, error) {
	return env.Page.Tap(ctx, args.Target)
})

type swipeArgs struct {
	Direction string         `json:"direction" arg:"required" choices:"up,down,left,right" help:"the way that the finger moves"`
	Pixels    int            `json:"pixels" arg:"optional" help:"how far; by default half the screen"`
	Target    locator.Target `json:"target" help:"the element to begin on"`
}

func (a swipeArgs) Validate() error {
	if a.Pixels < 0 {
		return fault.New(fault.Usage, "a swipe's distance cannot be negative").WithHint("name the opposite direction")
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name:    "swipe",
	Family:  command.Pointing,
	Summary: "Move a finger over the screen and print what changed",
	Effect:  command.Input,
	Details: "It needs a touch screen, as `tap` does. `swipe up` shows what is further down. The finger stops at the " +
		"screen's edge.",
	Examples: []string{`swipe up`, `swipe left 200 --target @e7`},
}, func(ctx context.Context, env command.Env, args swipeArgs) (page.Acted, error) {
	return env.Page.Swipe(ctx, page.Scroll{Direction: args.Direction, Pixels: args.Pixels, Target: args.Target})
})

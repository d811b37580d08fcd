package catalog

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/device"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/signin"
)

// signInArgs are for the commands that open an address.
type signInArgs struct {
	Cookies signin.CookieLine  `json:"cookie" env:"REINS_COOKIE,BROWSE_COOKIE" help:"cookies for the first origin opened"`
	Headers signin.HeaderLines `json:"header" env:"REINS_HEADER,BROWSE_HEADER" help:"headers for that origin, a line each"`
	Origins signin.Origins     `json:"origins" env:"REINS_ORIGINS" help:"other origins that get both"`
}

type openArgs struct {
	URL command.URL `json:"url" arg:"required" help:"an address, a host such as localhost:3000, or a local file"`

	Phone    bool            `json:"phone" rare:"true" help:"390x844 at 2x, with touch and an iPhone's user agent"`
	Desktop  bool            `json:"desktop" rare:"true" help:"1920x1080"`
	Viewport device.Viewport `json:"viewport" help:"a size such as 1280x720, or default, phone or desktop"`
	Device   device.Viewport `json:"device" help:"a device to emulate, such as iPhone 16"`
	Dark     bool            `json:"dark" help:"prefer the dark colour scheme"`

	signInArgs
}

func (a openArgs) viewports() []device.Viewport {
	given := []device.Viewport{a.Viewport, a.Device}
	if a.Phone {
		given = append(given, device.PhoneViewport)
	}
	if a.Desktop {
		given = append(given, device.DesktopViewport)
	}
	return slices.DeleteFunc(given, func(each device.Viewport) bool { return each == "" })
}

func (a openArgs) Validate() error {
	if len(a.viewports()) > 1 {
		return fault.New(fault.Usage, "only one of --phone, --desktop, --viewport and --device can be given")
	}
	return nil
}

func (a openArgs) emulate(emulation *engine.Emulation) {
	for _, viewport := range a.viewports() {
		emulation.Device, _ = viewport.Device() // Decode has checked it.
	}
	if a.Dark {
		emulation.Media.ColorScheme = "dark"
	}
}

var _ = command.Define(command.Spec{
	Name:    "open",
	Family:  command.Navigation,
	Traits:  command.Core | command.Common | command.TestTool | command.Revives,
	Record:  command.AsGiven,
	Aliases: []string{"goto", "navigate"},
	Summary: "Go to a page and print its snapshot",
	Details: "An error status is reported on a ! line; an address that cannot be reached fails. It also recovers from " +
		"a crashed or stuck page. " +
		"A size or --dark stays for the session. The variables REINS_COOKIE and REINS_HEADER sign in to the first origin " +
		"that they are used for.",
	Effect: command.Navigate,
	Examples: []string{
		`open localhost:3000/login`, `open https://example.com --headed`, `open localhost:3000 --phone --dark`,
	},
}, func(ctx context.Context, env command.Env, args openArgs) (page.Acted, error) {
	if len(args.viewports()) > 0 || args.Dark {
		if err := env.Page.Prepare(ctx, args.emulate); err != nil {
			return page.Acted{}, err
		}
	}
	withheld, err := env.Session.SignIns().Give(ctx, env.Page, string(args.URL), signin.Values(args.signInArgs))
	if err != nil {
		return page.Acted{}, err
	}
	opened, err := env.Page.Open(ctx, string(args.URL))
	opened.ProblemLines = append(opened.ProblemLines, withheld...)
	return opened, err
})

var _ = command.Define(command.Spec{
	Name: "back", Family: command.Navigation, Traits: command.Core | command.TestTool,
	Record:  command.AsGiven,
	Summary: "Go to the previous page", Effect: command.Navigate, Examples: []string{`back`},
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (page.Acted, error) {
	return env.Page.Traverse(ctx, -1)
})

var _ = command.Define(command.Spec{
	Name: "forward", Family: command.Navigation, Traits: command.TestTool,
	Record:  command.AsGiven,
	Summary: "Go to the next page", Effect: command.Navigate, Examples: []string{`forward`},
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (page.Acted, error) {
	return env.Page.Traverse(ctx, 1)
})

var _ = command.Define(command.Spec{
	Name: "reload", Family: command.Navigation, Traits: command.TestTool,
	Record:  command.AsGiven,
	Summary: "Load the page again", Effect: command.Navigate, Examples: []string{`reload`},
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (page.Acted, error) {
	return env.Page.Reload(ctx)
})

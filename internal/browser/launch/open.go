package launch

import (
	"context"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// Open gives a session its browser. It is the one place that chooses among the back ends.
func Open(ctx context.Context, options Options, setup engine.Setup) (engine.Browser, error) {
	switch {
	case options.Lend != nil:
		return options.Lend(ctx, options, setup)
	case options.Attach != nil:
		return options.Attach.open(ctx, options, setup)
	case options.WebDriver != nil:
		return options.WebDriver.open(ctx, options, setup)
	case options.IOS != nil:
		return options.IOS.open(ctx, options, setup)
	case options.Cloud != nil:
		return rent(ctx, options, setup)
	case options.Light != nil:
		return options.Light.open(ctx, options, setup)
	default:
		return Start(ctx, options, setup)
	}
}

// BrowserInfo is what `status` says of a browser. It never holds a key or a signed address.
type BrowserInfo struct {
	// Backend is empty for a Chrome that reins started.
	Backend string
	// Executable is the Chrome that reins started.
	Executable string
	PID        int
	Headed     bool
	// Debugging is the address at which other tools can attach.
	Debugging string
	// LiveView is where a person can watch a remote browser.
	LiveView string
}

// Located is a browser that can say where it runs.
type Located interface{ BrowserInfo() BrowserInfo }

// Rented is a browser that costs money until it is given back.
type Rented interface{ Unreleased() error }

// RequireUnsealed refuses --allowed-domains before a back end that cannot enforce it is started, or paid for.
func (o Options) RequireUnsealed(backend string) error {
	if o.Route.Reachable == nil {
		return nil
	}
	return fault.New(fault.Unsupported,
		"--allowed-domains cannot be enforced with %s, since reins cannot stop that browser's WebSockets", backend).
		WithHint("let reins start a Chrome of its own")
}

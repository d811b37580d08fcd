package page

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

const (
	mostRoutes     = 100
	mostRouteBytes = 32 << 20
)

func (p *Page) routesWithout(pattern string) []engine.Route {
	return slices.DeleteFunc(slices.Clone(p.browser.emulation.Routes),
		func(each engine.Route) bool { return each.Pattern == pattern })
}

func (p *Page) setRoutes(ctx context.Context, routes []engine.Route) error {
	return p.emulate(ctx, func(e *engine.Emulation) { e.Routes = routes })
}

// AddRoute adds a route for all tabs and workers, in place of one with the same pattern.
func (p *Page) AddRoute(ctx context.Context, route engine.Route) error {
	routes, bytes := append(p.routesWithout(route.Pattern), route), 0
	for _, each := range routes {
		bytes += len(each.Body)
	}
	if len(routes) > mostRoutes || bytes > mostRouteBytes {
		return fault.New(fault.TooLarge, "a session may have %d routes, with %d MiB of bodies", mostRoutes,
			mostRouteBytes>>20).
			WithHint("remove some with `network unroute`")
	}
	return p.setRoutes(ctx, routes)
}

// RemoveRoutes removes the route with a pattern, or all for "", and tells how many that were.
func (p *Page) RemoveRoutes(ctx context.Context, pattern string) (int, error) {
	all := p.browser.emulation.Routes
	if pattern == "" {
		return len(all), p.setRoutes(ctx, nil)
	}
	if kept := p.routesWithout(pattern); len(kept) < len(all) {
		return 1, p.setRoutes(ctx, kept)
	}
	hint := "the session has no routes"
	if len(all) > 0 {
		patterns := make([]string, len(all))
		for i, each := range all {
			patterns[i] = each.Pattern
		}
		hint = "the routes are " + display.Shorten(display.QuoteAll(patterns, ", "), 1000)
	}
	return 0, fault.New(fault.NotFound, "there is no route %s", display.QuoteBriefly(pattern)).WithHint("%s", hint)
}

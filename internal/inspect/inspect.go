// Package inspect examines a page without acting on it: audits, the layout check, timings, reading and screenshots.
// It works over the driver's exported core, and the driver knows nothing of it.
package inspect

import "github.com/reins/reins/internal/page"

// Inspector examines the current tab.
type Inspector struct{ *page.Page }

// On returns the inspector of a page.
func On(current *page.Page) *Inspector { return &Inspector{current} }

package webdriver

import "github.com/reins/reins/internal/browser/engine"

// Limit reports the abilities that WebDriver lacks.
func (b *Browser) Limit(of engine.Need) engine.Limit {
	if of == engine.Downloads && b.savesDownloads {
		return engine.Limit{}
	}
	return map[engine.Need]engine.Limit{
		engine.Requests:  {Total: true, Reason: "over WebDriver a page's requests cannot be seen"},
		engine.Downloads: {Total: true, Reason: "over WebDriver downloads can be neither seen nor stopped"},
		engine.NativeDrags: {Total: true, Reason: "over WebDriver only what a page's script drags can be dragged, not a " +
			"draggable element, link or image"},
		engine.Problems: {Reason: "over WebDriver, errors and failed requests may be missed while a page loads or is " +
			"left, and those of workers always"},
		engine.AllCookies: {Reason: "over WebDriver, only the cookies that the open pages are sent can be seen"},
	}[of]
}

package engine

// Ability is something that a command relies on and that no call would show to be missing, since it comes as events or
// is only part of an answer.
type Ability string

// The abilities.
const (
	// Requests is seeing every request with its answer.
	Requests Ability = "requests"
	// Trouble is seeing every console message, uncaught error and failed request.
	Trouble Ability = "trouble"
	// Downloads is seeing, keeping and stopping downloads.
	Downloads Ability = "downloads"
	// AllCookies is seeing the cookies of sites that no tab is on.
	AllCookies Ability = "all cookies"
	// Layout is knowing where things are on the page, and so being able to draw it.
	Layout Ability = "layout"
	// RealInput is input that pages cannot tell from a person's.
	RealInput Ability = "real input"
	// NativeDrags is dragging what the browser itself drags, not a script.
	NativeDrags Ability = "native drags"
	// Timings is measuring paints and shifts.
	Timings Ability = "timings"
)

// Limit is how far a browser falls short of an ability. The zero value is not at all.
type Limit struct {
	// Reason is a sentence for the caller.
	Reason string
	// Total is true if nothing of the ability is left.
	Total bool
}

// Limited is a browser that lacks some abilities.
type Limited interface {
	Limit(of Ability) Limit
}

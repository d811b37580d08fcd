package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Emulation is what pages are told of their surroundings. The zero value of a field is the browser's own.
type Emulation struct {
	Device Device
	Media  Media
	// Location also grants every page the permission to ask for it.
	Location         *Location
	Locale, Timezone string
	Offline          bool
	// Headers holds extra request headers for each origin. Those under AnyOrigin go everywhere.
	Headers map[string]map[string]string
	Login   *Login
	// Routes are tried from the last to the first.
	Routes   []Route
	Throttle Throttle
	Clock    Clock
	// SavesFiles has a tab download what is not a web page, such as a PDF or an image, where it would show it.
	SavesFiles bool
}

// Route holds up, fails or answers the requests whose address matches.
type Route struct {
	Pattern string
	Matches func(url string) bool
	Delay   time.Duration
	Abort   bool
	// Status is 0 if the request goes on to its server.
	Status            int
	Body, ContentType string
}

// Clock is the date that pages are told.
type Clock struct {
	// Milliseconds is how far it is ahead of the real one. If it Stands still, it is the moment itself.
	Milliseconds int64
	Stands       bool
}

// Script tells the hook of a document.
func (c Clock) Script() string {
	return fmt.Sprintf("performance.dispatchEvent(new CustomEvent('reins:clock', {detail: [%d, %t]}))",
		c.Milliseconds, c.Stands)
}

// Throttle slows the network and the processor. A field that is 0 slows nothing.
type Throttle struct {
	Latency time.Duration
	// Download and Upload are in kilobits a second.
	Download, Upload float64
	// CPU is how many times slower scripts run.
	CPU float64
}

// AnyOrigin stands in for an origin where a setting is not confined to one.
const AnyOrigin = ""

// Device is a screen and the browser on it. Sizes are in CSS pixels.
type Device struct {
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"scale"`
	// Mobile has a touch screen, cannot hover, and obeys the viewport meta tag.
	Mobile    bool   `json:"mobile"`
	UserAgent string `json:"user_agent,omitempty"`
	// Platform is what navigator.platform says.
	Platform string `json:"-"`
}

// DefaultDevice is the screen of a headless browser that was given none.
var DefaultDevice = Device{Width: 1280, Height: 900, Scale: 1}

// Media holds the values that CSS media queries see.
type Media struct {
	// Type is print or screen.
	Type                                               string
	ColorScheme, ReducedMotion, ForcedColors, Contrast string
}

// Location is a place on Earth, in degrees.
type Location struct{ Latitude, Longitude float64 }

// Login answers HTTP authentication challenges from one origin, or from AnyOrigin.
type Login struct{ User, Password, Origin string }

// Emulator is a browser whose pages can be told that they are elsewhere.
type Emulator interface {
	// Emulate applies to the tabs, frames and workers that exist, and to all later ones.
	Emulate(ctx context.Context, emulation Emulation) error
}

// CookieHeader is the one header of an origin that adds to what the browser sends, and does not replace it.
const CookieHeader = "Cookie"

// JoinCookies merges two values of a Cookie header. Where both have a name, the first wins.
func JoinCookies(first, second string) string {
	pairs := strings.FieldsFunc(first, func(r rune) bool { return r == ';' })
	for pair := range strings.SplitSeq(second, ";") {
		name, _, _ := strings.Cut(strings.TrimSpace(pair), "=")
		isTaken := func(known string) bool { return strings.HasPrefix(strings.TrimSpace(known), name+"=") }
		if name != "" && !slices.ContainsFunc(pairs, isTaken) {
			pairs = append(pairs, " "+strings.TrimSpace(pair))
		}
	}
	return strings.TrimSpace(strings.Join(pairs, ";"))
}

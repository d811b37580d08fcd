package catalog

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/device"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

type viewportArgs struct {
	Size   string `json:"size" arg:"required" help:"default, phone, desktop, a size such as 1280x720, or the width alone"`
	Height string `json:"height" arg:"optional" help:"the height, after a width"`
	Scale  string `json:"scale" arg:"optional" help:"device pixels for each CSS pixel"`
}

func (a viewportArgs) viewport() device.Viewport {
	size, rest := a.Size, strings.Fields(a.Height+" "+a.Scale)
	if len(rest) > 0 && strings.Trim(size, "0123456789") == "" {
		size, rest = size+"x"+rest[0], rest[1:]
	}
	return device.Viewport(strings.Join(append([]string{size}, rest...), "@"))
}

func (a viewportArgs) Validate() error { return a.viewport().Validate() }

var _ = command.Define(command.Spec{
	Name:    "set viewport",
	Family:  command.Emulation,
	Record:  command.AsGiven,
	Summary: "Set the size of the page",
	Details: "`default` is 1280x900 and `desktop` is 1920x1080. `phone` is 390x844 at 2x, with touch and an iPhone's " +
		"user agent.",
	Effect:   command.Navigate,
	Examples: []string{`set viewport 1280 720`, `set viewport 1280x720 2`, `set viewport phone`},
}, func(ctx context.Context, env command.Env, args viewportArgs) (page.Acted, error) {
	return emulateDevice(ctx, env, args.viewport())
})

func emulateDevice(ctx context.Context, env command.Env, viewport device.Viewport) (page.Acted, error) {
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

type deviceArgs struct {
	Name []string `json:"name" arg:"required" help:"such as iPhone 14, iPad or Pixel 7; it may end in landscape"`
}

func (a deviceArgs) viewport() device.Viewport { return device.Viewport(strings.Join(a.Name, " ")) }

func (a deviceArgs) Validate() error { return a.viewport().Validate() }

var _ = command.Define(command.Spec{
	Name: "set device", Family: command.Emulation,
	Summary:  "Take the size, touch screen and user agent of a device",
	Details:  "A server sees the new user agent from the next request on. `set device default` goes back.",
	Effect:   command.Navigate,
	Examples: []string{`set device "iPhone 14"`, `set device iPad landscape`},
}, func(ctx context.Context, env command.Env, args deviceArgs) (page.Acted, error) {
	return emulateDevice(ctx, env, args.viewport())
})

type mediaArgs struct {
	Features []string `json:"features" arg:"required" help:"dark or light, reduced-motion, high-contrast, forced-colors, print or screen; or default"`
}

func (a mediaArgs) media() (media engine.Media, err error) {
	features := []struct {
		word  string
		field *string
		value string
	}{
		{
			"dark", &media.ColorScheme, "dark",
		},
		{"light", &media.ColorScheme, "light"},
		{"reduced-motion", &media.ReducedMotion, "reduce"},
		{"high-contrast", &media.Contrast, "more"},
		{"forced-colors", &media.ForcedColors, "active"},
		{"print", &media.Type, "print"},
		{"screen", &media.Type, "screen"},
		{ownSetting, new(string), ownSetting},
	}
	var words []string
	for _, feature := range features {
		words = append(words, feature.word)
	}
	for _, word := range a.Features {
		at := slices.Index(words, strings.ToLower(word))
		if at < 0 {
			return media, fault.New(fault.Usage, "there is no media feature %.80q", word).Suggesting(word, words)
		}
		if *features[at].field != "" {
			return media, fault.New(fault.Usage, "%s repeats or contradicts an earlier word", words[at])
		}
		*features[at].field = features[at].value
	}
	return media, nil
}

func (a mediaArgs) Validate() error {
	_, err := a.media()
	return err
}

var _ = command.Define(command.Spec{
	Name: "set media", Family: command.Emulation,
	Summary:  "Set what CSS media queries see",
	Details:  "What is not named goes back to the browser's own.",
	Effect:   command.Navigate,
	Examples: []string{`set media dark`, `set media dark reduced-motion`, `set media default`},
}, func(ctx context.Context, env command.Env, args mediaArgs) (page.Acted, error) {
	media, _ := args.media() // Validate has checked it.
	return env.Page.Emulate(ctx, "set media "+strings.ToLower(strings.Join(args.Features, " ")),
		func(e *engine.Emulation) { e.Media = media })
})

// ownSetting is the word that gives a setting back to the browser.
const ownSetting = "default"

func isOwn(word string) bool {
	return strings.EqualFold(word, ownSetting) || strings.EqualFold(word, "off")
}

func unlessOwn(word string) string {
	if isOwn(word) {
		return ""
	}
	return word
}

type geoArgs struct {
	Latitude  string `json:"latitude" arg:"required" help:"degrees north, from -90 to 90; or off"`
	Longitude string `json:"longitude" arg:"optional" help:"degrees east, from -180 to 180"`
}

func (a geoArgs) location() (*engine.Location, error) {
	if isOwn(a.Latitude) && a.Longitude == "" {
		return nil, nil
	}
	// Maps copy a place as "38.72, -9.14".
	north, err := degrees("LATITUDE", strings.TrimSuffix(a.Latitude, ","), 90)
	if err != nil {
		return nil, err
	}
	east, err := degrees("LONGITUDE", a.Longitude, 180)
	return &engine.Location{Latitude: north, Longitude: east}, err
}

func degrees(label, text string, most float64) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.Abs(value) > most {
		return 0, fault.New(fault.Usage, "%s must be a number from -%g to %g, not %.80q", label, most, most, text)
	}
	return value, nil
}

func (a geoArgs) Validate() error {
	_, err := a.location()
	return err
}

var _ = command.Define(command.Spec{
	Name: "set geo", Family: command.Emulation,
	Aliases: []string{"geolocation"}, Summary: "Set the position, and let pages ask for it",
	Effect: command.Navigate, Examples: []string{`set geo 38.72 -9.14`, `set geo off`},
}, func(ctx context.Context, env command.Env, args geoArgs) (page.Acted, error) {
	at, _ := args.location() // Validate has checked it.
	done := "set geo off"
	if at != nil {
		done = fmt.Sprintf("set geo %g %g", at.Latitude, at.Longitude)
	}
	return env.Page.Emulate(ctx, done, func(e *engine.Emulation) { e.Location = at })
})

// longestName bounds a locale and a time zone.
const longestName = 64

type localeArgs struct {
	Locale string `json:"locale" arg:"required" help:"a language tag such as de-DE, or default"`
}

func (a localeArgs) tag() string { return strings.ReplaceAll(a.Locale, "_", "-") }

func (a localeArgs) Validate() error {
	tag := regexp.MustCompile(`^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$`)
	if !isOwn(a.Locale) && (len(a.Locale) > longestName || !tag.MatchString(a.tag())) {
		return fault.New(fault.Usage, "%.80q is not a language tag", a.Locale)
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name: "set locale", Family: command.Emulation,
	Summary: "Set the language, for servers and for the formats of dates and numbers",
	Effect:  command.Navigate, Examples: []string{`set locale de-DE`},
}, func(ctx context.Context, env command.Env, args localeArgs) (page.Acted, error) {
	return env.Page.Emulate(ctx, "set locale "+args.tag(), func(e *engine.Emulation) { e.Locale = unlessOwn(args.tag()) })
})

type timezoneArgs struct {
	Zone string `json:"zone" arg:"required" help:"an IANA name such as Asia/Tokyo, or default"`
}

// Validate leaves the list of zones to the browser.
func (a timezoneArgs) Validate() error {
	if len(a.Zone) > longestName || !regexp.MustCompile(`^[\w+/:-]+$`).MatchString(a.Zone) {
		return fault.New(fault.Usage, "%.80q is not the name of a time zone", a.Zone)
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name: "set timezone", Family: command.Emulation,
	Summary: "Set the time zone", Effect: command.Navigate, Examples: []string{`set timezone Asia/Tokyo`},
}, func(ctx context.Context, env command.Env, args timezoneArgs) (page.Acted, error) {
	return env.Page.Emulate(ctx, "set timezone "+args.Zone,
		func(e *engine.Emulation) { e.Timezone = unlessOwn(args.Zone) })
})

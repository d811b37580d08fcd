// Package device names the screens that a session can emulate.
package device

import (
	"math"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// The presets.
const (
	DefaultViewport Viewport = "default"
	PhoneViewport   Viewport = "phone"
	DesktopViewport Viewport = "desktop"
)

// Viewport is a preset, the name of a device, or a size such as 1280x720 or 1280x720@2.
type Viewport string

// The limits of a viewport. Chrome draws no surface with a longer side than 16,384 pixels.
const (
	longestSide  = 8192
	largestScale = 4
	LongestDrawn = 16384
)

const (
	iPhoneAgent = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) " +
		"Version/18.0 Mobile/15E148 Safari/604.1"
	iPadAgent = "Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) " +
		"Version/18.0 Mobile/15E148 Safari/604.1"
	androidAgent = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile " +
		"Safari/537.36"
)

type namedDevice struct {
	name string
	engine.Device
}

func devices() []namedDevice {
	maker := func(agent, platform string) func(string, int, int, float64) namedDevice {
		return func(name string, width, height int, scale float64) namedDevice {
			return namedDevice{
				name, engine.Device{Width: width, Height: height, Scale: scale, Mobile: true, UserAgent: agent, Platform: platform},
			}
		}
	}
	iPhone, iPad, android := maker(iPhoneAgent, "iPhone"), maker(iPadAgent, "iPad"), maker(androidAgent, "Linux armv81")
	return []namedDevice{
		{string(DefaultViewport), engine.DefaultDevice},
		iPhone(string(PhoneViewport), 390, 844, 2),
		{string(DesktopViewport), engine.Device{Width: 1920, Height: 1080, Scale: 1}},
		iPhone("iPhone SE", 375, 667, 2),
		iPhone("iPhone 12", 390, 844, 3),
		iPhone("iPhone 13", 390, 844, 3),
		iPhone("iPhone 14", 390, 844, 3),
		iPhone("iPhone 14 Pro", 393, 852, 3),
		iPhone("iPhone 14 Pro Max", 430, 932, 3),
		iPhone("iPhone 15", 393, 852, 3),
		iPhone("iPhone 15 Pro", 393, 852, 3),
		iPhone("iPhone 15 Pro Max", 430, 932, 3),
		iPhone("iPhone 16", 393, 852, 3),
		iPhone("iPhone 16 Pro", 402, 874, 3),
		iPhone("iPhone 16 Pro Max", 440, 956, 3),
		iPhone("iPhone 17", 402, 874, 3),
		iPad("iPad", 820, 1180, 2),
		iPad("iPad Mini", 768, 1024, 2),
		iPad("iPad Air", 820, 1180, 2),
		iPad("iPad Pro", 1024, 1366, 2),
		android("Pixel 5", 393, 851, 2.75),
		android("Pixel 7", 412, 915, 2.625),
		android("Pixel 9", 412, 923, 2.625),
		android("Galaxy S21", 360, 800, 3),
		android("Galaxy S25", 360, 780, 3),
	}
}

// Names lists the presets and the devices.
func Names() (names []string) {
	for _, each := range devices() {
		names = append(names, each.name)
	}
	return names
}

// Validate refuses what is neither a known name nor a size within the limits.
func (v Viewport) Validate() error {
	_, err := v.Device()
	return err
}

// Device gives the screen that the viewport stands for. A name may end in "landscape".
func (v Viewport) Device() (engine.Device, error) {
	text := strings.ToLower(strings.TrimSpace(string(v)))
	if text != "" && (text[0] >= '0' && text[0] <= '9' || text[0] == '-') {
		return sizedDevice(text)
	}
	plain := strings.NewReplacer(" ", "", "-", "", "_", "").Replace
	name, turned := strings.CutSuffix(plain(text), "landscape")
	for _, each := range devices() {
		if strings.EqualFold(plain(each.name), name) {
			if turned && each.Height > each.Width {
				each.Width, each.Height = each.Height, each.Width
			}
			return each.Device, nil
		}
	}
	unknown := fault.New(fault.Usage, "there is no viewport or device %s", display.QuoteBriefly(string(v)))
	return engine.Device{}, unknown.WithHint("give a size such as 1280x720, or one of: %s",
		strings.Join(Names(), ", "))
}

func sizedDevice(text string) (engine.Device, error) {
	size, scale, scaled := strings.Cut(text, "@")
	width, height, _ := strings.Cut(strings.Replace(size, "×", "x", 1), "x")
	// What is not a number becomes 0, which the limits refuse.
	device := engine.Device{Scale: 1}
	device.Width, _ = strconv.Atoi(width)
	device.Height, _ = strconv.Atoi(height)
	if scaled {
		device.Scale, _ = strconv.ParseFloat(strings.TrimSuffix(scale, "x"), 64)
	}
	invalid := func(format string, args ...any) (engine.Device, error) {
		return engine.Device{}, fault.New(fault.Usage, format, args...).
			Prefixed("the viewport " + display.QuoteBriefly(text) + " ").
			WithHint("write it as 1280x720, or with a scale as 1280x720@2")
	}
	longer := max(device.Width, device.Height)
	switch {
	case min(device.Width, device.Height) < 1 || longer > longestSide:
		return invalid("needs a width and a height from 1 to %d", longestSide)
	case math.IsNaN(device.Scale) || device.Scale < 0.25 || device.Scale > largestScale:
		return invalid("needs a scale from 0.25 to %d", largestScale)
	case float64(longer)*device.Scale > LongestDrawn:
		return invalid("is more than %d pixels long at that scale", LongestDrawn)
	}
	return device, nil
}

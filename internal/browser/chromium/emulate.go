package chromium

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// emulateNetwork is deprecated, and is for Chromes that lack the two calls which replace it.
var emulateNetwork = protocol.Command[network.OverrideNetworkStateParams, protocol.Empty]{
	Method: "Network.emulateNetworkConditions",
}

// Emulate sends each target what has changed. It waits only for tabs that can answer:
// the others apply the calls, in order, when they run again.
func (b *Browser) Emulate(ctx context.Context, next engine.Emulation) error {
	if next.Location != nil && b.attended() && b.id == "" {
		return fault.New(fault.Unsupported, "in your own browser this would let every site ask where you really are").
			WithHint("attach with --isolated")
	}
	b.mu.Lock()
	last := b.emulation
	b.emulation = next
	var own []cdp.Waiter
	if (last.Location == nil) != (next.Location == nil) {
		own = append(own, b.permitLocation(next.Location != nil))
	}
	sent := map[*tab][]cdp.Waiter{}
	for _, each := range b.targets {
		if each.browser != b || each.kind == scratchTarget {
			continue
		}
		if calls := each.emulate(&last); each.kind == tabTarget || each.kind == frameTarget {
			sent[each.tab] = append(sent[each.tab], calls...)
		}
	}
	b.mu.Unlock()
	failure := translate(cdp.WaitAll(ctx, own...))
	for t, calls := range sent {
		err := t.race(ctx, func(ctx context.Context) error { return cdp.WaitAll(ctx, calls...) })
		if _, refused := errors.AsType[*cdp.Error](documentError(err)); refused || fault.Is(err, fault.Unsupported) ||
			ctx.Err() != nil {
			failure = cmp.Or(failure, err)
		}
		if last.Device.Mobile && !next.Device.Mobile {
			t.renewMouse(ctx)
		}
	}
	return failure
}

func (b *Browser) permitLocation(granted bool) cdp.Waiter {
	params := browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "geolocation"}, Setting: "prompt", BrowserContextID: b.id,
	}
	if granted {
		params.Setting = "granted"
	}
	return cdp.Send(b.root, browser.SetPermission, params)
}

// emulate sends a target the settings that differ from the last, which is nil for a new target.
func (a *attachment) emulate(last *engine.Emulation) (calls []cdp.Waiter) {
	next, isNew := a.browser.emulation, last == nil
	if isNew {
		last = &engine.Emulation{}
	}
	send := func(differs bool, call func() cdp.Waiter) {
		if differs {
			calls = append(calls, call())
		}
	}
	isTab, hasDocuments := a.kind == tabTarget, a.kind == tabTarget || a.kind == frameTarget
	send(isTab && (next.Device != last.Device || isNew && !a.browser.options.Headed), a.setScreen)
	send(hasDocuments && next.Device.Mobile != last.Device.Mobile, a.setTouch)
	send(hasDocuments && next.Media != last.Media, a.setMedia)
	send(hasDocuments && next.Location != last.Location, a.setLocation)
	send(hasDocuments && next.Clock != last.Clock, a.setClock)
	// A worker inherits these from its document's process. If the worker held them, they would be lost when it ends,
	// which Chrome does not announce.
	if a.kind != workerTarget {
		send(next.Locale != last.Locale, a.setLocale)
		// Chrome checks a zone only where there was none, and otherwise ignores a wrong one.
		send(next.Timezone != last.Timezone && last.Timezone != "", a.clearTimezone)
		send(next.Timezone != last.Timezone && next.Timezone != "", a.setTimezone)
	}
	send(next.Device.UserAgent != last.Device.UserAgent || next.Locale != last.Locale, a.setUserAgent)
	send(next.Offline != last.Offline || next.Throttle != last.Throttle, a.setConnection)
	send(hasDocuments && next.Throttle.CPU != last.Throttle.CPU, a.setProcessor)
	send((len(next.Routes) > 0) != (len(last.Routes) > 0), a.setCache)
	send(!maps.Equal(next.Headers[engine.AnyOrigin], last.Headers[engine.AnyOrigin]), a.setHeaders)
	// A worker's requests are caught with those of the document that owns it.
	send(a.kind != workerTarget && !sameInterception(next, *last), a.intercept)
	return calls
}

func (a *attachment) setScreen() cdp.Waiter {
	device := a.browser.emulation.Device
	if device.Width == 0 && a.browser.options.Headed {
		return cdp.Send(a.session, emulation.ClearDeviceMetricsOverride, none)
	}
	return cdp.Send(a.session, emulation.SetDeviceMetricsOverride, screenOf(cmp.Or(device, engine.DefaultDevice)))
}

func screenOf(device engine.Device) emulation.SetDeviceMetricsOverrideParams {
	width, height := int64(device.Width), int64(device.Height)
	params := emulation.SetDeviceMetricsOverrideParams{
		Width: width, Height: height, ScreenWidth: width, ScreenHeight: height, DeviceScaleFactor: device.Scale,
		Mobile: device.Mobile,
	}
	if device.Mobile {
		params.ScreenOrientation = &emulation.ScreenOrientation{Type: "portraitPrimary"}
		if width > height {
			params.ScreenOrientation = &emulation.ScreenOrientation{Type: "landscapePrimary", Angle: 90}
		}
	}
	return params
}

// setClock adds a script after those of earlier settings, so the latest has the last word.
func (a *attachment) setClock() cdp.Waiter {
	return cdp.Send(a.session, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: a.browser.emulation.Clock.Script(), RunImmediately: new(true)})
}

func (a *attachment) setMedia() cdp.Waiter {
	media := a.browser.emulation.Media
	return cdp.Send(
		a.session,
		emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Media: media.Type, Features: []*emulation.MediaFeature{
			{
				Name: "prefers-color-scheme", Value: media.ColorScheme,
			},
			{Name: "prefers-reduced-motion", Value: media.ReducedMotion},
			{Name: "forced-colors", Value: media.ForcedColors},
			{Name: "prefers-contrast", Value: media.Contrast},
		}},
	)
}

func (a *attachment) setLocation() cdp.Waiter {
	at := a.browser.emulation.Location
	if at == nil {
		return cdp.Send(a.session, emulation.ClearGeolocationOverride, none)
	}
	return cdp.Send(a.session, emulation.SetGeolocationOverride, emulation.SetGeolocationOverrideParams{
		Latitude: &at.Latitude, Longitude: &at.Longitude, Accuracy: new(1.0),
	})
}

func (a *attachment) setUserAgent() cdp.Waiter {
	now := a.browser.emulation
	// The Network domain's form of the call is the one that every kind of worker has.
	override := protocol.Command[emulation.SetUserAgentOverrideParams, protocol.Empty]{
		Method: "Network.setUserAgentOverride",
	}
	return cdp.Send(a.session, override, emulation.SetUserAgentOverrideParams{
		UserAgent: now.Device.UserAgent, Platform: now.Device.Platform, AcceptLanguage: now.Locale,
	})
}

func (a *attachment) setConnection() cdp.Waiter {
	const bytesPerKilobit, unlimited = 125, -1
	throttle := a.browser.emulation.Throttle
	state := network.OverrideNetworkStateParams{
		Offline:            a.browser.emulation.Offline,
		Latency:            float64(throttle.Latency.Milliseconds()),
		DownloadThroughput: cmp.Or(throttle.Download*bytesPerKilobit, unlimited),
		UploadThroughput:   cmp.Or(throttle.Upload*bytesPerKilobit, unlimited),
	}
	// The calls came earlier, but with other parameters. This is the first version that they were tested on.
	const firstWithRules = 156
	_, version, _ := strings.Cut(a.browser.version, "/")
	version, _, _ = strings.Cut(version, ".")
	if major, _ := strconv.Atoi(version); major < firstWithRules {
		return cdp.Send(a.session, emulateNetwork, state)
	}
	rules := network.EmulateNetworkConditionsByRuleParams{
		EmulateOfflineServiceWorker: &state.Offline,
		MatchedNetworkConditions: []*network.Conditions{{
			Offline: state.Offline, Latency: state.Latency, DownloadThroughput: state.DownloadThroughput,
			UploadThroughput: state.UploadThroughput,
		}},
	}
	// This one tells only navigator.onLine, and the answer to the next comes after its own.
	cdp.Send(a.session, network.OverrideNetworkState, state)
	return cdp.Send(a.session, network.EmulateNetworkConditionsByRule, rules)
}

func (a *attachment) setProcessor() cdp.Waiter {
	return cdp.Send(a.session, emulation.SetCPUThrottlingRate,
		emulation.SetCPUThrottlingRateParams{Rate: max(a.browser.emulation.Throttle.CPU, 1)})
}

func (a *attachment) setLocale() cdp.Waiter {
	return perProcess{
		cdp.Send(a.session, emulation.SetLocaleOverride,
			emulation.SetLocaleOverrideParams{Locale: a.browser.emulation.Locale}),
	}
}

func (a *attachment) setTimezone() cdp.Waiter {
	return perProcess{
		cdp.Send(a.session, emulation.SetTimezoneOverride,
			emulation.SetTimezoneOverrideParams{TimezoneID: a.browser.emulation.Timezone}),
	}
}

func (a *attachment) clearTimezone() cdp.Waiter {
	return cdp.Send(a.session, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{})
}

// perProcess is a call whose setting belongs to a whole renderer. The first target in
// it to ask holds the setting for all, and the others are refused.
type perProcess struct{ cdp.Waiter }

func (p perProcess) Wait(ctx context.Context) error {
	err := p.Waiter.Wait(ctx)
	if err != nil && strings.Contains(err.Error(), "already in effect") {
		return nil
	}
	return err
}

// renewRegion lets another target take over the locale and time zone that a closed one may have held.
func (b *Browser) renewRegion() {
	for _, each := range b.targets {
		if each.browser != b || each.kind != tabTarget && each.kind != frameTarget {
			continue
		}
		if b.emulation.Locale != "" {
			each.setLocale()
		}
		if b.emulation.Timezone != "" {
			each.setTimezone()
		}
	}
}

// releaseRegion gives up a tab's hold before it closes. Chrome tells of the close before the
// renderer has let go, and the others would then be refused once more.
func (t *tab) releaseRegion(ctx context.Context) {
	t.browser.mu.Lock()
	var calls []cdp.Waiter
	for _, each := range t.browser.targets {
		if region := t.browser.emulation; each.tab == t && each.kind != workerTarget && region.Locale+region.Timezone != "" {
			calls = append(calls, each.clearTimezone(),
				cdp.Send(each.session, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{}))
		}
	}
	t.browser.mu.Unlock()
	// A page that is stuck must still close.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for _, call := range calls {
		_ = call.Wait(ctx) // A target that held nothing may refuse.
	}
}

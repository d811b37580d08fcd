package chromium

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// Dialect is another engine that speaks part of Chrome's protocol. Such engines answer some
// calls with a success that means nothing, so only those that are known to work are ever sent.
type Dialect struct {
	Name  string
	works []string
	// mayLayOut is true if some builds have a real layout. Others make up their rectangles.
	mayLayOut bool
	oneTab    bool
	// onlyExpressions is true if it evaluates no statements, and does not report what a script throws.
	onlyExpressions bool
	// plainKeys is true if it ignores rawKeyDown, and its Delete and Backspace delete nothing.
	plainKeys bool
}

const commonCalls = `Browser.getVersion
	Target.createTarget Target.attachToTarget Target.detachFromTarget Target.closeTarget Target.getTargetInfo
	Page.enable Page.addScriptToEvaluateOnNewDocument Page.navigate Page.reload Page.getNavigationHistory
	Page.navigateToHistoryEntry
	Runtime.enable Runtime.evaluate Runtime.callFunctionOn Runtime.releaseObject Runtime.addBinding
	Network.enable Network.getResponseBody Network.setExtraHTTPHeaders Storage.getCookies Storage.setCookies Input.dispatchKeyEvent `

// Lightpanda has no layout, and its screenshots and PDFs are placeholders.
func Lightpanda() *Dialect {
	return &Dialect{
		Name: "lightpanda", oneTab: true, plainKeys: true,
		works: strings.Fields(commonCalls + "Input.insertText DOM.setFileInputFiles"),
	}
}

// Obscura has a layout unless it was built without.
func Obscura() *Dialect {
	return &Dialect{
		Name: "obscura", mayLayOut: true, onlyExpressions: true,
		works: strings.Fields(commonCalls + "Page.captureScreenshot Page.printToPDF Emulation.setDeviceMetricsOverride"),
	}
}

func (d *Dialect) has(method string) bool { return slices.Contains(d.works, method) }

func (d *Dialect) cannot(what string) error {
	return fault.New(fault.Unsupported, "%s cannot %s", d.Name, what).WithHint("leave out --engine to use Chrome")
}

// permit is asked before each call.
func (d *Dialect) permit(method string) error {
	if d.has(method) {
		return nil
	}
	domain, _, _ := strings.Cut(method, ".")
	purposes := map[string]string{
		"Page.captureScreenshot": "take a screenshot", "Page.printToPDF": "print", "Page.startScreencast": "be filmed",
		"Input": "take real pointer input", "Tracing": "be traced", "Fetch": "hold up or change requests",
		"Emulation": "emulate that", "DOM": "upload files",
	}
	return d.cannot(cmp.Or(purposes[method], purposes[domain], "do this, which needs "+method))
}

// Limit says what another engine lacks. Chrome lacks nothing.
func (b *Browser) Limit(of engine.Need) engine.Limit {
	if b.dialect == nil {
		return engine.Limit{}
	}
	name := b.dialect.Name
	limits := map[engine.Need]engine.Limit{
		engine.RealInput: {Total: true, Reason: name + " has no real pointer"},
		engine.Downloads: {Total: true, Reason: name + " has no downloads"},
		engine.Timings:   {Total: true, Reason: name + " does not measure how a page is painted"},
		engine.Debugging: {Total: true, Reason: name + " has no debugger"},
		engine.Problems:  {Reason: name + " reports only part of what Chrome would"},
	}
	if !b.laysOut.Load() {
		limits[engine.Layout] = engine.Limit{
			Total: true, Reason: name + " has no layout, and so no places, sizes or pictures",
		}
	}
	return limits[of]
}

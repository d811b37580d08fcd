package engine

import (
	"cmp"

	"github.com/reins/reins/internal/base/fault"
)

// Ability is something that not every browser or tab has. I is the optional interface through which it is used.
// It is any for an ability that has no calls of its own, such as one that comes as events.
type Ability[I any] struct {
	// verb completes "this browser cannot …".
	verb, hint string
}

// The abilities of a browser.
var (
	// Requests is seeing every request with its answer.
	Requests = Ability[any]{verb: "see requests"}
	// Problems is seeing every console message, uncaught error and failed request.
	Problems = Ability[any]{verb: "see errors"}
	// Downloads is seeing, keeping and stopping downloads.
	Downloads = Ability[any]{verb: "download"}
	// AllCookies is seeing the cookies of sites that no tab is on.
	AllCookies = Ability[any]{verb: "see all cookies"}
	// Layout is knowing where things are on the page, and so being able to draw it.
	Layout = Ability[any]{verb: "lay out a page"}
	// RealInput is input that pages cannot tell from a person's.
	RealInput = Ability[any]{verb: "send real input"}
	// NativeDrags is dragging what the browser itself drags, not a script.
	NativeDrags = Ability[any]{verb: "drag"}
	// Timings is measuring paints and shifts.
	Timings = Ability[any]{verb: "measure timings"}

	Emulating     = Ability[Emulator]{verb: "emulate"}
	UsingCookies  = Ability[CookieJar]{verb: "read or change its cookies"}
	CarryingState = Ability[Storer]{verb: "export or import its cookies and storage"}
	Copying       = Ability[Clipboard]{verb: "use the clipboard"}
	Guarding      = Ability[Guardian]{verb: "stop a request"}
	Counting      = Ability[Counter]{verb: "count what runs"}
	Isolating     = Ability[Isolator]{"hold an isolated session", "start it from a session that has a Chrome of its own"}
	Asking        = Ability[Asker]{"ask a person", "use --live, or a Chrome that was started with --headed"}
)

// The abilities of a tab.
var (
	Printing  = Ability[Printer]{verb: "print to a PDF"}
	Uploading = Ability[Uploader]{verb: "upload local files"}
	Tracing   = Ability[Tracer]{verb: "trace"}
	Recording = Ability[VideoSource]{verb: "record"}
	Debugging = Ability[Debuggable]{verb: "examine a page's code"}
	Touching  = Ability[Toucher]{"be touched", "use `click` and `scroll`, or give Chrome one with `set device phone`"}
)

// Need is an Ability of any kind.
type Need interface {
	// LimitIn says how far a browser or a tab falls short of it.
	LimitIn(holder any) Limit
	// Require returns an unsupported error if the ability is missing entirely.
	Require(holder any) error
}

// Limit is how far a browser falls short of an ability. The zero value means full support.
type Limit struct {
	// Reason is a sentence for the caller.
	Reason string
	// Total is true if nothing of the ability is left.
	Total bool
}

// Limited is a browser or a tab that lacks more than its interfaces show.
type Limited interface {
	Limit(of Need) Limit
}

// LimitIn is part of Need.
func (a Ability[I]) LimitIn(holder any) Limit {
	if _, ok := holder.(I); !ok {
		return Limit{Reason: "this browser cannot " + a.verb, Total: true}
	} else if limited, ok := holder.(Limited); ok {
		return limited.Limit(a)
	}
	return Limit{}
}

// Require is part of Need.
func (a Ability[I]) Require(holder any) error {
	if limit := a.LimitIn(holder); limit.Total {
		return fault.New(fault.Unsupported, "%s", limit.Reason).WithHint("%s", cmp.Or(a.hint, "use Chrome or Chromium"))
	}
	return nil
}

// In returns the interface of a browser or a tab that has the ability.
func (a Ability[I]) In(holder any) (I, error) {
	able, _ := holder.(I)
	return able, a.Require(holder)
}

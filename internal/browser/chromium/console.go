package chromium

import (
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// observe tells the listener what a target of any kind logs and requests.
func (a *attachment) observe(event cdp.Event) {
	switch event.Method {
	case runtime.ConsoleAPICalled.Method:
		on(event, a.consoleCalled)
	case runtime.ExceptionThrown.Method:
		on(event, a.exceptionThrown)
	case log.EntryAdded.Method:
		on(event, a.browserLogged)
	default:
		if a.kind != scratchTarget {
			a.observeTraffic(event)
			a.observeDebugger(event)
		}
	}
}

func (a *attachment) source() engine.Source {
	if a.tab == nil {
		return engine.Source{Worker: a.worker}
	}
	return engine.Source{Tab: a.tab, Worker: a.worker}
}

func (a *attachment) log(line engine.Logged) {
	if line.Source = a.source(); a.tab != nil {
		line.Page = a.tab.url
	}
	a.browser.options.Listen(line)
	a.releaseLogged()
}

// releaseLogged keeps Chrome from holding every object that was ever logged, in case reins should ask for it.
func (a *attachment) releaseLogged() {
	const interval = 5 * time.Second
	if time.Since(a.released) < interval {
		return
	}
	a.released = time.Now()
	sent := cdp.Send(a.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
	// A page that logs in an endless loop never answers, and the calls must not pile up.
	time.AfterFunc(interval, func() {
		over, cancel := context.WithCancel(context.Background())
		cancel()
		_ = sent.Wait(over)
	})
}

func (a *attachment) consoleCalled(e runtime.EventConsoleAPICalled) {
	line := engine.Logged{
		Level: "log", Text: consoleText(e.Args), Stack: callSites(e.StackTrace), Traced: e.Type == "trace",
	}
	switch e.Type {
	case "endGroup", "clear", "profile", "profileEnd":
		return
	case "debug", "info", "warning":
		line.Level = string(e.Type)
	case "error", "assert":
		if line.Level = "error"; a.repeatsBuildError(line.Text) {
			return
		}
	}
	// Where an error was made says more than where it was logged.
	for _, arg := range e.Args {
		if own := stackOf(arg); len(own) > 0 {
			line.Stack, line.Traced = own, true
		}
	}
	if line.Level == "error" && a.tab != nil {
		a.browser.options.Listen(engine.ConsoleError{Tab: a.tab, Text: line.Text, Stack: line.Stack})
	}
	if e.Type == "assert" {
		line.Text = strings.TrimSuffix("Assertion failed: "+line.Text, ": console.assert")
	}
	a.log(line)
}

func (a *attachment) exceptionThrown(e runtime.EventExceptionThrown) {
	thrown := e.ExceptionDetails
	text := exceptionText(thrown)
	line := engine.Logged{Level: "error", Text: text, Stack: stackOf(thrown.Exception)}
	switch {
	case thrown.Exception == nil:
	case strings.Contains(thrown.Text, "(in promise)"):
		line.Text = "Uncaught (in promise) " + text
	default:
		line.Text = "Uncaught " + text
	}
	if len(line.Stack) == 0 {
		line.Stack = callSites(thrown.StackTrace)
	}
	if len(line.Stack) == 0 && thrown.URL != "" {
		line.Stack = []engine.CallSite{
			{URL: thrown.URL, Line: int(thrown.LineNumber) + 1, Column: int(thrown.ColumnNumber) + 1},
		}
	}
	if a.countUncaught(text, line.Stack); a.tab != nil {
		a.tab.recorder.Load().noteUncaught(thrown.Exception)
		a.browser.options.Listen(engine.Exception{Tab: a.tab, Text: text, Stack: line.Stack})
	}
	a.log(line)
}

// browserLogged passes on what Chrome itself says of a page, as of CORS or a content security policy.
func (a *attachment) browserLogged(e log.EventEntryAdded) {
	entry := e.Entry
	// A worker's messages arrive from the worker itself, and failed requests have their own log.
	if entry.Source == "worker" || strings.HasPrefix(entry.Text, "Failed to load resource") {
		return
	}
	line := engine.Logged{
		Level: strings.Replace(string(entry.Level), "verbose", "debug", 1), Text: entry.Text,
		Stack: callSites(entry.StackTrace),
	}
	if len(line.Stack) == 0 && entry.URL != "" {
		line.Stack = []engine.CallSite{{URL: entry.URL}}
	}
	a.log(line)
}

// callSites leaves out code that has no URL, which hides the hook's wrappers.
func callSites(trace *runtime.StackTrace) (sites []engine.CallSite) {
	for ; trace != nil; trace = trace.Parent {
		for _, call := range trace.CallFrames {
			if call.URL != "" {
				sites = append(
					sites,
					engine.CallSite{
						Function: call.FunctionName, URL: call.URL, Line: int(call.LineNumber) + 1, Column: int(call.ColumnNumber) + 1,
					},
				)
			}
		}
	}
	return sites
}

// stackOf reads an Error's own stack.
func stackOf(value *runtime.RemoteObject) []engine.CallSite {
	if value == nil || value.Subtype != runtime.RemoteObjectSubtypeError {
		return nil
	}
	return engine.ParseStack(value.Description)
}

// Package engine names the primitives that reins needs of a browser. Refs, snapshots
// and actionability are written once, above them.
package engine

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

// Why a primitive could not finish.
var (
	ErrBrowserGone  = errors.New("the browser has exited")
	ErrTabCrashed   = errors.New("the tab has crashed")
	ErrTabClosed    = errors.New("the tab was closed")
	ErrDocumentGone = errors.New("the document was replaced")
	ErrDialog       = errors.New("a dialog is open")
	ErrNoHistory    = errors.New("there is no such history entry")
)

// ScriptError is an exception thrown by the caller's own JavaScript.
type ScriptError struct{ Message string }

func (e *ScriptError) Error() string { return e.Message }

// LoadError is a navigation that the network refused.
type LoadError struct{ URL, Reason string }

func (e *LoadError) Error() string { return e.URL + ": " + e.Reason }

// Setup is what an engine gives to every document and tab before it runs.
type Setup struct {
	// Script runs in an isolated world and defines reins.call(method, args).
	Script string
	// Hook runs in the page's own world, after Script.
	Hook string
	// Listen receives events in order. It must not call the engine.
	Listen func(Event)
	// Coverage is nil unless the session counts what runs.
	Coverage Coverage
}

// Browser is a running browser.
type Browser interface {
	NewTab(ctx context.Context) (Tab, error)
	Version() string
	// Done is closed when the browser has gone, for whatever reason.
	Done() <-chan struct{}
	Close()
}

// Tab is one top-level page. Calls that need the page fail at once while a dialog is open.
type Tab interface {
	// State returns the present state, and a channel that is closed when it changes.
	State() (TabState, <-chan struct{})
	// Documents lists the documents of all frames, the top one first and parents before children.
	Documents(ctx context.Context) ([]Document, error)
	// Addresses gives Document.Address for each frame, the top one first, without asking the page.
	Addresses() []string
	// Title asks the browser, so it answers while the page is stuck.
	Title(ctx context.Context) (string, error)

	// Navigate, Traverse and Reload start a navigation, which State then follows.
	Navigate(ctx context.Context, url string) error
	Traverse(ctx context.Context, delta int) error
	Reload(ctx context.Context) error
	StopLoading(ctx context.Context) error

	Pointer(ctx context.Context, events ...PointerEvent) error
	Keys(ctx context.Context, events ...KeyEvent) error
	InsertText(ctx context.Context, text string) error
	AnswerDialog(ctx context.Context, accept bool, text string) error

	// Screenshot returns a screenshot of the viewport or of shot.Clip.
	Screenshot(ctx context.Context, shot Shot) ([]byte, error)
	Activate(ctx context.Context) error
	Close(ctx context.Context) error
}

// Document is what one frame holds between two navigations.
type Document interface {
	// ID is never shared with another document.
	ID() string
	// Frame is the id by which the parent's script knows this document's frame element.
	Frame() string
	// Address is whose content this is: its URL, its creator's origin, or nothing for a blank page.
	Address() string
	// Parent is nil for the top document.
	Parent() Document
	// Call runs a method of the page script and decodes its answer into result, if not nil.
	Call(ctx context.Context, method string, args, result any) error
	// Load runs the body of a function in the page script's world. What it throws is a ScriptError.
	Load(ctx context.Context, body string) error
	// Eval runs the caller's JavaScript in the page's world and awaits it.
	Eval(ctx context.Context, source string) (json.RawMessage, error)
}

// TabState is what is known of a tab without asking its page.
type TabState struct {
	URL string
	// Commits counts navigations, those within a document too.
	Commits int
	// Navigating holds from the request for a new top document until it is parsed or given up.
	Navigating bool
	// Committed is true if the new document is there, though still Navigating.
	Committed bool
	// LoadError is set while the tab shows the browser's error page.
	LoadError *LoadError
	// FramesNavigating holds the start times of the navigations of inner frames.
	FramesNavigating []time.Time
	Requests         []Request
	// ScriptsLoaded counts the scripts that have arrived.
	ScriptsLoaded int
	Dialog        *Dialog
	// Lost is ErrTabCrashed, ErrTabClosed or ErrBrowserGone once the page is lost.
	Lost error
}

// Request is a request in flight.
type Request struct {
	Method, URL string
	// Type is lower case: document, script, stylesheet, fetch, xhr, image and so on.
	Type     string
	Status   int
	MIME     string
	Started  time.Time
	Answered time.Time
}

// Dialog is an alert, confirm, prompt or beforeunload box.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`
}

// Rect is an area in CSS pixels.
type Rect struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Shot describes a screenshot.
type Shot struct {
	// Clip is in the top document's coordinates. Nil means the viewport.
	Clip *Rect
	// BeyondViewport is needed when Clip is not wholly on screen.
	BeyondViewport bool
	// Zoom is how much a phone has shrunk or enlarged the page, which a clip would otherwise undo.
	Zoom float64
	// Format is png, jpeg or webp.
	Format string
}

// Paper describes a PDF. A size that the page's CSS gives beats it.
type Paper struct {
	// Width and Height are in inches.
	Width, Height float64
	Landscape     bool
}

// Printer is a tab that can be printed.
type Printer interface {
	PDF(ctx context.Context, paper Paper) ([]byte, error)
}

// FileLocator is a tab that can tell where the files are that a person chose.
type FileLocator interface {
	// PathOf is the path of the File that a method of the page script returns, or empty if it returns none.
	PathOf(ctx context.Context, document Document, method string) (string, error)
}

// Uploader is a tab that can put local files into a file input.
type Uploader interface {
	// SetFiles fills the input that a method of the page script returns.
	SetFiles(ctx context.Context, document Document, method string, args any, paths []string) error
	// CatchChoosers turns file choosers into ChooserOpened events, where a person might otherwise see them.
	CatchChoosers(ctx context.Context, catch bool) error
}

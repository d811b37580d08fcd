package engine

import (
	"context"
	"encoding/json"
	"time"
)

// Debuggable is a tab whose scripts and style sheets can be examined.
type Debuggable interface {
	// Download gets an address with the tab's cookies, unseen by the page. The caller asks the guards first.
	Download(ctx context.Context, url string, limit int) ([]byte, error)
	// Debug turns the debugger on until Close.
	Debug(ctx context.Context) (Debugger, error)
	// Styles gives access to a document's style rules until Close.
	Styles(ctx context.Context, in Document) (StyleReader, error)
}

// Node is the element that a method of the page script returns.
type Node struct {
	Document Document
	Method   string
	Args     any
}

// Debugger examines a tab's scripts. It never leaves the page paused.
type Debugger interface {
	// Scripts lists those that have an address, the latest last.
	Scripts() []Script
	// Probe calls a function on a node, in the page's world. The function returns an array: a JSON text, and then
	// functions and event targets. For each of those, the answer has the function itself or the target's listeners.
	Probe(ctx context.Context, node Node, function string) (json.RawMessage, [][]Function, error)
	// Enclosed lists the functions that a wrapper holds in its closure, if they are few.
	Enclosed(ctx context.Context, wrapper Function) []Function
	// Record starts to note exceptions, caught ones too, and which functions run.
	Record(ctx context.Context) error
	// Watch notes the first call of each function.
	Watch(ctx context.Context, functions []Function) error
	// Recorded returns what was noted.
	Recorded(ctx context.Context) Execution
	Close()
}

// Script is a script or a style sheet as the page has it.
type Script struct {
	URL, MapURL string
	// Hash is the same for the same text.
	Hash string
	// Line and Column are where an inline one starts in its document, from 0.
	Line, Column int
	Text         Body
}

// Function is a function of the page, placed where it is defined.
type Function struct {
	CallSite
	// Event is what it listens for, if it was found as a listener.
	Event string
	// Handle is the engine's own.
	Handle any
}

// Execution is what ran while a Debugger recorded.
type Execution struct {
	Steps []Step
	// Entered lists, by script, the functions that ran.
	Entered []Entered
	// Partial is true if there were too many exceptions to note them all.
	Partial bool
}

// Step is the call of a watched function, or an exception.
type Step struct {
	Time time.Time
	// Called is nil for an exception.
	Called   *Function
	Thrown   string
	Stack    []CallSite
	Uncaught bool
}

// Entered holds where a script's functions that ran begin, in UTF-16 units.
type Entered struct {
	Script  Script
	Offsets []int
}

// StyleReader reads the style rules of one document.
type StyleReader interface {
	// Declarations returns those that match a node, and then those of each ancestor. Each list has the weakest rule first.
	Declarations(ctx context.Context, node Node) ([][]Declaration, error)
	Close()
}

// Declaration is one property of a style rule.
type Declaration struct {
	Name, Value string
	Important   bool
	// Selector is empty for an attribute of the element. Conditions are the at-rules around the rule.
	Selector   string
	Conditions []string
	// Layer is the cascade layer, if any.
	Layer string
	// Origin is author, browser, style (the attribute) or attribute (another one, such as width).
	Origin string
	Sheet  *Sheet
	// Line and Column count from 0, within the sheet's text. BlockLine and BlockColumn are those of the rule's brace.
	Line, Column, BlockLine, BlockColumn int
}

// Sheet is a style sheet. One that a script made has no URL.
type Sheet struct {
	Script
	// Labels are the values of the attributes of the element that holds it.
	Labels []string
}

// Compiled is a development server's word on its latest build.
type Compiled struct {
	Tab Tab
	// Message is empty if the build succeeded.
	Message string
	At      Place
}

func (Compiled) event() {}

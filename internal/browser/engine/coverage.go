package engine

import "context"

// Coverage hears which code a browser has and what of it runs. The engine calls it from one goroutine.
type Coverage interface {
	// Load is told of each script and style sheet. It returns nil for one whose counts are of no use.
	Load(ctx context.Context, script Script, isSheet bool, download Downloader) Code
	// Threw is told of every exception, caught or not. A rejection may come without anything being thrown.
	Threw(ctx context.Context, stack []Call, isRejection bool)
	// LostThrows says that a page throws too often for Threw to hear of it all.
	LostThrows()
	Uncaught(text string, stack []Call)
}

// Downloader gets an address with the page's cookies.
type Downloader func(ctx context.Context, url string, limit int) ([]byte, error)

// Code is one script or style sheet.
type Code interface {
	// Count adds what has run since the last call. For a sheet, each entry is a rule that has applied.
	Count(functions []Counted)
}

// Counted is how often a function ran. Its first range is the whole function, and the others are the blocks whose
// count differs from what is around them, outer ones first.
type Counted struct {
	Ranges []CountedRange `json:"ranges"`
	// HasBlocks is false if only calls were counted.
	HasBlocks bool `json:"isBlockCoverage"`
}

// CountedRange is in UTF-16 units.
type CountedRange struct {
	Start int `json:"startOffset"`
	End   int `json:"endOffset"`
	Count int `json:"count"`
}

// Call is one frame of a stack. Its lines and columns count from 1, within the document for an inline script.
type Call struct {
	Code                         Code
	Line, Column                 int
	FunctionLine, FunctionColumn int
}

// Counter is a browser that was started with a Coverage.
type Counter interface {
	// TakeCoverage passes on all counts so far.
	TakeCoverage(ctx context.Context) error
	// SaveCoverage does so in the background, for what may go without warning: frames, workers and style sheets.
	SaveCoverage()
}

package page

// Skipping says when settling may skip the time in which a page only waits for its own timers and animations.
type Skipping int

const (
	// SkipNever is for a browser that a person owns or watches.
	SkipNever Skipping = iota
	// SkipInActions leaves a page's loading alone, since `vitals` may yet be asked about it.
	SkipInActions
	// SkipAlways is for a session that lasts for one picture or one test case.
	SkipAlways
)

// AllowSkipping sets when time may be skipped.
func (b *Browser) AllowSkipping(when Skipping) { b.skipping = when }

// maySkipTime is false while time is being recorded, and where another tab could see this one's clocks.
func (a *action) maySkipTime() bool {
	b := a.browser
	if b.skipping == SkipNever || b.skipping == SkipInActions && a.isInNewDocument() || a.options.RealTime {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.trace == nil && b.recording.Load() == nil && len(b.tabs) == 1
}

// HasSkippedTime tells that the present document's timers have not all run in real time.
func (p *Page) HasSkippedTime() bool { return p.tab.skippedIn == p.tab.document }

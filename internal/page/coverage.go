package page

import (
	"context"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// Cover has the engines that are attached from now on count what runs. The cache may be nil.
func (b *Browser) Cover(cache *coverage.Cache) {
	b.coverage = coverage.NewCollector(cache, b.permitDownload)
}

// SaveCoverage has the counts of frames, workers and style sheets taken, which may go without warning.
func (b *Browser) SaveCoverage() {
	if counter, err := engine.Counting.In(b.engine); b.coverage != nil && err == nil {
		counter.SaveCoverage()
	}
}

// Coverage is what has run in all of the session's tabs.
func (p *Page) Coverage(ctx context.Context) (*coverage.Evidence, error) {
	if p.browser.coverage == nil {
		return nil, NoCoverage()
	}
	counter, err := engine.Counting.In(p.browser.engine)
	if err == nil {
		err = counter.TakeCoverage(ctx)
	}
	if err != nil {
		return nil, err
	}
	evidence := p.browser.coverage.Evidence()
	for _, source := range evidence.Sources {
		for line, text := range source.Errors {
			source.Errors[line] = p.Credentials().Hide(p.Passwords().Hide(p.Secrets().Hide(text)))
		}
	}
	return evidence, nil
}

// NoCoverage is the error for a session that counts nothing.
func NoCoverage() *fault.Error {
	return fault.New(fault.Usage, "no session has counted what ran").
		WithHint("`reins close`, then `reins open URL --coverage`, and use the change; or name suites to run")
}

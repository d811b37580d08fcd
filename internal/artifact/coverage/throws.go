package coverage

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
)

// V8 counts a block as it is entered, and so counts the lines after a throw as well. This file takes them back.

const (
	mostThrows   = 5000
	mostErrors   = 100
	deepestThrow = 40
)

// throw is one stack on which exceptions were thrown.
type throw struct {
	count int
	cuts  []cut
}

// cut is the part of a function that an exception skipped, as indexes of its text.
type cut struct {
	key      string
	from, to int
}

var asyncHead = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\basync\s*(function\s*)?\*?\s*[#\w$]*\s*$`)
})

// Threw is part of engine.Coverage.
func (c *Collector) Threw(ctx context.Context, stack []engine.Call, isRejection bool) {
	var key strings.Builder
	stack, own := stack[:min(len(stack), deepestThrow)], 0
	for i, call := range stack {
		handle, _ := call.Code.(*code) // Load made it.
		if fmt.Fprintln(&key, handle.key, call.Line, call.Column); handle.library == nil {
			own = i + 1
		}
	}
	if own == 0 {
		return
	}
	name := digest([]byte(key.String()))
	c.mu.Lock()
	known, isFull := c.throws[name], len(c.throws) >= mostThrows
	c.mu.Unlock()
	if known == nil {
		known = &throw{cuts: c.cutsOf(ctx, stack[:own], isRejection)}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if known.count++; known.count == 1 && isFull {
		c.overflowed = true
		return
	}
	c.throws[name] = known
}

// LostThrows is part of engine.Coverage.
func (c *Collector) LostThrows() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.overflowed = true
}

// cutsOf follows an exception down its stack, as far as a catch clause or an async function.
func (c *Collector) cutsOf(ctx context.Context, stack []engine.Call, isRejection bool) (cuts []cut) {
	const headLength = 100
	for i, call := range stack {
		handle, _ := call.Code.(*code) // Load made it.
		t := handle.read(ctx)
		if t == nil {
			continue
		}
		at, head := t.indexOf(call.Line, call.Column), t.indexOf(call.FunctionLine, call.FunctionColumn)
		isAsync := strings.HasPrefix(t.text[head:], "async") || asyncHead().MatchString(t.text[max(head-headLength, 0):head])
		if i == 0 && isRejection && !isAsync && !strings.HasPrefix(t.text[at:], "throw") {
			return nil
		}
		to := sourcemap.CatchAfter(t.text, at)
		isCaught := to > 0 && t.text[to-1] != '.'
		if !isCaught {
			to = len(t.text)
		}
		if cuts = append(cuts, cut{handle.key, at, to}); isCaught || isAsync {
			break
		}
	}
	return cuts
}

// read gives the tally, and fetches a library's text for it.
func (h *code) read(ctx context.Context) *tally {
	if known := h.tally(); known != nil || h.library == nil {
		return known
	}
	read := newTally(h.collector.cache.get(h.key, func() *unit {
		text, err := h.library.Text(ctx)
		if err != nil {
			return nil
		}
		return &unit{url: h.library.URL, text: string(text)}
	}))
	if read != nil {
		h.collector.mu.Lock()
		defer h.collector.mu.Unlock()
		h.collector.tallies.Put(h.key, read)
	}
	return read
}

// skipped counts, for each probe, the times that it was counted but an exception passed it by. A later block with
// another count has a counter of its own, which is right already.
func (c *Collector) skipped(key string, t *tally, owners []span) []int {
	skipped := make([]int, len(t.probes))
	for _, thrown := range c.throws {
		for _, part := range thrown.cuts {
			site := t.probeAt(part.from)
			if part.key != key || site < 0 || !t.isNear(site, part.from) {
				continue
			}
			for at := site + 1; at < len(t.probes) && int(t.probes[at].index) < part.to &&
				int(t.probes[at].offset) < owners[site].end; at++ {
				if owners[at] == owners[site] && t.counts[at] == t.counts[site] {
					skipped[at] += thrown.count
				}
			}
		}
	}
	return skipped
}

// Uncaught is part of engine.Coverage.
func (c *Collector) Uncaught(text string, stack []engine.Call) {
	text, _, _ = strings.Cut(text, "\n")
	for _, call := range stack {
		handle, _ := call.Code.(*code) // Load made it.
		if t := handle.tally(); t != nil && len(t.probes) > 0 {
			index := t.indexOf(call.Line, call.Column)
			c.mu.Lock()
			if at := t.probeAt(index); at >= 0 && len(t.errors) < mostErrors && t.isNear(at, index) {
				t.errors[at] = display.Shorten(text, 300)
			}
			c.mu.Unlock()
		}
	}
}

// isNear tells a place in a probe's own code from one in the library that follows it in a bundle.
func (u *unit) isNear(probe, index int) bool {
	const farthest = 80
	return index-int(u.probes[probe].index) <= farthest
}

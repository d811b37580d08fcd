// Package coverage turns what a browser counts into evidence about the project's files. It needs no browser.
package coverage

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/base/ring"
	"github.com/reins/reins/internal/browser/engine"
)

// Room bounds the bytes that a collector or a cache keeps. What was loaded longest ago goes first.
const Room = 256 << 20

// Cache shares scripts and their maps between collectors, for as long as nothing is built anew.
type Cache struct {
	mu    sync.Mutex
	units *ring.Ring[string, *unit]
}

// NewCache makes an empty cache.
func NewCache() *Cache { return &Cache{units: ring.New[string, *unit](Room, 0)} }

func (c *Cache) get(key string, read func() *unit) *unit {
	if c == nil {
		return read()
	}
	c.mu.Lock()
	known, _ := c.units.Get(key)
	c.mu.Unlock()
	if known != nil {
		return known
	}
	// A map that could not be had may come the next time.
	if known = read(); known != nil && (known.mapAddress == "" || len(known.probes) > 0) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.units.Put(key, known)
	}
	return known
}

// Collector is one session's engine.Coverage.
type Collector struct {
	cache *Cache
	// permit refuses an address that the session may not ask for.
	permit func(url string) error

	mu      sync.Mutex
	tallies *ring.Ring[string, *tally]
	throws  map[string]*throw
	// overflowed is true once an exception has found no room.
	overflowed bool
}

// NewCollector takes a nil cache for a session that lasts while its app is rebuilt.
func NewCollector(cache *Cache, permit func(url string) error) *Collector {
	return &Collector{cache: cache, permit: permit, tallies: ring.New[string, *tally](Room, 0),
		throws: map[string]*throw{}}
}

// tally is what has run of a unit, over all the times that it was loaded.
type tally struct {
	*unit
	loaded time.Time
	// counts has one for each probe.
	counts []int
	// calls has every function that V8 has reported.
	calls map[span]int
	// applied has the rules by their starts.
	applied map[int]bool
	errors  map[int]string
}

type span struct{ start, end int }

// code is the engine's handle on a tally, which may have been dropped since.
type code struct {
	collector *Collector
	key       string
	// library is set for other people's code, which is read only if an exception passes through it.
	library *engine.Script
}

// Load is part of engine.Coverage.
func (c *Collector) Load(
	ctx context.Context, script engine.Script, isSheet bool, download engine.Downloader,
) engine.Code {
	if sourcemap.IsReplayed(script.URL) {
		return nil
	}
	if isSheet && !sourcemap.IsLibrary(script.URL) {
		text, err := script.Text(ctx)
		if err != nil || len(text) == 0 {
			return nil
		}
		script.Hash, script.Text = digest(text), func(context.Context) ([]byte, error) { return text, nil }
	}
	handle := &code{collector: c, key: fmt.Sprint(script.URL, " ", script.Hash, " ", script.Line, " ", script.Column)}
	if sourcemap.IsLibrary(script.URL) {
		script.MapURL, handle.library = "", &script
		return handle
	}
	fetch := func(ctx context.Context, url string) ([]byte, error) {
		if err := c.permit(url); err != nil {
			return nil, err
		}
		return download(ctx, url, sourcemap.LargestMap)
	}
	known := handle.tally()
	// A change to a comment leaves a script as it was, and gives it another map.
	if known != nil && c.cache == nil && known.mapAddress != "" {
		if data, _ := fetch(ctx, known.mapAddress); digest(data) != known.mapDigest {
			known = nil
		}
	}
	if known == nil {
		known = newTally(c.cache.get(handle.key, func() *unit { return readUnit(ctx, script, isSheet, fetch) }))
	}
	if known == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	known.loaded = time.Now()
	c.tallies.Put(handle.key, known)
	return handle
}

func digest(data []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(data)) }

func newTally(of *unit) *tally {
	if of == nil {
		return nil
	}
	return &tally{
		unit: of, counts: make([]int, len(of.probes)), calls: map[span]int{}, applied: map[int]bool{},
		errors: map[int]string{},
	}
}

func (h *code) tally() *tally {
	h.collector.mu.Lock()
	defer h.collector.mu.Unlock()
	known, _ := h.collector.tallies.Get(h.key)
	return known
}

// Count is part of engine.Code.
func (h *code) Count(functions []engine.Counted) {
	t := h.tally()
	if t == nil || h.library != nil {
		return
	}
	h.collector.mu.Lock()
	defer h.collector.mu.Unlock()
	if t.isSheet {
		for _, rule := range functions {
			t.applied[rule.Ranges[0].Start] = true
		}
		return
	}
	blocks := map[span][]engine.CountedRange{}
	script := sync.OnceValue(func() []uint16 { return utf16.Encode([]rune(t.text)) })
	// A popup's first script may be compiled before the counting begins. If a function of it has run, so has it.
	isTop := func(each engine.Counted) bool { return len(each.Ranges) > 0 && each.Ranges[0].Start == 0 }
	hasRun := func(each engine.Counted) bool { return len(each.Ranges) > 0 && each.Ranges[0].Count > 0 }
	if len(t.probes) > 0 && len(t.calls) == 0 && !slices.ContainsFunc(functions, isTop) &&
		slices.ContainsFunc(functions, hasRun) {
		functions = append(functions, engine.Counted{Ranges: []engine.CountedRange{{End: len(script()), Count: 1}}})
	}
	for _, function := range functions {
		if len(function.Ranges) == 0 || len(t.probes) == 0 {
			continue
		}
		whole := span{function.Ranges[0].Start, function.Ranges[0].End}
		t.calls[whole] += function.Ranges[0].Count
		if function.HasBlocks {
			blocks[whole] = function.Ranges
		} else if function.Ranges[0].Count > 0 && t.from(whole.start) < t.from(whole.end) {
			blocks[whole] = []engine.CountedRange{{Start: whole.start, End: firstBranch(script(), whole, functions), Count: 1}}
		}
	}
	// V8 leaves out the inner functions of one that only resumed after an await. They did not run with it, so every
	// function that was ever reported is painted, each over those around it.
	added := make([]int, len(t.probes))
	for _, function := range t.functions() {
		fill(t, added, function, 0)
		for _, block := range blocks[function] {
			fill(t, added, span{block.Start, block.End}, block.Count)
		}
	}
	for i, count := range added {
		t.counts[i] += count
	}
}

package chromium

import (
	"context"
	_ "embed" // For origin.js.
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

//go:embed origin.js
var originScript string

// originFunction is an expression for one of the functions that origin.js exports.
func originFunction(name string) string {
	return "(() => {" + strings.ReplaceAll(originScript, "\nexport ", "\n") + "\nreturn " + name + ";})()"
}

// origins tracks the origins where a context may have stored something, since Chrome cannot list them.
type origins struct {
	// visited has the latest last, and dropped counts those that it had no room for.
	visited []string
	dropped int
	// loaded were given storage, and are never dropped.
	loaded map[string]bool
	// partitioned has the first few origins of cross-site frames.
	partitioned []string
}

func (o *origins) notePartitioned(origin string) {
	const most = 5
	if origin != "" && len(o.partitioned) < most && !slices.Contains(o.partitioned, origin) {
		o.partitioned = append(o.partitioned, origin)
	}
}

func (o *origins) visit(origin string) {
	if origin == "" || o.loaded[origin] {
		return
	}
	o.visited = append(slices.DeleteFunc(o.visited, func(each string) bool { return each == origin }), origin)
	if len(o.visited) > engine.MostOrigins {
		o.visited, o.dropped = o.visited[1:], o.dropped+1
	}
}

func (o *origins) all() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(o.visited), maps.Keys(o.loaded)))))
}

// noteOrigin remembers where tabs and their same-site frames have been. What a cross-site
// frame stores is partitioned, and so out of reach.
func (a *attachment) noteOrigin(event cdp.Event) {
	if event.Method != page.FrameNavigated.Method || a.tab.loadError != nil {
		return
	}
	on(event, func(e page.EventFrameNavigated) {
		origin, top := engine.Origin(e.Frame.URL), hostOf(engine.Origin(a.tab.url))
		if hostOf(origin) == top ||
			e.Frame.DomainAndRegistry != "" && strings.HasSuffix("."+top, "."+e.Frame.DomainAndRegistry) {
			a.browser.origins.visit(origin)
		} else {
			a.browser.origins.notePartitioned(origin)
		}
		if e.Frame.ID == a.tab.top.id {
			a.tab.seedDelivered(origin)
		}
	})
}

func hostOf(origin string) string {
	_, host, _ := strings.Cut(origin, "://")
	if port := strings.LastIndexByte(host, ':'); port > strings.LastIndexByte(host, ']') {
		return host[:port]
	}
	return host
}

// Storage reads the context's cookies and storage, and a tab's session storage.
func (b *Browser) Storage(ctx context.Context, of engine.Tab, timeout time.Duration) (engine.Storage, error) {
	saved := engine.Storage{Version: engine.StorageVersion, Origins: []engine.OriginStorage{}}
	start, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var err error
	if saved.Cookies, err = b.Cookies(start); err != nil {
		return saved, err
	}
	if b.dialect != nil {
		saved.Omitted = []string{"all but cookies, which is what " + b.dialect.Name + " can export"}
		return saved, nil
	}
	source, _ := of.(*tab)
	b.mu.Lock()
	all, dropped, seeds := b.origins.all(), b.origins.dropped, maps.Clone(source.seeds)
	if framed := b.origins.partitioned; len(framed) > 0 {
		saved.Omitted = append(saved.Omitted, "any storage of cross-site frames, as from "+strings.Join(framed, ", "))
	}
	b.mu.Unlock()
	if dropped > 0 {
		saved.Omitted = append(saved.Omitted, fmt.Sprintf("the storage of origins before the latest %d", engine.MostOrigins))
	}
	visitor := &scratch{browser: b}
	defer visitor.close()
	if len(all) > 0 && visitor.openFrom(start, source) != nil {
		saved.Omitted = append(saved.Omitted, "session storage, which the tab did not give")
	}
	for _, origin := range all {
		var kept struct {
			engine.OriginStorage
			Omitted []string `json:"omitted"`
		}
		limited, cancel := context.WithTimeout(ctx, timeout)
		err := visitor.run(limited, origin, originFunction("readOrigin"), nil, &kept)
		if cancel(); err != nil {
			return saved, fmt.Errorf("cannot read the storage of %s: %w", origin, err)
		}
		for _, what := range kept.Omitted {
			saved.Omitted = append(saved.Omitted, what+", at "+origin)
		}
		if kept.Origin = origin; seeds[origin].items != nil {
			kept.SessionStorage = seeds[origin].items
		}
		if len(kept.LocalStorage)+len(kept.SessionStorage)+len(kept.IndexedDB) > 0 {
			saved.Origins = append(saved.Origins, kept.OriginStorage)
		}
	}
	return saved, nil
}

// AddStorage writes what origins keep.
func (b *Browser) AddStorage(
	ctx context.Context, into engine.Tab, saved []engine.OriginStorage, timeout time.Duration,
) error {
	receiver, _ := into.(*tab)
	visitor := &scratch{browser: b}
	defer visitor.close()
	for _, kept := range saved {
		origin := engine.Origin(kept.Origin)
		limited, cancel := context.WithTimeout(ctx, timeout)
		var err error
		if len(kept.LocalStorage)+len(kept.IndexedDB) > 0 {
			err = visitor.run(limited, origin, originFunction("writeOrigin"), kept, new(any))
		}
		if err == nil && len(kept.SessionStorage) > 0 {
			err = receiver.seed(limited, origin, kept.SessionStorage)
		}
		if cancel(); err != nil {
			return fmt.Errorf("cannot write the storage of %s: %w", origin, err)
		}
		b.mu.Lock()
		b.origins.loaded[origin] = true
		b.mu.Unlock()
	}
	return nil
}

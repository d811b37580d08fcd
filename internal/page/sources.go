package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/base/ring"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/policy"
)

const (
	// sourcesRoom bounds the scripts and maps that a session keeps, in bytes.
	sourcesRoom = 64 << 20
	// mapPatience is how long a reply that is about something else waits for source maps.
	mapPatience = 3 * time.Second
)

// sourceCache holds files by the request that brought them, or by their hash.
type sourceCache struct {
	mu    sync.Mutex
	files *ring.Ring[string, *sourcemap.File]
}

// Sources finds the origins of places, for one command. Close it after use.
type Sources struct {
	page     *Page
	records  map[string][]logs.Record
	requests int
	files    map[string]*sourcemap.File
	debugger engine.Debugger
	// refusal is why there is no debugger.
	refusal error
}

// Sources asks nothing of the browser until a place is looked up.
func (p *Page) Sources() *Sources { return &Sources{page: p, files: map[string]*sourcemap.File{}} }

// Close turns the debugger off, if it was needed.
func (s *Sources) Close() {
	if s.debugger != nil {
		s.debugger.Close()
	}
}

// Debugger turns the tab's debugger on, once.
func (s *Sources) Debugger(ctx context.Context) (engine.Debugger, error) {
	if s.debugger == nil && s.refusal == nil {
		var tab engine.Debuggable
		if tab, s.refusal = s.page.Debuggable(); s.refusal == nil {
			s.debugger, s.refusal = tab.Debug(ctx)
		}
	}
	return s.debugger, s.refusal
}

// Debuggable returns the tab, if its code can be examined.
func (p *Page) Debuggable() (engine.Debuggable, error) {
	tab, err := engine.Debugging.In(p.tab.Tab)
	if limited, ok := p.browser.engine.(engine.Limited); ok && limited.Limit(engine.Debugging).Total {
		err = engine.Debugging.Require(nil)
	}
	return tab, err
}

// Locate places the calls of a stack that was taken at some time. A file may have been served anew since.
func (s *Sources) Locate(ctx context.Context, stack []engine.CallSite, when time.Time) []engine.CallSite {
	stack = slices.Clone(stack)
	for i, site := range stack {
		if site.Original.File == "" && site.Line > 0 {
			stack[i], _ = s.Origin(ctx, site, when)
		}
	}
	return stack
}

// Origin places one call, and also gives its original file, if a map has it.
func (s *Sources) Origin(
	ctx context.Context, site engine.CallSite, when time.Time,
) (engine.CallSite, *sourcemap.Source) {
	if site.Library = sourcemap.IsLibrary(site.URL); site.Library {
		return site, nil
	}
	return s.File(ctx, site.URL, when).Locate(site, s.page.options.Folder)
}

// File is the script or document that an address stood for at some time. Its text is empty if that is not known.
func (s *Sources) File(ctx context.Context, address string, when time.Time) *sourcemap.File {
	// An action may have loaded more since the last look.
	if s.records == nil || s.requests != s.page.browser.requests.Count() {
		s.records, s.requests = map[string][]logs.Record{}, s.page.browser.requests.Count()
		for _, each := range s.page.browser.requests.Select(IsCode) {
			s.records[each.URL] = append(s.records[each.URL], each)
		}
	}
	records := s.records[address]
	earlier := slices.DeleteFunc(slices.Clone(records), func(each logs.Record) bool { return each.Started.After(when) })
	key := fmt.Sprint(address, " ", len(earlier))
	if s.files[key] == nil && len(earlier) > 0 {
		s.files[key] = s.Served(ctx, earlier[len(earlier)-1])
	}
	// The page's present script of that address is another one, if it was requested again.
	if s.files[key] == nil && len(earlier) == len(records) {
		if debugger, err := s.Debugger(ctx); err == nil {
			for _, script := range slices.Backward(debugger.Scripts()) {
				if script.URL == address && script.Line+script.Column == 0 {
					s.files[key] = s.Loaded(ctx, script)
					break
				}
			}
		}
	}
	if s.files[key] == nil {
		s.files[key] = sourcemap.NewFile(ctx, address, "", "", nil)
	}
	return s.files[key]
}

// IsCode reports whether a request has brought a script, a style sheet or a document.
func IsCode(record logs.Record) bool {
	return slices.Contains([]string{"script", "stylesheet", "document"}, record.Type) && record.Content != nil
}

// Served is the file that a request brought, or nil if the browser no longer has it.
func (s *Sources) Served(ctx context.Context, record logs.Record) *sourcemap.File {
	return s.cached(ctx, fmt.Sprint(record.Serial), func() *sourcemap.File {
		body, err := record.Content(ctx)
		if err != nil || len(body) == 0 {
			return nil
		} else if record.Type == "document" {
			return &sourcemap.File{URL: record.URL, Text: string(body)}
		}
		named := cmp.Or(record.Received.Get("SourceMap"), record.Received.Get("X-SourceMap"))
		return sourcemap.NewFile(ctx, record.URL, string(body), named, s.download)
	})
}

// Loaded is the file of a script or a sheet that the page holds, or nil if it is gone.
func (s *Sources) Loaded(ctx context.Context, script engine.Script) *sourcemap.File {
	read := func() *sourcemap.File {
		text, err := script.Text(ctx)
		if err != nil {
			return nil
		}
		return sourcemap.NewFile(ctx, cmp.Or(script.URL, s.page.LastURL()), string(text), script.MapURL, s.download)
	}
	if script.Hash == "" {
		return read()
	}
	return s.cached(ctx, script.URL+" "+script.Hash, read)
}

func (s *Sources) cached(ctx context.Context, key string, read func() *sourcemap.File) *sourcemap.File {
	cache := &s.page.browser.sources
	cache.mu.Lock()
	if cache.files == nil {
		cache.files = ring.New[string, *sourcemap.File](sourcesRoom, 0)
	}
	file, known := cache.files.Get(key)
	cache.mu.Unlock()
	if known {
		return file
	}
	// A map that came too late for this command may be in time for the next.
	if file = read(); file != nil && ctx.Err() == nil {
		cache.mu.Lock()
		defer cache.mu.Unlock()
		cache.files.Put(key, file)
	}
	return file
}

func (b *Browser) permitDownload(address string) error {
	if reason := b.guards.RefuseRequest(address, policy.ForResource); reason != "" {
		return errors.New(reason)
	} else if !strings.HasPrefix(address, "http") {
		return http.ErrNotSupported
	}
	return nil
}

func (s *Sources) download(ctx context.Context, address string) ([]byte, error) {
	if err := s.page.browser.permitDownload(address); err != nil {
		return nil, err
	}
	tab, err := s.page.Debuggable()
	if err != nil {
		return nil, err
	}
	return tab.Download(ctx, address, sourcemap.LargestMap)
}

// locating gives a function that places stacks, for a reply that must not wait long for them.
func (p *Page) locating(ctx context.Context) (locate logs.Locator, done func()) {
	sources, end := p.Sources(), time.Time{}
	return func(stack []engine.CallSite, when time.Time) []engine.CallSite {
		if end.IsZero() {
			end = time.Now().Add(mapPatience)
		}
		ctx, cancel := context.WithDeadline(ctx, end)
		defer cancel()
		return sources.Locate(ctx, stack, when)
	}, sources.Close
}

// SelectRequests lists the current tab's requests that match, with nothing masked.
func (p *Page) SelectRequests(matches func(logs.Record) bool) []logs.Record {
	return p.browser.requests.Select(func(each logs.Record) bool { return each.Tab == p.tab.id && matches(each) })
}

// MayRead reports whether the session's guards let a file be read.
func (p *Page) MayRead(path string) bool { return p.browser.guards.RefusePath(path, false) == "" }

package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
)

// Download is a file that a page sent.
type Download struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Complete is false while the file is still coming; Path then does not exist yet.
	Complete bool `json:"complete"`

	id, name string
	number   int
	failure  error
	reported bool
}

func (d Download) line() string {
	if !d.Complete {
		return "download " + display.Quote(d.Path) + " (still coming)"
	}
	return fmt.Sprintf("download %s (%d bytes)", display.Quote(d.Path), d.Bytes)
}

func (d Download) ended() bool { return d.Complete || d.failure != nil }

// downloads is guarded by Browser.mu.
type downloads struct {
	folder string
	begun  int
	// wanted is where the caller asked the next download to go.
	wanted string
	list   []*Download
}

const mostDownloads = 100

func (d *downloads) begin(e engine.DownloadBegan) {
	if len(d.list) == mostDownloads {
		d.list = d.list[1:]
	}
	path, name := d.wanted, safeFileName(e.Name)
	if info, err := os.Stat(path); path == "" || os.IsPathSeparator(path[len(path)-1]) || err == nil && info.IsDir() {
		path = d.freePath(cmp.Or(path, d.folder), name)
	}
	d.begun++
	d.wanted, d.list = "", append(d.list, &Download{Path: path, name: e.Name, id: e.ID, number: d.begun})
}

// safeFileName makes a server's suggestion one plain, visible name.
func safeFileName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, suggested)
	const longestStem, longestExtension = 120, 16
	name = strings.Trim(name, ". -")
	extension := filepath.Ext(name)
	if len(extension) > longestExtension {
		extension = ""
	}
	return cmp.Or(display.Shorten(strings.TrimSuffix(name, extension), longestStem), "download") + extension
}

func (d *downloads) freePath(folder, name string) string {
	extension := filepath.Ext(name)
	path := filepath.Join(folder, name)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil &&
			!slices.ContainsFunc(d.list, func(other *Download) bool { return other.Path == path }) {
			return path
		}
		path = filepath.Join(folder, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension))
	}
}

func (d *downloads) runningSince(begun int) bool {
	return slices.ContainsFunc(d.list, func(each *Download) bool { return each.number > begun && !each.ended() })
}

// drain returns the downloads that have begun or ended since the last reply, and lines for those that failed.
func (d *downloads) drain() (news []Download, failed []string) {
	const mostReported = 10
	for _, each := range d.list {
		switch {
		case len(news)+len(failed) == mostReported:
		case each.failure != nil:
			failed = append(failed, "download "+display.Quote(each.Path)+" failed: "+fault.From(each.failure).Message)
		case each.Complete || !each.reported:
			each.reported, news = true, append(news, *each)
		}
	}
	d.list = slices.DeleteFunc(d.list, func(each *Download) bool { return each.ended() })
	return news, failed
}

func (b *Browser) endDownload(e engine.DownloadEnded) {
	at := slices.IndexFunc(b.downloads.list, func(each *Download) bool { return each.id == e.ID })
	if at < 0 {
		return
	}
	download := b.downloads.list[at]
	download.id = ""
	go func() {
		content := contentIfSmall(e.Path)
		size, err := moveFile(e.Path, download.Path)
		b.mu.Lock()
		defer b.mu.Unlock()
		download.Bytes, download.Complete, download.failure = size, err == nil, cmp.Or(e.Failure, err)
		b.outcomes.keepDownload(*download, content)
		b.notify()
	}()
}

// moveFile copies, since the browser's folder may be on another disk.
func moveFile(from, to string) (int64, error) {
	if from == "" {
		return 0, fault.New(fault.Failed, "the transfer was refused or broke off")
	}
	defer os.Remove(from)
	source, err := os.Open(from)
	if err != nil {
		return 0, err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), files.WriteFrom(to, source, files.Ordinary)
}

// Download clicks a target and saves the file that this sends. A folder as path keeps the server's name for it.
func (p *Page) Download(ctx context.Context, target locator.Target, path string) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		a.resume = a.awaitDownload
		err := a.withElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) error {
			a.expectDownload(ctx, path)
			clicked, err := a.click(ctx, found, Click{}, 0)
			if err == nil {
				a.did("clicked", clicked)
			}
			return err
		})
		if err != nil {
			a.expectDownload(ctx, "")
			return err
		}
		return a.awaitDownload(ctx, true)
	})
}

// expectDownload sends the next download to a path, and has files saved that the browser would show. An empty
// path ends that.
func (p *Page) expectDownload(ctx context.Context, path string) {
	p.browser.mu.Lock()
	p.browser.downloads.wanted = path
	p.browser.mu.Unlock()
	// In an engine that cannot do this, only what the server sends as a download is saved.
	_ = p.emulate(context.WithoutCancel(ctx), func(next *engine.Emulation) { next.SavesFiles = path != "" })
}

// awaitDownload waits for the file that a click has asked for, unless the caller has declined a dialog on the way.
func (a *action) awaitDownload(ctx context.Context, wanted bool) (err error) {
	p, state := a.Page, &a.browser.downloads
	defer func() {
		if !errors.Is(err, engine.ErrDialog) {
			a.resume = nil
			a.expectDownload(ctx, "")
		}
	}()
	if !wanted {
		return nil
	}
	var download *Download
	begun, err := a.awaitEvent(ctx, p.options.Timeout, func() bool {
		if at := slices.IndexFunc(state.list, func(each *Download) bool { return each.number > a.downloads }); at >= 0 {
			download = state.list[at]
		}
		return download != nil
	})
	if err != nil {
		return err
	}
	if !begun {
		return fault.New(fault.Timeout, "no download began in %s", p.options.Timeout).
			WithHint("`snapshot` shows what the click did; a slow server needs a longer --timeout")
	}
	ended, err := a.awaitEvent(ctx, p.options.Navigation, func() bool { return download.ended() })
	if err != nil {
		return err
	}
	if !ended {
		return fault.New(fault.Timeout, "the download did not finish in %s", p.options.Navigation).
			WithHint("it goes on, and the file appears when it is whole; raise --timeout to wait for it")
	}
	if download.failure != nil {
		// It is this command's error, and so no problem of the next.
		p.browser.mu.Lock()
		defer p.browser.mu.Unlock()
		state.list = slices.DeleteFunc(state.list, func(each *Download) bool { return each == download })
	}
	return download.failure
}

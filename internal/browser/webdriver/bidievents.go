package webdriver

import (
	"cmp"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/reins/reins/internal/browser/engine"
)

const mostLoading = 1000

var lastExchange atomic.Int64

// bidiEvent has the parameters of every event that is used.
type bidiEvent struct {
	Context, Navigation, Type                  string
	Download, URL, SuggestedFilename, Filepath string
	Request                                    struct{ Request, URL, Method, Destination string }
}

// noteEvent finds the tab by its window's handle. Firefox does not tell which tab a frame is in.
func (b *Browser) noteEvent(method string, e bidiEvent) {
	tabs := b.openTabs()
	at := slices.IndexFunc(tabs, func(t *tab) bool { return t.handle == e.Context })
	if at >= 0 {
		tabs = tabs[at : at+1]
	}
	// Waiting too long beats replying too soon, so what a frame does counts for every tab.
	update := func(change func(*tab)) {
		for _, t := range tabs {
			t.update(func() { change(t) })
		}
	}
	request := engine.Request{
		Method: e.Request.Method, URL: e.Request.URL, Type: e.Request.Destination, Started: time.Now(),
	}
	switch download := cmp.Or(e.Download, e.URL); method {
	case "network.beforeRequestSent":
		// A drag or a key that has sent a request has had an effect.
		b.setup.Listen(engine.Exchange{
			Serial: lastExchange.Add(1), Method: request.Method, Type: request.Type, Started: request.Started, Ended: true,
		})
		if request.Type == "script" {
			update(func(t *tab) { t.noteLoading(e.Request.Request, request) })
		}
	case "network.responseCompleted", "network.fetchError":
		if request.Type == "script" {
			update(func(t *tab) { t.noteLoaded(e.Request.Request) })
		}
	case "browsingContext.userPromptOpened":
		update(func(t *tab) { t.lastPrompt = e.Type })
	case "browsingContext.downloadWillBegin":
		from := e.URL
		if at >= 0 {
			update(func(t *tab) { from, t.turnedToDownload = t.url, e.Navigation != "" })
		}
		// It cannot be stopped, so a refused file is deleted once it has come.
		cancel := func() { b.bidi.refused.Store(download, true) }
		b.setup.Listen(engine.DownloadBegan{ID: download, Name: e.SuggestedFilename, From: from, Cancel: cancel})
	case "browsingContext.downloadEnd":
		if _, refused := b.bidi.refused.LoadAndDelete(download); refused {
			_ = os.Remove(e.Filepath)
		} else {
			b.setup.Listen(engine.DownloadEnded{ID: download, Path: e.Filepath})
		}
	}
}

package page

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/logs"
)

const (
	mostKeptDownloads = 10
	mostNotes         = 1000
	// A small download is kept in memory, since cases that run at once may save under the same name.
	mostKeptBytes = 256 << 10
	// MostCheckedBytes bounds the download or the response that a check reads.
	MostCheckedBytes = 16 << 20
)

// outcomes is what checks ask about after the command that caused it has replied.
type outcomes struct {
	// downloads and notes are guarded by Browser.mu.
	notes        []string
	downloads    []Downloaded
	response     *APIResponse
	clockChanges int
}

// Downloaded is a complete file, under the name that its page gave it.
type Downloaded struct {
	Name, path string
	content    []byte
}

// APIResponse is the answer to the `request` command.
type APIResponse struct {
	Request string
	Status  int
	Body    string
}

func contentIfSmall(path string) []byte {
	if info, err := os.Stat(path); err != nil || info.Size() > mostKeptBytes {
		return nil
	}
	content, _ := os.ReadFile(path) // The saved file is then read instead.
	return content
}

func (o *outcomes) keepDownload(download Download, content []byte) {
	if download.Complete {
		o.downloads = append(o.downloads[max(len(o.downloads)+1-mostKeptDownloads, 0):],
			Downloaded{download.name, download.Path, content})
	}
}

// Content is the start of the file, up to MostCheckedBytes.
func (d Downloaded) Content() ([]byte, error) {
	if d.content != nil {
		return d.content, nil
	}
	file, err := os.Open(d.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MostCheckedBytes))
}

// Downloads lists the latest that are complete, and tells whether another is still coming.
func (p *Page) Downloads() (complete []Downloaded, running bool) {
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	return slices.Clone(p.browser.outcomes.downloads), p.browser.downloads.runningSince(0)
}

// LastResponse is nil before the first `request`.
func (p *Page) LastResponse() *APIResponse { return p.browser.outcomes.response }

// KeepResponse replaces it.
func (p *Page) KeepResponse(response *APIResponse) { p.browser.outcomes.response = response }

// Exchanges lists the requests in the log. It is whole if none has been dropped or cleared.
func (p *Page) Exchanges() (records []logs.Record, whole bool) {
	count := p.browser.requests.Count()
	records = p.browser.requests.Select(func(logs.Record) bool { return true })
	return records, len(records) >= count
}

// TabsOpened counts the tabs that the session has had.
func (p *Page) TabsOpened() int {
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	return p.browser.lastTab
}

// keepPersonsNote reports whether a note is one that `qa record` listens for.
func (o *outcomes) keepPersonsNote(text string) bool {
	note, is := strings.CutPrefix(text, "person ")
	if is && len(o.notes) < mostNotes && len(note) <= mostKeptBytes {
		o.notes = append(o.notes, note)
	}
	return is
}

// TakePersonsNotes returns what the pages have told of a person's input since the last call.
func (p *Page) TakePersonsNotes() (notes []string) {
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	notes, p.browser.outcomes.notes = p.browser.outcomes.notes, nil
	return notes
}

// Package har records requests as an HTTP Archive, version 1.2.
package har

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/guard/secret"
)

const (
	mostEntries  = 100_000
	mostBytes    = 256 << 20
	longestQueue = 4096
	// bodyTimeout is how long a busy page may hold up the recording for one body.
	bodyTimeout = 2 * time.Second
)

// Options says what goes into an archive.
type Options struct {
	// Content is which answers keep their bodies: text, all or none.
	Content string
	// Reveal leaves what looks like a credential unmasked.
	Reveal bool
}

// Recorder writes each request to a temporary file as it ends, so that memory does not grow with the archive.
type Recorder struct {
	options     Options
	requests    *logs.Requests
	credentials *secret.Set
	// before is the number of the last request before the recording began.
	before int
	jobs   chan func(context.Context)
	cancel context.CancelFunc
	closed <-chan struct{}

	// Only jobs touch the rest.
	spool   *os.File
	size    int64
	spans   map[int]span
	failure error
}

// span is where an entry lies in the spool.
type span struct {
	offset, length   int64
	failed, bodyless bool
}

// Start records the requests that begin from now on. Close must follow.
func Start(requests *logs.Requests, credentials *secret.Set, options Options) (*Recorder, error) {
	spool, err := os.CreateTemp("", "reins-har-*")
	if err != nil {
		return nil, fault.New(fault.Failed, "cannot make a temporary file in %s: %s", os.TempDir(), files.Cause(err)).
			WithHint("free some space there")
	}
	// Where an open file can be unlinked, not even a crash leaves it behind.
	_ = os.Remove(spool.Name())
	ctx, cancel := context.WithCancel(context.Background())
	r := &Recorder{
		options:     options,
		requests:    requests,
		credentials: credentials,
		before:      requests.Count(),
		jobs:        make(chan func(context.Context), longestQueue),
		cancel:      cancel,
		closed:      ctx.Done(),
		spool:       spool,
		spans:       map[int]span{},
	}
	go func() {
		defer os.Remove(spool.Name())
		defer spool.Close()
		for {
			select {
			case job := <-r.jobs:
				job(ctx)
			case <-ctx.Done():
				return
			}
		}
	}()
	return r, nil
}

// Close discards the recording.
func (r *Recorder) Close() { r.cancel() }

// Ended queues a finished exchange for recording. It does not block.
func (r *Recorder) Ended(serial int64) {
	select {
	case r.jobs <- func(ctx context.Context) { r.add(ctx, serial) }:
	default:
	}
}

func (r *Recorder) wantsBody(mime string) bool {
	isText := slices.ContainsFunc([]string{"text/", "json", "xml", "script", "urlencoded"},
		func(part string) bool { return strings.Contains(mime, part) })
	return r.options.Content == "all" || r.options.Content != "none" && isText
}

func (r *Recorder) add(ctx context.Context, serial int64) {
	record, found := r.requests.BySerial(serial)
	if !found || record.Number <= r.before || r.size >= mostBytes || len(r.spans) >= mostEntries {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, bodyTimeout)
	defer cancel()
	whole := record.Fetch(ctx, r.wantsBody(record.MIME))
	// Its cookies may have arrived while the body was fetched.
	if later, found := r.requests.BySerial(serial); found {
		whole.Record = later
	}
	encoded, _ := json.Marshal(entryOf(whole.Masked(r.credentials, r.options.Reveal))) // It is plain data.
	if _, err := r.spool.WriteAt(encoded, r.size); err != nil {
		r.failure = err
		return
	}
	r.spans[record.Number] = span{r.size, int64(len(encoded)), whole.Failed(), whole.Response.Missing != ""}
	r.size += int64(len(encoded))
}

// Saved describes an archive.
type Saved struct {
	Path     string `json:"path"`
	Requests int    `json:"requests"`
	Failed   int    `json:"failed"`
	// Bodyless counts the answers whose bodies the browser no longer had.
	Bodyless int `json:"bodies_missing"`
	// Dropped counts the requests that came too fast, or after the archive was full.
	Dropped int `json:"dropped"`
}

// IsOwn reports that the text holds nothing from a page.
func (Saved) IsOwn() bool { return true }

// Text begins with the path, on a line of its own.
func (s Saved) Text() string {
	text := fmt.Sprintf("%s\nrequests: %d, failed: %d", s.Path, s.Requests, s.Failed)
	if s.Bodyless > 0 {
		text += fmt.Sprint(", bodies missing: ", s.Bodyless)
	}
	if s.Dropped > 0 {
		text += fmt.Sprint(", dropped: ", s.Dropped)
	}
	return text
}

// Save writes the archive so far, unfinished requests too. The recording goes on.
func (r *Recorder) Save(ctx context.Context, path, version string) (Saved, error) {
	var saved Saved
	done, last := make(chan error, 1), r.requests.Count()
	job := func(context.Context) {
		for _, each := range r.requests.Select(func(each logs.Record) bool {
			_, has := r.spans[each.Number]
			return !has &&
				each.Number <= last
		}) {
			r.add(ctx, each.Serial)
		}
		if r.failure != nil {
			done <- fault.New(fault.Failed, "the recording could not be kept in %s: %s", os.TempDir(), files.Cause(r.failure)).
				WithHint("free some space there, and stop it again")
			r.failure = nil
			return
		}
		// An archive holds whatever the pages were sent.
		done <- cmp.Or(ctx.Err(), files.WriteWith(path, files.Private, func(out io.Writer) (err error) {
			saved, err = r.write(out, last, version)
			return err
		}))
	}
	for jobs := r.jobs; ; {
		select {
		case jobs <- job:
			jobs = nil
		case err := <-done:
			saved.Path = path
			return saved, err
		case <-r.closed:
			return Saved{}, context.Canceled
		case <-ctx.Done():
			return Saved{}, ctx.Err()
		}
	}
}

func (r *Recorder) write(out io.Writer, last int, version string) (saved Saved, err error) {
	creator, _ := json.Marshal(object{"name": "reins", "version": version}) // It is plain data.
	fmt.Fprintf(out, `{"log":{"version":"1.2","creator":%s,"entries":[`, creator)
	separator := "\n"
	for number := r.before + 1; number <= last; number++ {
		each, kept := r.spans[number]
		if !kept {
			saved.Dropped++
			continue
		}
		fmt.Fprint(out, separator)
		if _, err := io.Copy(out, io.NewSectionReader(r.spool, each.offset, each.length)); err != nil {
			return saved, err
		}
		if separator, saved.Requests = ",\n", saved.Requests+1; each.failed {
			saved.Failed++
		}
		if each.bodyless {
			saved.Bodyless++
		}
	}
	_, err = fmt.Fprint(out, "\n]}}\n")
	return saved, err
}

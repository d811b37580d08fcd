package logs

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/ring"
	"github.com/reins/reins/internal/browser/engine"
)

// The bounds of the request log in bytes. Failed requests have room of their own.
const (
	RequestRoom = 4 << 20
	FailureRoom = 1 << 20
)

// Record is an exchange as the log holds it, with nothing masked.
type Record struct {
	engine.Exchange
	// Number is the N of the request's id, rN.
	Number int
	Tab    string
}

// Events is always 1, since requests are never merged.
func (Record) Events() int { return 1 }

// Vital keeps failures through a flood of other requests.
func (r Record) Vital() bool { return r.Failed() }

// Requests is the requests of all of a session's tabs and workers. It is safe for concurrent use.
type Requests struct {
	mu      sync.Mutex
	records *ring.Ring[int64, Record]
	// count is the last number given, and latest the serial of the exchange that has it.
	count  int
	latest int64
}

// NewRequests returns an empty log.
func NewRequests() *Requests {
	return &Requests{records: ring.New[int64, Record](RequestRoom, FailureRoom)}
}

// Add stores a new exchange or updates a known one, and reports whether it has just ended.
func (r *Requests) Add(exchange engine.Exchange, tab string) (ended bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	earlier, known := r.records.Get(exchange.Serial)
	if !known {
		// An exchange that was cleared or dropped comes back only if it has failed.
		if exchange.Serial <= r.latest && !exchange.Failed() {
			return false
		}
		r.count, r.latest = r.count+1, max(r.latest, exchange.Serial)
		earlier.Number, earlier.Tab = r.count, tab
	}
	r.records.Put(exchange.Serial, Record{exchange, earlier.Number, earlier.Tab})
	return exchange.Ended && !earlier.Ended
}

// Count is how many requests there have been.
func (r *Requests) Count() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.count
}

// BySerial returns the latest state of an exchange.
func (r *Requests) BySerial(serial int64) (Record, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.records.Get(serial)
}

// Select returns the records that match, in the order of their start.
func (r *Requests) Select(matches func(Record) bool) (records []Record) {
	r.mu.Lock()
	for _, each := range r.records.All() {
		records = append(records, each)
	}
	r.mu.Unlock()
	records = slices.DeleteFunc(records, func(each Record) bool { return !matches(each) })
	slices.SortFunc(records, func(a, b Record) int { return cmp.Compare(a.Number, b.Number) })
	return records
}

// Find returns the record with a number.
func (r *Requests) Find(number int) (Record, error) {
	if found := r.Select(func(each Record) bool { return each.Number == number }); len(found) > 0 {
		return found[0], nil
	}
	missing := fault.New(fault.NotFound, "there is no request r%d", number)
	if number <= r.Count() {
		missing = fault.New(fault.NotFound, "request r%d is no longer in the log", number)
	}
	return Record{}, missing.WithHint("`network requests` lists them")
}

// RequestFilter chooses requests.
type RequestFilter struct {
	Failed  bool
	Matches func(Record) bool
	// Clear forgets what was chosen.
	Clear bool
}

// List gives a line for each chosen request.
func (r *Requests) List(filter RequestFilter, view View) Listing[Summary] {
	listing := Listing[Summary]{noun: "requests", budget: view.Budget, cleared: filter.Clear}
	listing.spell = func(each, _ *Summary) string { return each.line(view, view.Address(each.URL)) }
	records := r.Select(func(each Record) bool { return (!filter.Failed || each.Failed()) && filter.Matches(each) })
	for _, each := range records {
		each.URL = MaskURL(view.Credentials.Hide(each.URL))
		listing.entries = append(listing.entries, summarize(each, view.Budget))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if listing.dropped = r.records.Dropped(filter.Failed, filter.Clear); filter.Clear {
		for _, each := range records {
			r.records.Delete(each.Serial)
		}
	}
	return listing
}

// Summary is a request in brief.
type Summary struct {
	ID     string `json:"id"`
	Method string `json:"method"`
	URL    string `json:"url"`
	Type   string `json:"type"`
	// State is pending, finished, failed or cancelled.
	State        string    `json:"state"`
	Status       int       `json:"status,omitempty"`
	Failure      string    `json:"failure,omitempty"`
	Via          string    `json:"via,omitempty"`
	Bytes        int       `json:"bytes"`
	Milliseconds int64     `json:"ms"`
	Started      time.Time `json:"started"`
	Tab          string    `json:"tab,omitempty"`
	Worker       string    `json:"worker,omitempty"`
}

func summarize(record Record, budget int) Summary {
	summary := Summary{
		ID: fmt.Sprint("r", record.Number), Method: record.Method, URL: record.URL, Type: record.Type, State: "finished",
		Status: record.Status, Failure: record.Failure, Via: record.Via, Bytes: record.Transferred,
		Milliseconds: record.Elapsed.Milliseconds(), Started: record.Started.Truncate(time.Millisecond), Tab: record.Tab,
		Worker: record.Worker,
	}
	if budget > 0 {
		summary.URL = display.Shorten(summary.URL, budget/8)
	}
	switch {
	case record.Failure != "":
		summary.State = "failed"
	case record.Cancelled:
		summary.State = "cancelled"
	case !record.Ended:
		summary.State, summary.Milliseconds = "pending", time.Since(record.Started).Milliseconds()
	}
	return summary
}

func (s Summary) line(view View, address string) string {
	outcome := s.State
	if s.Status != 0 && s.Failure == "" {
		outcome = fmt.Sprint(s.Status)
	}
	line := fmt.Sprintf("%s %s %s %s %s", s.ID, outcome, display.Address(s.Method), address, s.Type)
	if s.Bytes > 0 {
		line += " " + Size(s.Bytes)
	}
	line += fmt.Sprintf(" %dms", s.Milliseconds)
	if s.Status != 0 && s.State == "pending" {
		line += " unfinished"
	}
	if s.Failure != "" {
		line += " " + display.Quote(s.Failure)
	}
	if s.Via != "" {
		line += " via " + s.Via
	}
	return line + view.sourceOf(s.Tab, s.Worker)
}

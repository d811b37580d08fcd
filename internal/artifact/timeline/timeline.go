// Package timeline copies a browser's trace, an event at a time, and finds in it the longest
// tasks and the hottest functions.
package timeline

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
)

// event is the part of the Trace Event Format that is used. Times are in microseconds.
type event struct {
	Name     string  `json:"name"`
	Phase    string  `json:"ph"`
	Start    float64 `json:"ts"`
	Duration float64 `json:"dur"`
	Process  int     `json:"pid"`
	Thread   int     `json:"tid"`
	ID       any     `json:"id"`
	Args     struct {
		Name string `json:"name"`
		Data struct {
			Type       string    `json:"type"`
			TimeDeltas []float64 `json:"timeDeltas"`
			Profile    struct {
				Nodes   []node `json:"nodes"`
				Samples []int  `json:"samples"`
			} `json:"cpuProfile"`
		} `json:"data"`
	} `json:"args"`
}

type thread struct{ process, id int }

// Timeline is what is remembered of a trace.
type Timeline struct {
	start, end float64
	names      map[thread]string
	// These hold only the longest.
	tasks, steps, warmUps []span
	profiles              []*profile
}

// Copy reads a trace and writes it to out, with each value passed through hide.
func Copy(out io.Writer, trace io.Reader, hide func([]byte) []byte) (*Timeline, error) {
	t := &Timeline{names: map[thread]string{}}
	if err := t.copy(out, json.NewDecoder(trace), hide); err != nil {
		return nil, fmt.Errorf("cannot read the browser's trace: %w", err)
	}
	for _, spans := range [][]span{t.tasks, t.steps, t.warmUps} {
		for i, each := range spans {
			spans[i].duration = min(each.duration, t.end-each.start)
		}
	}
	return t, nil
}

func (t *Timeline) copy(out io.Writer, decoder *json.Decoder, hide func([]byte) []byte) error {
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for separator := "{"; decoder.More(); separator = "," {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s%q:", separator, key)
		if key == "traceEvents" {
			err = t.copyEvents(out, decoder, hide)
		} else {
			_, err = copyValue(out, decoder, hide)
		}
		if err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "}")
	_, err := decoder.Token()
	return err
}

func (t *Timeline) copyEvents(out io.Writer, decoder *json.Decoder, hide func([]byte) []byte) error {
	if _, err := decoder.Token(); err != nil {
		return err
	}
	fmt.Fprint(out, "[")
	for separator := "\n"; decoder.More(); separator = ",\n" {
		fmt.Fprint(out, separator)
		raw, err := copyValue(out, decoder, hide)
		if err != nil {
			return err
		}
		var e event
		// Other kinds of event give the same names to other types, and those fields stay empty.
		_ = json.Unmarshal(raw, &e)
		t.note(&e)
	}
	fmt.Fprint(out, "\n]")
	_, err := decoder.Token()
	return err
}

func copyValue(out io.Writer, decoder *json.Decoder, hide func([]byte) []byte) ([]byte, error) {
	var raw json.RawMessage
	if err := decoder.Decode(&raw); err != nil {
		return nil, err
	}
	hidden := hide(raw)
	_, err := out.Write(hidden)
	return hidden, err
}

func (t *Timeline) note(e *event) {
	where := thread{e.Process, e.Thread}
	if e.Phase == "X" || e.Phase == "B" {
		t.end = max(t.end, e.Start+e.Duration)
	}
	// Chrome writes a begin event without an end only for work that had not finished, as on a page that hangs.
	if e.Phase == "B" {
		e.Duration = math.Inf(1)
	}
	switch e.Name {
	case "thread_name":
		t.names[where] = e.Args.Name
	case "TracingStartedInBrowser":
		t.start = e.Start
	case "Profile", "ProfileChunk":
		t.profileOf(e).add(e)
	case "CpuProfiler::StartProfiling":
		t.warmUps = keepLongest(t.warmUps, span{where, e.Start, e.Duration, ""})
	case "RunTask":
		t.tasks = keepLongest(t.tasks, span{where, e.Start, e.Duration, ""})
	default:
		if what := stepOf(e); what != "" {
			t.steps = keepLongest(t.steps, span{where, e.Start, e.Duration, what})
		}
	}
}

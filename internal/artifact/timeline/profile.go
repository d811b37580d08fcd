package timeline

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/reins/reins/internal/browser/engine"
)

type node struct {
	ID       int   `json:"id"`
	Parent   int   `json:"parent,omitempty"`
	Children []int `json:"children,omitempty"`
	Call     call  `json:"callFrame"`
}

// call counts lines and columns from 0.
type call struct {
	Function string   `json:"functionName"`
	Script   scriptID `json:"scriptId"`
	URL      string   `json:"url"`
	Line     int      `json:"lineNumber"`
	Column   int      `json:"columnNumber"`
}

// scriptID is a number in a trace, and a string in a .cpuprofile.
type scriptID int

func (id scriptID) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `"%d"`, id), nil }

// profile is the samples of one thread. The browser's buffer bounds them.
type profile struct {
	id      string
	thread  thread
	start   float64
	nodes   map[int]node
	samples []int32
	// deltas holds the microseconds before each sample.
	deltas []int32
}

func (t *Timeline) profileOf(e *event) *profile {
	id := fmt.Sprint(e.Process, e.ID)
	at := slices.IndexFunc(t.profiles, func(each *profile) bool { return each.id == id })
	if at < 0 {
		at, t.profiles = len(t.profiles), append(t.profiles, &profile{id: id, nodes: map[int]node{}})
	}
	return t.profiles[at]
}

func (p *profile) add(e *event) {
	data := &e.Args.Data
	// The chunks are written by a different thread from the one that they describe.
	if e.Name == "Profile" {
		p.thread, p.start = thread{e.Process, e.Thread}, e.Start
	}
	for _, each := range data.Profile.Nodes {
		p.nodes[each.ID] = each
	}
	for i := range min(len(data.Profile.Samples), len(data.TimeDeltas)) {
		p.samples, p.deltas = append(p.samples, int32(data.Profile.Samples[i])), append(p.deltas, int32(data.TimeDeltas[i]))
	}
}

// spend adds the microseconds that each of the page's functions took between two times to spent. It returns the time
// taken by reins's own script.
func (p *profile) spend(from, to float64, spent map[engine.CallSite]float64) (own float64) {
	byNode, now := map[int32]float64{}, p.start
	for i := 0; i+1 < len(p.samples) && now < to; i++ {
		if now += float64(p.deltas[i]); now >= from {
			byNode[p.samples[i]] += min(float64(p.deltas[i+1]), to-now)
		}
	}
	for id, time := range byNode {
		// What has no address is the browser's or reins's own, and counts for whoever called it.
		each, inScript := p.nodes[int(id)], false
		for each.Call.URL == "" && each.Parent != 0 {
			each, inScript = p.nodes[each.Parent], inScript || each.Call.Script != 0
		}
		if c := each.Call; c.URL != "" {
			spent[engine.CallSite{Function: c.Function, URL: c.URL, Line: c.Line + 1, Column: c.Column + 1}] += time
		} else if inScript {
			own += time
		}
	}
	return own
}

// WriteProfile writes the samples as a .cpuprofile. That format knows one thread, so the threads follow one another.
func (t *Timeline) WriteProfile(out io.Writer) error {
	const root = 1
	nodes := []node{{ID: root, Call: call{Function: "(root)", Line: -1, Column: -1}}}
	samples, deltas, length := []int{}, []int32{}, 0
	for _, each := range t.profiles {
		renamed := map[int]int{}
		// A node's id is higher than its parent's.
		for _, id := range slices.Sorted(maps.Keys(each.nodes)) {
			parent, known := renamed[each.nodes[id].Parent]
			if renamed[id] = root; known {
				renamed[id] = len(nodes) + 1
				nodes[parent-1].Children = append(nodes[parent-1].Children, renamed[id])
				nodes = append(nodes, node{ID: renamed[id], Call: each.nodes[id].Call})
			}
		}
		for i, sample := range each.samples {
			samples, deltas = append(samples, max(renamed[int(sample)], root)), append(deltas, each.deltas[i])
			length += int(each.deltas[i])
		}
	}
	return json.NewEncoder(out).Encode(struct {
		Nodes   []node  `json:"nodes"`
		Start   int     `json:"startTime"`
		End     int     `json:"endTime"`
		Samples []int   `json:"samples"`
		Deltas  []int32 `json:"timeDeltas"`
	}{nodes, int(t.start), int(t.start) + length, samples, deltas})
}

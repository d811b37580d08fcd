package timeline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
)

const (
	// longTask is the length from which a task is felt as a delay, in microseconds.
	longTask      = 50_000
	mostTasks     = 5
	mostFunctions = 8
)

type span struct {
	thread          thread
	start, duration float64
	what            string
}

func longestFirst(a, b span) int { return cmp.Compare(b.duration, a.duration) }

func keepLongest(spans []span, next span) []span {
	const most, shortest = 5000, 1000
	if next.duration < shortest {
		return spans
	}
	if spans = append(spans, next); len(spans) == 2*most {
		slices.SortFunc(spans, longestFirst)
		return spans[:most]
	}
	return spans
}

var stepNames = map[string]string{
	"TimerFire": "timer", "FireAnimationFrame": "animation frame", "FireIdleCallback": "idle callback",
	"RunMicrotasks": "promises", "EvaluateScript": "script", "v8.evaluateModule": "script", "FunctionCall": "script",
	"ParseHTML": "parsing", "Layout": "layout", "UpdateLayoutTree": "styles", "Paint": "painting", "PrePaint": "painting",
	"MajorGC": "garbage collection",
}

func stepOf(e *event) string {
	if e.Name == "EventDispatch" {
		return display.Address(display.Shorten(e.Args.Data.Type, 40)) + " event"
	}
	return stepNames[e.Name]
}

// Summary is the short answer to why a page is slow. Times are in milliseconds.
type Summary struct {
	Path   string  `json:"path"`
	Length float64 `json:"ms"`
	// Cut is true if the browser's buffer filled up before the end.
	Cut       bool       `json:"cut,omitempty"`
	LongTasks int        `json:"long_tasks"`
	Tasks     []Task     `json:"longest_tasks"`
	Functions []Function `json:"hottest_functions"`

	view logs.View
}

// Task is a stretch in which a thread could do nothing else.
type Task struct {
	Length float64 `json:"ms"`
	Start  float64 `json:"start_ms"`
	// What is its longest step, and Hottest the function that it spent most in.
	What    string           `json:"what"`
	Hottest *engine.CallSite `json:"hottest,omitempty"`
	Worker  bool             `json:"worker,omitempty"`
}

// Function has the time spent in its own code, and in the browser's on its behalf.
type Function struct {
	Self float64 `json:"self_ms"`
	engine.CallSite
}

func milliseconds(microseconds float64) float64 { return math.Round(microseconds/100) / 10 }

// Summary covers the threads that run a page's scripts, with as many lines as the budget allows.
func (t *Timeline) Summary(path string, cut bool, view logs.View) Summary {
	const roomPerLine = 600
	s := Summary{Path: path, Length: milliseconds(t.end - t.start), Cut: cut, Tasks: []Task{}, view: view}
	lines := math.MaxInt
	if view.Budget > 0 {
		lines = view.Budget / roomPerLine
	}
	slices.SortFunc(t.tasks, longestFirst)
	slices.SortStableFunc(t.steps, longestFirst)
	for _, task := range t.tasks {
		name := t.names[task.thread]
		isWorker := strings.HasSuffix(name, "Worker thread")
		if name != "CrRendererMain" && !isWorker {
			continue
		}
		if task.duration < longTask && len(s.Tasks) >= min(mostTasks, lines/2) {
			break
		}
		if t.isOverhead(task) {
			continue
		}
		if task.duration >= longTask {
			s.LongTasks++
		}
		if len(s.Tasks) < min(mostTasks, lines/2) {
			s.Tasks = append(s.Tasks, t.describe(task, isWorker))
		}
	}
	s.Functions = t.hottest(func(*profile) bool { return true }, 0, math.Inf(1), min(mostFunctions, lines-len(s.Tasks)))
	place := func(site *engine.CallSite) { *site = view.Placed([]engine.CallSite{*site}, time.Now())[0] }
	for i := range s.Functions {
		place(&s.Functions[i].CallSite)
	}
	for _, task := range s.Tasks {
		if task.Hottest != nil {
			place(task.Hottest)
		}
	}
	return s
}

// isOverhead reports whether a task was mostly spent on reins's own script, or on starting the profiler.
func (t *Timeline) isOverhead(task span) bool {
	own, end := 0.0, task.start+task.duration
	for _, each := range t.profiles {
		if each.thread == task.thread {
			own += each.spend(task.start, end, map[engine.CallSite]float64{})
		}
	}
	for _, each := range t.warmUps {
		if each.thread == task.thread && each.start >= task.start && each.start < end {
			own += each.duration
		}
	}
	// A task that hangs is reported even if it is reins's own.
	return own > task.duration/2 && end < t.end
}

func (t *Timeline) describe(task span, isWorker bool) Task {
	described := Task{
		Length: milliseconds(task.duration), Start: milliseconds(max(task.start-t.start, 0)), What: "other", Worker: isWorker,
	}
	end := task.start + task.duration
	if at := slices.IndexFunc(t.steps, func(step span) bool {
		return step.thread == task.thread && step.start >= task.start && step.start < end
	}); at >= 0 {
		described.What = t.steps[at].what
	}
	isOwnThread := func(p *profile) bool { return p.thread == task.thread }
	if hottest := t.hottest(isOwnThread, task.start, end, 1); len(hottest) > 0 {
		described.Hottest = &hottest[0].CallSite
	}
	return described
}

func (t *Timeline) hottest(among func(*profile) bool, from, to float64, most int) []Function {
	const longestName, longestURL = 80, 300
	spent := map[engine.CallSite]float64{}
	for _, each := range t.profiles {
		if among(each) {
			each.spend(from, to, spent)
		}
	}
	functions := []Function{}
	for _, site := range slices.SortedFunc(maps.Keys(spent), func(a, b engine.CallSite) int {
		return cmp.Compare(spent[b], spent[a])
	}) {
		if self := milliseconds(spent[site]); self > 0 && len(functions) < most {
			site.Function, site.URL =
				display.Shorten(site.Function, longestName), display.Shorten(site.URL, longestURL)
			functions = append(functions, Function{self, site})
		}
	}
	return functions
}

// Text begins with the path, on a line of its own.
func (s Summary) Text() string {
	lines := []string{s.Path, fmt.Sprintf("%.1fs recorded; tasks over 50ms: %d", s.Length/1000, s.LongTasks)}
	if s.Cut {
		lines = append(lines, "! the browser's buffer filled up, so the end is missing")
	}
	if len(s.Tasks) > 0 {
		lines = append(lines, "longest tasks")
	}
	for _, task := range s.Tasks {
		line := fmt.Sprintf("  %gms at %.2fs %s", task.Length, task.Start/1000, task.What)
		if task.Worker {
			line += " in worker"
		}
		if task.Hottest != nil {
			line += ", most in " + s.view.Call(*task.Hottest)
		}
		lines = append(lines, line)
	}
	if len(s.Functions) > 0 {
		lines = append(lines, "hottest functions")
	}
	for _, each := range s.Functions {
		lines = append(lines, fmt.Sprintf("  %gms %s", each.Self, s.view.Call(each.CallSite)))
	}
	return strings.Join(lines, "\n")
}

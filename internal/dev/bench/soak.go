package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/app/demo"
)

// soaks are what `make soak` runs. Unlike a measurement, each can fail.
var soaks = []measurement{
	{
		"long", (*bench).longSession,
	},
	{"routes", (*bench).manyRoutes},
	{"chatty", (*bench).chattyPage},
	{"many", (*bench).manySessions},
	{"traps", (*bench).trapsUnderLoad},
}

// flat is the most by which a soak's late figure may exceed its early one.
const flat = 1.1

// shopping is one round of mixed commands, each with a pattern that its reply must match.
func (b *bench) shopping(round int) [][]string {
	term := fmt.Sprint("tea", round)
	return [][]string{
		{
			"Sign in", "open", b.shop + "/login",
		},
		{"Dashboard", "fill", "label=Email", demo.Email, "label=Password", demo.Password, "--submit"},
		{"Sencha", "click", `link "Browse teas"`},
		{"View cart", "click", `button "Add to cart"`, "--nth", "2"},
		{"Assam", "find", "Assam"},
		{"searchbox", "snapshot", "-i"},
		{term, "fill", `searchbox "Search"`, term},
		{"^" + term, "get", "value", `searchbox "Search"`},
		{term, "press", "Enter"},
		{"Teas", "back"},
		{"Help", "tab", "new", b.shop + "/help"},
		{"Help", "read"},
		{"t1", "tab", "close"},
		{"^200", "eval", fmt.Sprintf("console.log('round', %d), fetch('/help').then(answer => answer.status)", round)},
		{
			"round", "console",
		},
		{"/help", "network", "requests"},
		{"hovered", "hover", `link "Cart"`},
		{"png", "screenshot", "soak.png"},
		{"Teas", "reload"},
		{"", "cookies", "clear"},
	}
}

// longSession compares the daemon in the last fifth of a long run with the second fifth, when its logs have filled.
func (b *bench) longSession() {
	const commands, samples = 10_000, 50
	type sample [3]float64
	var seen []sample
	b.reins.run("open", b.shop)
	pid := b.reins.daemon()
	for done, round := 0, 0; done < commands && b.reins.err == nil; round++ {
		for _, step := range b.shopping(round) {
			b.reins.find(b.reins.run(step[1:]...), step[0])
			done++
		}
		if done%(commands/samples) == 0 {
			goroutines, _ := strconv.ParseFloat(b.reins.find(b.reins.run("status", "--json"), `"goroutines":(\d+)`), 64)
			descriptors, _ := os.ReadDir("/proc/" + pid + "/fd") // A daemon that has gone fails the next command.
			seen = append(seen, sample{statusMegabytes(pid, "VmRSS:"), goroutines, float64(len(descriptors))})
		}
	}
	if b.reins.err != nil {
		return
	}
	median := func(part []sample, which int) float64 {
		part = slices.SortedFunc(slices.Values(part), func(a, b sample) int { return int(1000 * (a[which] - b[which])) })
		return part[len(part)/2][which]
	}
	for which, what := range []string{"memory", "goroutines", "file descriptors"} {
		early, late := median(seen[samples/5:2*samples/5], which), median(seen[4*samples/5:], which)
		b.report.add(fmt.Sprintf("daemon's %s at %d commands, against %d", what, commands*9/10, commands*3/10),
			[]string{"MB", "", ""}[which], late, early, flat)
		if late > flat*early {
			b.reins.err = fmt.Errorf("the daemon's %s grew from %.1f to %.1f", what, early, late)
		}
	}
}

// manyRoutes goes from route to route of the gallery, in one document.
func (b *bench) manyRoutes() {
	const early, late = 500, 2000
	// In megabytes. The heap has the app's own growth and compiled code too. A route's refs would take far more.
	const mostHeapPerRoute = 0.001
	// The data grids keep memory of their own at each visit, with or without reins.
	routes := []string{"radix", "reactselect", "drag"}
	b.reins.run("open", b.gallery, "--args", "--js-flags=--expose-gc,--enable-precise-memory-info")
	pid := b.reins.daemon()
	var daemon, heap []float64
	for i := 1; i <= late && b.reins.err == nil; i++ {
		route := routes[i%len(routes)]
		b.reins.find(b.reins.run("click", `link "`+route+`"`), "The "+route+" page")
		if i == early || i == late {
			used, _ := strconv.ParseFloat(b.reins.find(b.reins.run("eval", "gc(), gc(), performance.memory.usedJSHeapSize"), `\d+`), 64)
			daemon, heap = append(daemon, statusMegabytes(pid, "VmRSS:")), append(heap, used/1e6)
		}
	}
	if b.reins.err != nil {
		return
	}
	b.report.add("daemon's memory at 2,000 routes, against 500", "MB", daemon[1], daemon[0], flat)
	b.report.add("the page's heap, with the app's own", "MB", heap[1], heap[0], 0)
	if daemon[1] > flat*daemon[0] || heap[1]-heap[0] > (late-early)*mostHeapPerRoute {
		b.reins.err = fmt.Errorf("the daemon went from %.1f to %.1f MB, and the page's heap from %.1f to %.1f",
			daemon[0], daemon[1], heap[0], heap[1])
	}
}

// chattyPage logs and fetches without pause for two minutes. The daemon's logs are full after the first.
func (b *bench) chattyPage() {
	const chatter = `globalThis.fetched = 0; void (async () => { for (;;) {
		await fetch('/assets/shop.css?' + ++fetched).then((answer) => answer.text());
		for (let i = 0; i < 5; i++) console.log('message', fetched, {i});
	} })()`
	b.reins.run("open", b.shop)
	b.reins.run("eval", chatter)
	pid := b.reins.daemon()
	var seen [2]memory
	for i := range seen {
		time.Sleep(time.Minute)
		seen[i] = memory{statusMegabytes(pid, "VmRSS:"), residentTree(pid)}
	}
	b.report.add("daemon's memory after two minutes of chatter, against one", "MB", seen[1].own, seen[0].own, flat)
	b.report.add("the same, with its browser", "MB", seen[1].all, seen[0].all, 0)
	b.report.note("the chatty page made %s requests, with 5 messages for each",
		b.reins.find(b.reins.run("eval", "fetched"), `^\d{4,}`))
	if seen[1].own > flat*seen[0].own {
		b.reins.err = fmt.Errorf("the daemon's memory grew from %.1f to %.1f", seen[0].own, seen[1].own)
	}
}

// manySessions has each session keep its own name in a cookie, in storage and in a field.
func (b *bench) manySessions() {
	const sessions, rounds = 20, 5
	failures := make([]error, sessions)
	var running sync.WaitGroup
	for i := range sessions {
		running.Go(func() {
			name, own := fmt.Sprint("crowd", i), *b.reins
			own.env = append(slices.Clone(own.env), "REINS_SESSION="+name, "REINS_TIMEOUT=60s")
			own.run("open", b.shop)
			own.run("eval", fmt.Sprintf("document.cookie = '%[1]s=1'; localStorage.%[1]s = 1", name))
			for range rounds {
				own.run("reload")
				own.run("fill", `searchbox "Search"`, name)
				marks := own.run(
					"eval",
					"[document.cookie, ...Object.keys(localStorage), "+
						"document.querySelector('[type=search]').value].join().match(/crowd\\d+/g).join()",
				)
				own.find(marks, fmt.Sprintf(`^"%[1]s,%[1]s,%[1]s"`, name))
			}
			failures[i] = own.err
		})
	}
	running.Wait()
	b.reins.run("close", "--all")
	b.reins.err = errors.Join(append(failures, b.reins.err)...)
	b.report.note("%d sessions at once each saw only their own cookies, storage and fields", sessions)
}

// trapsUnderLoad allows a trap to run out of time, but not to go wrong silently.
func (b *bench) trapsUnderLoad() {
	const runs = 5
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	for range runtime.NumCPU() {
		go func() {
			for ctx.Err() == nil { //nolint:revive // Spinning is the point.
			}
		}()
	}
	// Side by side, since a run spends most of its time waiting.
	outputs := make([][]byte, runs)
	var running sync.WaitGroup
	for i := range runs {
		running.Go(func() {
			traps := exec.CommandContext(ctx, "testdata/traps/run", b.reins.program)
			traps.Env = append(os.Environ(), "REINS_EXECUTABLE_PATH="+b.browser)
			outputs[i], _ = traps.Output() // Its last line says how it went.
		})
	}
	running.Wait()
	for _, output := range outputs {
		lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(string(output)), "\n"),
			func(line string) bool { return strings.HasPrefix(line, "ok ") })
		b.reins.find(lines[max(len(lines)-1, 0)], "traps pass; 0 silently wrong$")
		fmt.Printf("with every core busy: %s\n", strings.Join(lines, "\n  "))
	}
}

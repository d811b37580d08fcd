package main

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
)

// click is a control of a page's own, and what shows that a click on it has worked.
type click struct {
	role, name string
	// target is how reins is given it by name. The first match is meant.
	target string
	// ours and theirs are what each tool's output must have after the nth click.
	ours, theirs func(n int) string
}

func always(pattern string) func(int) string { return func(int) string { return pattern } }

// compareClick times a click and the sight of its result, by ref and by name. The other tool needs a snapshot for that.
func (b *bench) compareClick(work string, goal float64, c click) {
	theirRef := regexp.QuoteMeta(c.role+` "`+c.name) + `[^"]*" \[.*?ref=(e\d+)`
	ours := b.reins.find(b.reins.run("click", c.target, "--nth", "1"), `clicked (@e\d+)`)
	theirs := b.peer.find(b.peer.run("snapshot"), theirRef)
	ourClicks, theirClicks := 1, 0
	ourClick := func(target ...string) func() {
		return func() {
			ourClicks++
			b.reins.find(b.reins.run(append([]string{"click"}, target...)...), c.ours(ourClicks))
		}
	}
	medians := b.turnAbout(ourClick(ours), ourClick(c.target, "--nth", "1"), func() {
		theirClicks++
		b.peer.run("click", "@"+theirs)
		after := b.peer.run("snapshot")
		b.peer.find(after, c.theirs(theirClicks))
		theirs = b.peer.find(after, theirRef)
	})
	b.report.add(work+", by ref", "ms", medians[0], medians[2], goal)
	b.report.add(work+", by name", "ms", medians[1], medians[2], goal)
}

// largePageClicks are the large page's own link, field and heading.
var largePageClicks = []click{
	{"link", "Process Parameters", `link "Process Parameters"`, always(`clicked @e\d+ link`), always("Process Parameters")},
	{"textbox", "Quick search", `textbox "Quick search"`, always(`clicked @e\d+ textbox`), always("Quick search")},
	{"heading", "Random numbers", `heading "Random numbers"`, always(`clicked @e\d+ heading`), always("Random numbers")},
}

// galleryHandler serves the built gallery, and takes what its widgets post.
func galleryHandler(folder string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(folder)))
	mux.HandleFunc("/log", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	return mux
}

func (b *bench) galleryPage() {
	b.open(b.gallery + "/#/mui")
	b.peer.run("wait", "--text", "Alerts")
	state := func(n int) string { return "Alerts are " + []string{"off", "on"}[n%2] }
	b.compareClick("React with MUI, click a switch and see", 1.5, click{"switch", "Alerts", `switch "Alerts"`, state, state})
}

// pager serves a table of ?rows=N rows with two buttons each, which are all made anew for each page.
func pager(w http.ResponseWriter, r *http.Request) {
	rows, _ := strconv.Atoi(r.URL.Query().Get("rows"))
	fmt.Fprintf(w, `<!doctype html><button onclick="draw()">Next</button><table id=t></table><script>
let page = 0;
function draw() {
  page++;
  t.innerHTML = Array.from({length: %d}, (_, i) =>
    '<tr><td>Invoice ' + (page * 1e4 + i) + '<td><button>Edit</button> <button>Delete</button>').join('');
}
draw();</script>`, cmp.Or(rows, 100))
}

// paging compares reins with itself, on a table of four times the rows.
func (b *bench) paging() {
	var works []func()
	for _, rows := range []string{"400", "100"} {
		b.reins.run("open", b.docs+"/pager?rows="+rows, "--session", "rows"+rows)
		defer b.reins.run("close", "--session", "rows"+rows)
		works = append(works, func() {
			b.reins.find(b.reins.run("click", `button "Next"`, "--session", "rows"+rows), `\+ +row "Invoice`)
		})
	}
	medians := b.turnAbout(works...)
	b.report.add("paging 400 rows, against reins's own 100", "ms", medians[0], medians[1], 4)
}

// coverage compares reins with itself, with and without --coverage.
func (b *bench) coverage() {
	sessions := []string{"counted", "plain"}
	for _, session := range sessions {
		b.reins.run("open", b.gallery+"/#/mui", "--session", session, fmt.Sprint("--coverage=", session == "counted"))
		defer b.reins.run("close", "--session", session)
	}
	for _, work := range [][2][]string{
		{{"check", `switch "Alerts"`}, {"uncheck", `switch "Alerts"`}},
		{{"select", `combobox "Size"`, "Large"}, {"select", `combobox "Size"`, "Small"}},
		{{"fill", "label=Due", "2031-03-09"}, {"fill", "label=Due", "2032-04-10"}},
		{{"click", `link "antd"`}, {"click", `link "radix"`}},
		{{"reload"}, {"reload"}},
	} {
		var works []func()
		for _, session := range sessions {
			turn := 0
			works = append(works, func() {
				b.reins.run(append([]string{"--session", session}, work[turn%2]...)...)
				turn++
			})
		}
		medians := b.turnAbout(works...)
		b.report.add("gallery with --coverage, against without: "+work[0][0], "ms", medians[0], medians[1], 1.5)
	}
}

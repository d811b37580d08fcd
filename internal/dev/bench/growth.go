package main

import (
	"net/http"
	"os"
	"strings"
)

const tenfoldPath = "/library/os-tenfold.html"

// docsHandler serves the Python docs, and beside the large page one with ten times its body.
func docsHandler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(pythonDocs)))
	mux.HandleFunc("/pager", pager)
	mux.HandleFunc(tenfoldPath, func(w http.ResponseWriter, r *http.Request) {
		page, err := os.ReadFile(pythonDocs + "/library/os.html")
		head, rest, _ := strings.Cut(string(page), "<body>")
		body, tail, found := strings.Cut(rest, "</body>")
		if err != nil || !found {
			http.NotFound(w, r)
			return
		}
		// A page that is cut short is reported by its size.
		_, _ = w.Write([]byte(head + "<body>" + strings.Repeat(body, 10) + "</body>" + tail))
	})
	return mux
}

// growth compares reins with itself, in two sessions.
func (b *bench) growth() {
	var works []func()
	var elements []string
	for _, each := range [][2]string{{"tenfold", tenfoldPath}, {"default", "/library/os.html"}} {
		run := func(args ...string) string {
			return b.reins.run(append(args, "--session", each[0], "--timeout", "2m")...)
		}
		run("open", b.docs+each[1])
		defer run("close")
		elements = append(elements, strings.TrimSpace(run("eval", "document.all.length")))
		ref := b.reins.find(run("snapshot"), `(@e\d+) textbox "Quick search"`)
		works = append(works, func() { run("snapshot") }, func() { b.reins.find(run("click", ref), "clicked") },
			func() { run("snapshot", "--all") })
	}
	for i, work := range []string{"default snapshot", "click and see", "snapshot --all"} {
		medians := b.turnAbout(works[i], works[3+i])
		b.report.add("ten times the large page, "+work+", against reins's own", "ms", medians[0], medians[1],
			[]float64{2, 2, 12}[i])
	}
	b.report.note("those pages have %s and %s elements", elements[0], elements[1])
	if info, err := os.Stat(b.reins.program); err == nil {
		b.report.add("the stripped binary, against its limit", "MB", float64(info.Size())/1e6, 25, 1)
	}
}

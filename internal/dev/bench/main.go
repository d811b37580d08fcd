// Command bench times reins and agent-browser turn about on the same browser. `make bench` and `make soak` run it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/app/demo"
	"github.com/reins/reins/internal/browser/launch"
)

const pythonDocs = "/usr/share/doc/python3.11/html"

// bench is what every measurement works with.
type bench struct {
	reins, peer *tool
	// Both tools run browser. cache holds what was installed for the comparison, and scratch what they write.
	browser, cache, scratch string
	// These are the addresses of the sample shop, the Python docs and the gallery.
	shop, docs, gallery string
	rounds              int
	report              report
}

type measurement struct {
	name string
	run  func(*bench)
}

// measurements are run in this order. -only chooses among them by name.
var measurements = []measurement{
	{"gallery", (*bench).galleryPage},
	{"large", (*bench).largePage},
	{"django", (*bench).djangoAdmin},
	{"paging", (*bench).paging},
	{"coverage", (*bench).coverage},
	{"growth", (*bench).growth},
	{"small", (*bench).smallPage},
	{"cold", (*bench).coldStart},
	{"shot", (*bench).oneShot},
	{"qa", (*bench).suites},
	{"gallery-qa", (*bench).gallerySuite},
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	b := &bench{}
	binary := flag.String("reins", "bin/reins", "the binary to measure")
	only := flag.String("only", "", "the measurements to run, separated by commas")
	flag.StringVar(&b.cache, "cache", ".cache", "the folder into which agent-browser was installed")
	flag.IntVar(&b.rounds, "rounds", 11, "how often to time each piece of work")
	soak := flag.Bool("soak", false, "run the soaks, which need no other tool")
	flag.Parse()
	if b.browser, err = launch.Find(os.Getenv("REINS_EXECUTABLE_PATH"), false); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if *binary, err = filepath.Abs(*binary); err != nil {
		return err
	}
	shop, docs := httptest.NewServer(demo.Handler()), httptest.NewServer(docsHandler())
	defer shop.Close()
	defer docs.Close()
	gallery := httptest.NewServer(galleryHandler(filepath.Join(b.cache, "gallery")))
	defer gallery.Close()
	b.shop, b.docs, b.gallery = shop.URL, docs.URL, gallery.URL
	chosen := soaks
	if b.reins, b.peer = newReins(b, *binary), (&tool{}); !*soak {
		chosen, b.peer = measurements, newAgentBrowser(b)
		fmt.Printf("%s against %s, on %s; medians of %d\n\n", strings.TrimSpace(b.reins.run("--version")),
			strings.TrimSpace(b.peer.run("--version")), b.browser, b.rounds)
	}
	for _, each := range chosen {
		if *only == "" || strings.Contains(","+*only+",", ","+each.name+",") {
			each.run(b)
			b.reins.close()
			b.peer.close()
		}
		if err := errors.Join(b.reins.err, b.peer.err); err != nil {
			return err
		}
	}
	return b.report.print(os.Stdout)
}

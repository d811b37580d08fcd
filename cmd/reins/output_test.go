package main

import (
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reins/reins/internal/dev/testkit"
)

func lastOutput(ts *testscript.TestScript) string {
	return ts.ReadFile("stdout") + ts.ReadFile("stderr")
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:` + pattern + `)$`) }

var refLine = regexp.MustCompile(`(?m)^[\s+~]*(@e\d+) (\S+)(?: (?:near=|value=)?("(?:[^"\\]|\\.)*"))?`)

func bindRef(ts *testscript.TestScript, _ bool, args []string) {
	skip := 0
	if len(args) == 4 {
		skip, _ = strconv.Atoi(args[3])
		skip--
	}
	for _, match := range refLine.FindAllStringSubmatch(lastOutput(ts), -1) {
		var name string
		_ = json.Unmarshal([]byte(match[3]), &name)
		if whole(args[1]).MatchString(match[2]) && whole(args[2]).MatchString(name) {
			if skip--; skip < 0 {
				ts.Setenv(args[0], match[1])
				return
			}
		}
	}
	ts.Fatalf("no such ref in the output")
}

func logged(ts *testscript.TestScript, negated bool, args []string) {
	site, _ := ts.Value("site").(*testkit.Site)
	count := func() (n int) {
		for _, entry := range site.Log() {
			if whole(args[0]).MatchString(entry) {
				n++
			}
		}
		return n
	}
	wanted := 1
	if len(args) == 2 {
		wanted, _ = strconv.Atoi(args[1])
	}
	if negated && count() > 0 || !negated && !testkit.Eventually(func() bool { return count() >= wanted }) ||
		len(args) == 2 && count() != wanted {
		ts.Fatalf("the page logged %q", site.Log())
	}
}

func under(ts *testscript.TestScript, _ bool, args []string) {
	if limit, _ := strconv.Atoi(args[0]); len(ts.ReadFile("stdout")) > limit {
		ts.Fatalf("it printed %d bytes", len(ts.ReadFile("stdout")))
	}
}

func checkImage(ts *testscript.TestScript, _ bool, args []string) {
	file, err := os.Open(ts.MkAbs(args[0]))
	ts.Check(err)
	defer file.Close()
	decoded, _, err := image.Decode(file)
	ts.Check(err)
	if size := fmt.Sprintf("%dx%d", decoded.Bounds().Dx(), decoded.Bounds().Dy()); !whole(args[1]).MatchString(size) {
		ts.Fatalf("the picture is %s", size)
	}
	for _, probe := range args[2:] {
		var x, y int
		var want string
		_, err := fmt.Sscanf(probe, "%d,%d=%s", &x, &y, &want)
		ts.Check(err)
		r, g, b, _ := decoded.At(x, y).RGBA()
		if got := fmt.Sprintf("%02x%02x%02x", r>>8, g>>8, b>>8); got != want {
			ts.Fatalf("the pixel at %d,%d is %s", x, y, got)
		}
	}
}

func exitsWith(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || !strings.HasSuffix(err.Error(), "exit status "+args[0]) {
		ts.Fatalf("it ended with %v", err)
	}
}

func fetch(ts *testscript.TestScript, negated bool, args []string) {
	response, err := http.Get(args[0])
	ts.Check(err)
	defer response.Body.Close()
	if ok := response.StatusCode == http.StatusOK; ok == negated {
		ts.Fatalf("it answered %s", response.Status)
	}
	_, err = io.Copy(ts.Stdout(), response.Body)
	ts.Check(err)
}

func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(lastOutput(ts))
	if match == nil {
		ts.Fatalf("nothing in the output matches")
	}
	ts.Setenv(args[0], match[1])
}

func tally(ts *testscript.TestScript) (commands, bytes int) {
	_, _ = fmt.Sscan(ts.Getenv("TALLY"), &commands, &bytes) // Before the first command it is unset.
	return commands, bytes
}

func counted(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("reins", args...))
	commands, bytes := tally(ts)
	ts.Setenv("TALLY", fmt.Sprint(commands+1, bytes+len(lastOutput(ts))))
}

func spent(ts *testscript.TestScript, _ bool, args []string) {
	mostCommands, _ := strconv.Atoi(args[0])
	mostBytes, _ := strconv.Atoi(args[1])
	commands, bytes := tally(ts)
	if ts.Logf("%d commands printed %d bytes", commands, bytes); commands > mostCommands || bytes > mostBytes {
		ts.Fatalf("that is too much")
	}
}

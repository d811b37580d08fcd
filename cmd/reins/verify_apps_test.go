//go:build apps && unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/verify"
)

type istanbulPlace struct{ Line, Column int }

type istanbulRange struct{ Start, End istanbulPlace }

// edited is what testdata/coverage/edit.js prints.
type edited struct {
	Path, Text, Instrumented string
	StatementMap             map[string]istanbulRange
	FnMap                    map[string]struct{ Decl, Loc istanbulRange }
	BranchMap                map[string]struct {
		Type      string
		Locations []istanbulRange
	}
}

// ran is Istanbul's verdict on a line. For one on which no statement starts it has none of its own, and the
// function that starts there, or else the innermost statement or branch around it, decides.
func (e edited) ran(line int, hits map[string]bool) (ran, isOwn bool) {
	hit := func(words ...string) bool { return hits[e.Path+" "+strings.Join(words, " ")] }
	for id, each := range e.StatementMap {
		if each.Start.Line == line {
			ran, isOwn = ran || hit("s", id), true
		}
	}
	if isOwn {
		return ran, true
	}
	text := strings.Split(e.Text, "\n")[line-1]
	at := istanbulPlace{line, len(text) - len(strings.TrimLeft(text, " })],"))}
	isBefore := func(a, b istanbulPlace) bool { return a.Line < b.Line || a.Line == b.Line && a.Column <= b.Column }
	ran, innermost := hit("loaded"), istanbulPlace{}
	consider := func(each istanbulRange, wasHit bool) {
		if isBefore(each.Start, at) && !isBefore(each.End, at) && isBefore(innermost, each.Start) {
			ran, innermost = wasHit, each.Start
		}
	}
	for id, each := range e.FnMap {
		if each.Decl.Start.Line == line {
			return hit("f", id), false
		}
		consider(each.Loc, hit("f", id))
	}
	for id, each := range e.StatementMap {
		// A catch clause lies within the try statement, and has no counter but those of its own statements.
		if strings.Contains(text, "catch") && each.Start.Line == line+1 {
			return hit("s", id), false
		}
		consider(each, hit("s", id))
	}
	for id, branch := range e.BranchMap {
		for i, each := range branch.Locations {
			if branch.Type != "if" {
				consider(each, hit("b", id, strconv.Itoa(i)))
			}
		}
	}
	return ran, false
}

type verifyFigures struct{ edits, lines, agreed, stale, failures, cases, chosen int }

type editedApp struct {
	testkit.Editable
	suite, home string
	figures     *verifyFigures
}

func (a editedApp) run(t *testing.T, args ...string) string {
	reins := exec.Command("reins", args...)
	reins.Dir = a.Folder
	reins.Env = append(os.Environ(), "REINS_HOME="+a.home, "REINS_EXECUTABLE_PATH="+testkit.Executable(t), "REINS_TIMEOUT=20s")
	reply, _ := reins.Output() // A failure is judged by what it says.
	return string(reply)
}

func (a editedApp) write(t *testing.T, file, text string) {
	if err := os.WriteFile(filepath.Join(a.Folder, file), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (a editedApp) edit(t *testing.T, file string, seed int) (made edited) {
	if err := json.Unmarshal(a.Edit(t, file, seed), &made); err != nil {
		t.Fatal(err)
	}
	return made
}

// with serves the app with other texts in some files.
func (a editedApp) with(t *testing.T, name string, texts map[string]string, use func(t *testing.T, address string)) {
	t.Run(name, func(t *testing.T) {
		for file, text := range texts {
			defer a.write(t, file, a.read(t, file))
			a.write(t, file, text)
		}
		use(t, a.Serve(t))
	})
}

func (a editedApp) read(t *testing.T, file string) string {
	text, err := os.ReadFile(filepath.Join(a.Folder, file))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// outcomes tells for each case of a report whether it passed.
func (a editedApp) outcomes(t *testing.T, out string) map[string]bool {
	read, err := report.Read(filepath.Join(a.Folder, out, "report.json"))
	if err != nil {
		t.Fatal(err)
	}
	passed := map[string]bool{}
	for _, each := range read.Findings {
		if passed[each.TestName] = !each.IsBad(); each.IsBad() {
			t.Log(each.TestName, report.Headline(each.Detail))
		}
	}
	return passed
}

// istanbul runs the suite on the instrumented files, and returns the counters that were hit.
func (a editedApp) istanbul(t *testing.T, files ...edited) map[string]bool {
	var mu sync.Mutex
	hits, texts := map[string]bool{}, map[string]string{}
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		hits[string(body)] = true
	}))
	reporter, err := os.ReadFile("../../testdata/coverage/report.js")
	if err != nil {
		t.Fatal(err)
	}
	a.write(t, ".report.js", fmt.Sprintf("const COLLECTOR = %q;\n%s", collector.URL, reporter))
	for _, each := range files {
		texts[each.Path] = each.Instrumented
	}
	a.with(t, "istanbul", texts, func(t *testing.T, address string) {
		a.run(t, "qa", "run", a.suite, "--url", address, "--out", ".istanbul", "--init-script", ".report.js")
		a.outcomes(t, ".istanbul")
	})
	collector.Close()
	return hits
}

// compare holds verify's verdict on some lines against Istanbul's.
func compare(t *testing.T, file edited, lines []int, verdict verify.Verdict, hits map[string]bool) (compared, agreed int) {
	var said verify.FileLines
	if at := slices.IndexFunc(verdict.Files, func(each verify.FileLines) bool { return each.File == file.Path }); at >= 0 {
		said = verdict.Files[at]
	}
	for _, line := range lines {
		ran, isOwn := file.ran(line, hits)
		saysRan, saysNot := slices.Contains(said.Ran, line), slices.Contains(said.NotRun, line)
		if !isOwn && !saysRan && !saysNot {
			continue
		}
		place := fmt.Sprintf("%s:%d: %s", file.Path, line, strings.TrimSpace(strings.Split(file.Text, "\n")[line-1]))
		switch compared++; {
		case saysRan && !ran:
			t.Errorf("called run, and was not: %s", place)
		case saysRan || saysNot && !ran:
			agreed++
		default:
			t.Logf("Istanbul says %t, and verify counts it: %t: %s", ran, saysNot, place)
		}
	}
	return compared, agreed
}

func (a editedApp) verify(t *testing.T, args ...string) verify.Verdict {
	var reply struct{ Data verify.Verdict }
	if text := a.run(t, append([]string{"verify", "--json", "--out", ".whole"}, args...)...); json.Unmarshal([]byte(text), &reply) != nil ||
		reply.Data.Base == "" {
		t.Fatal(text)
	}
	return reply.Data
}

func (a editedApp) changedLines(t *testing.T) (lines []int) {
	git := exec.Command("git", "diff", "-U0", "-w", "--histogram")
	git.Dir = a.Folder
	out, err := git.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range regexp.MustCompile(`(?m)^@@ \S+ \+(\d+)(?:,(\d+))?`).FindAllStringSubmatch(string(out), -1) {
		from, _ := strconv.Atoi(found[1])
		count, err := strconv.Atoi(found[2])
		for line := from; line < from+count || err != nil && line == from; line++ {
			lines = append(lines, line)
		}
	}
	return lines
}

func isStale(file string) func(verify.Finding) bool {
	return func(each verify.Finding) bool { return each.Kind == verify.Stale && (each.File == file || file == "") }
}

// catchesStale gives a session the build from before an edit.
func (a editedApp) catchesStale(t *testing.T, address, page string, change edited) {
	a.run(t, "open", address+page, "--coverage")
	if path.Base(change.Path) == "export.jsx" {
		a.run(t, "click", `button "Export options"`)
	}
	a.run(t, "open", "about:blank")
	defer a.run(t, "close")
	defer a.write(t, change.Path, a.read(t, change.Path))
	a.write(t, change.Path, change.Text)
	if verdict := a.verify(t); verdict.Proven || !slices.ContainsFunc(verdict.Findings, isStale(change.Path)) {
		t.Errorf("the stale %s is not caught: %+v", change.Path, verdict)
	} else {
		a.figures.stale++
	}
}

func (a editedApp) measure(t *testing.T, change edited) {
	hits := a.istanbul(t, change)
	a.with(t, "verify", map[string]string{change.Path: change.Text}, func(t *testing.T, address string) {
		verdict := a.verify(t, a.suite, "--url", address)
		if slices.ContainsFunc(verdict.Findings, isStale("")) {
			t.Errorf("a new build is called stale: %+v", verdict.Findings)
		}
		compared, agreed := compare(t, change, a.changedLines(t), verdict, hits)
		said, _, _ := strings.Cut(a.run(t, "qa", "run", a.suite, "--url", address, "--out", ".base", "--changed"), "\n")
		whole, chosen := a.outcomes(t, ".whole"), a.outcomes(t, ".base")
		for name, passed := range whole {
			if _, isChosen := chosen[name]; !passed && !isChosen {
				t.Errorf("--changed misses the failure of %q", name)
			} else if !passed {
				a.figures.failures++
			}
		}
		t.Logf("%s: %d of %d lines agree; %s", change.Path, agreed, compared, said)
		f := a.figures
		f.edits, f.lines, f.agreed = f.edits+1, f.lines+compared, f.agreed+agreed
		f.cases, f.chosen = f.cases+len(whole), f.chosen+len(chosen)
	})
}

// browserFiles gives each file that a browser loads, with a page that does.
var browserFiles = map[string]map[string]string{
	"gallery": {
		"src/main.jsx": "/#/radix", "src/state.js": "/#/radix", "src/pages/aggrid.jsx": "/#/aggrid",
		"src/pages/antd.jsx": "/#/antd", "src/pages/anttable.jsx": "/#/anttable", "src/pages/content.jsx": "/#/content",
		"src/pages/datagrid.jsx": "/#/datagrid", "src/pages/drag.jsx": "/#/drag", "src/pages/element.jsx": "/#/element",
		"src/pages/mui.jsx": "/#/mui", "src/pages/radix.jsx": "/#/radix", "src/pages/reactselect.jsx": "/#/reactselect",
	},
	"nextjs": {
		"app/client.jsx": "/signup", "app/guestbook/form.jsx": "/guestbook", "app/products/[id]/buy.jsx": "/products/0",
		"app/report/export.jsx": "/report", "app/report/page.jsx": "/report", "app/report/sales.jsx": "/report",
		"app/signup/page.jsx": "/signup",
	},
}

// everyLine compares all lines of an app, as if it were new.
func (a editedApp) everyLine(t *testing.T, names []string) {
	var files []edited
	for _, name := range names {
		files = append(files, a.edit(t, name, 0))
	}
	hits := a.istanbul(t, files...)
	a.with(t, "verify", nil, func(t *testing.T, address string) {
		verdict, lines, agreeing := a.verify(t, a.suite, "--url", address, "--base", "HEAD~1"), 0, 0
		for _, file := range files {
			var all []int
			for line := range strings.Count(file.Text, "\n") {
				all = append(all, line+1)
			}
			compared, agreed := compare(t, file, all, verdict, hits)
			lines, agreeing = lines+compared, agreeing+agreed
		}
		t.Logf("all lines: %d of %d agree; %s", agreeing, lines, verdict.Text())
	})
}

// TestAppVerify measures verify and qa run --changed on 40 seeded edits.
func TestAppVerify(t *testing.T) {
	var figures verifyFigures
	for i, kind := range []struct {
		app, build string
		edits      int
	}{{"gallery", "production", 16}, {"gallery", "dev", 10}, {"nextjs", "production", 7}, {"nextjs", "dev", 7}} {
		t.Run(kind.app+"-"+kind.build, func(t *testing.T) {
			a := editedApp{testkit.NewEditable(t, kind.app, kind.build == "production"), kind.app + ".yaml", t.TempDir(), &figures}
			names, texts := slices.Sorted(maps.Keys(browserFiles[kind.app])), map[string]string{}
			for _, name := range names {
				texts[name] = a.read(t, name)
				a.write(t, name, "")
			}
			err := commit(a.Folder)
			for name, text := range texts {
				a.write(t, name, text)
			}
			if err != nil || commit(a.Folder) != nil {
				t.Fatal("the copy cannot be committed", err)
			}
			t.Run("all", func(t *testing.T) { a.everyLine(t, names) })
			t.Run("edits", func(t *testing.T) {
				var changes []edited
				for random := rand.New(rand.NewPCG(22, uint64(i))); len(changes) < kind.edits; {
					changes = append(changes, a.edit(t, names[random.IntN(len(names))], 1+random.IntN(1e5)))
				}
				a.with(t, "base", nil, func(t *testing.T, address string) {
					a.run(t, "qa", "run", a.suite, "--url", address, "--out", ".base", "--coverage")
					if slices.Contains(slices.Collect(maps.Values(a.outcomes(t, ".base"))), false) {
						t.Fatal("the suite fails before any edit")
					}
					for _, change := range changes {
						a.catchesStale(t, address, browserFiles[kind.app][change.Path], change)
					}
				})
				for n, change := range changes {
					t.Run(fmt.Sprint(n), func(t *testing.T) { a.measure(t, change) })
				}
			})
		})
	}
	if t.Logf("%+v", figures); figures.agreed*100 < figures.lines*95 || figures.chosen*4 > figures.cases {
		t.Error("under 95% of the lines agree, or over a quarter of the cases ran")
	}
}

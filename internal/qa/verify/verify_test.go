package verify

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/qa/suite"
)

// changeOf commits some files, given as pairs of path and text, and then writes others.
func changeOf(t *testing.T, before []string, after ...string) *Change {
	t.Helper()
	folder := t.TempDir()
	write := func(pairs []string) {
		for ; len(pairs) > 0; pairs = pairs[2:] {
			path := filepath.Join(folder, pairs[0])
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(pairs[1]), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
	}
	write(before)
	for _, line := range []string{"init", "add -A", "-c user.name=T -c user.email=t@example.com commit --allow-empty -m T"} {
		git := exec.Command("git", strings.Fields(line)...)
		git.Dir, git.Env = folder, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
	}
	write(after)
	project, err := Open(t.Context(), folder, "report")
	if err != nil {
		t.Fatal(err)
	}
	change, err := project.Change(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	return change
}

func TestOnlyCodeCounts(t *testing.T) {
	const old = "a();\n/*\nb();\n*/\nc('http://x');\n"
	for now, want := range map[string]string{
		"\ufeff  a(); // One.\r\n\r\nc('http://x'); /* Two. */":           "[]",
		"a();\nb();\nc('http://x');":                                      "[2]",
		"a();\nc('http://y');":                                            "[2]",
		"a();\nexport interface A {\n  b(): void;\n}\nc('http://x');":     "[]",
		"type A =\n  | 'a'\n  | { b: 1 };\na();\nc('http://x');\ntype();": "[6]",
		"a();\nc('http://x');\nd(/[/*]/);\ne(`\n// text\n`);":             "[3 4 5 6]",
	} {
		var lines []int
		for _, each := range changeOf(t, []string{"a b.ts", old}, "a b.ts", now).Files[0].hunks {
			lines = append(lines, each.now...)
		}
		if fmt.Sprint(lines) != want {
			t.Errorf("in %q the lines %v have changed, want %s", now, lines, want)
		}
	}
}

func TestAFileThatIsMeantForABrowserMustBeLoaded(t *testing.T) {
	before := []string{
		"app/cart.jsx", "'use client';\nimport { pay } from './actions';\nimport type { A } from './shapes';\n" +
			"const Lazy = lazy(() => import('@/parts/lazy'));\nconst all = import.meta.glob('./pages/*.js');",
		"app/parts/lazy/index.js", "import { sum } from '../sum.js';",
	}
	for file, want := range map[string]Kind{
		"app/parts/sum.js": NeverLoaded, "app/pages/one.js": NeverLoaded, "app/Box.vue": NeverLoaded,
		"app/actions.js": Unseen, "app/shapes.ts": Unseen, "server/api.js": Unseen, "app/cart.test.jsx": Unseen,
		"app/logo.svg": Unmeasured, "static/picker.js": NeverLoaded, "e2e/picker.js": Unseen,
	} {
		text := "run();"
		if file == "app/actions.js" {
			text = "'use server';\nrun();"
		} else if strings.HasSuffix(file, "picker.js") {
			text = "document.body.remove();"
		}
		verdict := changeOf(t, before, file, text).Judge(&coverage.Evidence{})
		if len(verdict.Findings) != 1 || verdict.Findings[0].Kind != want || verdict.Failure() == nil {
			t.Errorf("%s is not %s: %+v", file, want, verdict.Findings)
		}
	}
}

func TestASourceIsTheFileThatItsPathNames(t *testing.T) {
	const old, now = "import { a } from './a';\none();\ntwo();", "import { a } from './a';\none();\nthree();"
	change := changeOf(t, []string{"web/src/app.js", old, "copy/app.js", old}, "web/src/app.js", now)
	for _, each := range []struct {
		source coverage.Source
		want   string
	}{
		{coverage.Source{Path: "../../src/app.js", Text: old, IsMapped: true}, "stale"},
		{coverage.Source{Path: "/another/checkout/web/src/app.js", Text: old, IsMapped: true}, "stale"},
		{coverage.Source{Path: "src/app.js", Text: strings.Replace(now, "'./a'", `"/src/a.js"`, 1)}, "current"},
		{coverage.Source{Path: "src/app.js", Text: strings.Replace(now, "{ a } from './a'", `"/src/b.js"`, 1)}, "stale"},
		{coverage.Source{Path: "static/app.4f2a.js", Text: now}, "current"},
		{coverage.Source{Path: "widgets/app.js", Text: "somebody('else');"}, ""},
	} {
		got, has := "", change.resolve(&coverage.Evidence{Sources: []*coverage.Source{&each.source}})["web/src/app.js"]
		if has != nil && has.stale {
			got = "stale"
		} else if has != nil && has.current != nil {
			got = "current"
		}
		if got != each.want {
			t.Errorf("%+v is %q, want %q", each.source, got, each.want)
		}
	}
}

func TestTextFromAPageStaysText(t *testing.T) {
	verdict := Verdict{Findings: []Finding{{Kind: Uncaught, File: "a\x1b|.js", Line: 1, Detail: "<b>|\n\x1b[2J"}}}
	plain := verdict.Text()
	verdict.AsMarkdown = true
	if marked := verdict.Text(); strings.ContainsAny(plain, "\x1b\n") || strings.Contains(marked, "<b>") ||
		strings.Count(marked, "|")-strings.Count(marked, `\|`) != 12 {
		t.Errorf("%q\n%s", plain, marked)
	}
}

func TestChoosing(t *testing.T) {
	const old = "function pay() {\n  if (a) {\n    one();\n  }\n  two();\n}\nexport const LIMIT = 1;\n"
	for now, want := range map[string]string{
		strings.Replace(old, "one", "uno", 1):                         "[deep]",
		strings.Replace(old, "    one();", "    one();\n    f();", 1): "[deep]",
		strings.Replace(old, "  two();\n", "", 1):                     "[deep shallow]",
		strings.Replace(old, "pay", "buy", 1):                         "[deep idle shallow]",
		strings.Replace(old, "= 1", "= 2", 1):                         "a.js:7 has changed, and the record cannot tell who uses it",
	} {
		change := changeOf(t, []string{"a.js", old, "s.yaml", ""}, "a.js", now)
		record, cases := &Record{Tree: Tree{Commit: change.commit}, Files: map[string]Lines{"a.js": "1-3,5"}}, []*suite.Case{}
		for _, each := range [][2]string{{"deep", "1-3,5"}, {"idle", ""}, {"shallow", "1-2,5"}} {
			record.Cases = append(record.Cases,
				&CaseRecord{Suite: "s.yaml", Name: each[0], Ran: map[string]Lines{"a.js": Lines(each[1])}})
			cases = append(cases, &suite.Case{Name: each[0], Suite: &suite.Suite{Path: "s.yaml"}})
		}
		if err := record.write(change.out); err != nil {
			t.Fatal(err)
		}
		chosen, got, err := change.Choose(t.Context(), change.out, cases)
		var names []string
		for _, each := range cases {
			if chosen[each] != "" {
				names = append(names, each.Name)
			}
		}
		if got == "" {
			got = fmt.Sprint(names)
		}
		if err != nil || got != want {
			t.Errorf("%q calls for %s, want %s (%v)", now, got, want, err)
		}
	}
}

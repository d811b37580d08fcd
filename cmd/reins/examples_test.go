package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/reins/reins/internal/app/demo"
	"github.com/reins/reins/internal/app/skills"
	"github.com/reins/reins/internal/dev/testkit"
)

var codeBlock = regexp.MustCompile("(?ms)^```(sh|console)\n(.*?)^```")

// The shop is the browser's proxy, so that each example runs as it is written, with localhost:8080.
func TestExamplesOfTheSkillsAndTheDocsRun(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	// The make targets are what runs this test.
	texts := map[string]string{
		"readme": regexp.MustCompile(`(?m)^make .*\n`).ReplaceAllString(string(readme), ""), "templates": skills.Templates(),
	}
	for _, skill := range skills.All {
		texts[skill.Name], _ = skills.Get(skill.Name)
	}
	// The other sections use sites that the shop cannot stand in for.
	for name, heading := range map[string]string{"driving": "Batches and scripts", "qa": "Recording"} {
		page, err := os.ReadFile("../../docs/" + name + ".md")
		if err != nil {
			t.Fatal(err)
		}
		_, section, found := strings.Cut(string(page), "\n## "+heading+"\n")
		if !found {
			t.Fatalf("docs/%s.md has no section %q", name, heading)
		}
		texts["docs-"+name], _, _ = strings.Cut(section, "\n## ")
	}
	if size := len(texts["core"]); size > 5000 {
		t.Errorf("the core skill has %d bytes", size)
	}
	for name, text := range texts {
		for i, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			t.Run(fmt.Sprint(name, i), func(t *testing.T) {
				t.Parallel()
				run := exampleShell(t)
				if block[1] == "sh" {
					run(block[2])
					return
				}
				for _, exchange := range strings.Split("\n"+block[2], "\n$ ")[1:] {
					line, shown, _ := strings.Cut(exchange, "\n")
					pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimLeft(strings.TrimSpace(shown)+"\n", "\n")), "…\n",
						`(?:.*\n)*`)
					if got := run(line); !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(got) {
						t.Errorf("`%s` printed\n%s", line, got)
					}
				}
			})
		}
	}
}

func exampleShell(t *testing.T) (run func(script string) string) {
	folder, shop := t.TempDir(), httptest.NewServer(demo.Handler())
	env := append(os.Environ(), "REINS_HOME="+filepath.Join(folder, ".home"), "HOME="+folder,
		"REINS_EXECUTABLE_PATH="+testkit.Executable(t), "REINS_PROXY="+shop.URL, "REINS_SETTLE=20s",
		"PASSWORD="+demo.Password)
	run = func(script string) string {
		shell := exec.CommandContext(context.Background(), "sh", "-ec", script)
		shell.Dir, shell.Env = folder, env
		output, err := shell.CombinedOutput()
		if err != nil {
			t.Errorf("%s\nended with %v:\n%s", script, err, output)
		}
		return string(output)
	}
	t.Cleanup(func() {
		run("reins close --all")
		shop.Close()
	})
	return run
}

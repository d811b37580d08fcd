// Package skills holds the instructions for agents. They are in the binary, so they always match it.
package skills

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

//go:embed text
var text embed.FS

// Skill is one set of instructions.
type Skill struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

// All lists the skills.
var All = []Skill{
	{"core", "The loop, refs, errors and common flows"},
	{"qa", "Write, record and run suites in plain English"},
	{"screenshots", "Check a change of style with pictures at three widths"},
}

// Get returns a skill's text.
func Get(name string) (string, error) {
	names := make([]string, len(All))
	for i, skill := range All {
		names[i] = skill.Name
	}
	if name = strings.ToLower(name); !slices.Contains(names, name) {
		return "", fault.New(fault.Usage, "there is no skill %.40q", name).Suggesting(name, names)
	}
	content, err := text.ReadFile("text/" + name + ".md")
	return string(content), err
}

// Templates returns the scripts to start from, as Markdown.
func Templates() string {
	var out strings.Builder
	out.WriteString("# Templates\n")
	entries, _ := text.ReadDir("text/templates") // They are embedded.
	for _, entry := range entries {
		content, _ := text.ReadFile("text/templates/" + entry.Name())
		fmt.Fprintf(&out, "\n## %s\n\n```sh\n%s```\n", entry.Name(), content)
	}
	return out.String()
}

// stub holds no instruction that a new version could outdate.
const stub = `---
name: reins
description: Drive a browser from the shell with reins. Use it to open a page, click, fill in forms, read or ` +
	`scrape a site, take screenshots, check a change of style, debug a web app, or write and run browser tests.
---

Run ` + "`reins skills get core`" + ` and follow what it prints.
`

// Install writes the stub under a project's or a home folder. Claude Code looks in .claude,
// Codex in .agents, and Cursor in both.
func Install(root string, force bool) (paths []string, err error) {
	for _, agent := range []string{".agents", ".claude"} {
		path := filepath.Join(root, agent, "skills", "reins", "SKILL.md")
		if old, err := os.ReadFile(path); err == nil && !force && strings.ReplaceAll(string(old), "\r\n", "\n") != stub {
			return nil, fault.New(fault.Failed, "%s has other content, and nothing was written", path).
				WithHint("--force replaces it")
		}
		paths = append(paths, path)
	}
	for _, path := range paths {
		if err := files.Write(path, []byte(stub), files.Ordinary); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

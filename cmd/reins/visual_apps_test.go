//go:build apps

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/reins/reins/internal/dev/testkit"
)

func TestAppVisualOnGitea(t *testing.T) {
	runScripts(t, "apps/visual-gitea", "GITEA="+testkit.Gitea(t))
}

func TestAppVisualTwentyBuilds(t *testing.T) {
	font := filepath.Join(t.TempDir(), "late.ttf")
	if err := os.WriteFile(font, gomono.TTF, 0o600); err != nil {
		t.Fatal(err)
	}
	runScripts(t, "apps/visual-steady", "FONT="+font)
}

func TestAppVisualFortyPages(t *testing.T) {
	var suite strings.Builder
	for page := range 40 {
		fmt.Fprintf(&suite, "- {name: page %d, url: /page.html?%[1]d, steps: [Take a snapshot \"all\"]}\n", page)
	}
	path := filepath.Join(t.TempDir(), "suite.yaml")
	if err := os.WriteFile(path, []byte(suite.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	runScripts(t, "apps/visual-forty", "SUITE="+path)
}

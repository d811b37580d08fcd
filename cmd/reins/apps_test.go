//go:build apps

package main

import (
	"testing"

	"github.com/reins/reins/internal/dev/testkit"
)

func TestAppGitea(t *testing.T) {
	runScripts(t, "apps/gitea", "GITEA="+testkit.Gitea(t))
}

func TestAppMCPConformance(t *testing.T) {
	runScripts(t, "apps/conformance")
}

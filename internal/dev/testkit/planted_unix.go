//go:build unix

package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// Planted serves a copy of testdata/planted on loopback, and returns the copy's folder and its address. The mode is
// dev, react18 (dev with React 18), production or next.
func Planted(tb testing.TB, mode string) (folder, address string) {
	tb.Helper()
	must := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	folder, err := filepath.EvalSymlinks(tb.TempDir())
	must(err)
	port := strconv.Itoa(freePort(tb))
	node := func(args ...string) *exec.Cmd {
		program := exec.Command("node", args...)
		program.Dir, program.Env = folder, append(os.Environ(), "NEXT_TELEMETRY_DISABLED=1", "PLANTED="+mode)
		return program
	}
	if mode == "next" {
		must(os.CopyFS(folder, os.DirFS(inRepository("testdata/planted/next"))))
		// Its bundler follows no link out of the project, so the packages are copied.
		must(exec.Command("cp", "-R", inRepository(".cache/nextjs/node_modules"), inRepository(".cache/nextjs/package.json"),
			inRepository(".cache/nextjs/next.config.js"), folder).Run())
		return folder, startApp(tb, node("node_modules/next/dist/bin/next", "dev", "-H", "127.0.0.1", "-p", port), port, "/")
	}
	const vite = "node_modules/vite/bin/vite.js"
	must(os.CopyFS(folder, os.DirFS(inRepository("testdata/planted"))))
	must(os.Symlink(inRepository(".cache/planted/node_modules"), filepath.Join(folder, "node_modules")))
	verb := "dev"
	if mode == "production" {
		verb = "preview"
		must(node(vite, "build").Run())
	}
	server := node(vite, verb, "--host", "127.0.0.1", "--port", port, "--strictPort")
	return folder, startApp(tb, server, port, "/order.json")
}

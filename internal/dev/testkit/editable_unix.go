//go:build unix

package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// Editable is a copy of the gallery or of the Next.js pages, which a test may edit.
type Editable struct {
	Folder       string
	name         string
	isProduction bool
}

// NewEditable copies testdata/gallery or testdata/nextjs.
func NewEditable(tb testing.TB, name string, isProduction bool) Editable {
	tb.Helper()
	folder, err := filepath.EvalSymlinks(tb.TempDir())
	// The bundlers follow no link out of the project, so the packages are copied.
	parts := []string{"testdata/gallery/src", "testdata/gallery/index.html", "testdata/gallery/node_modules",
		"testdata/gallery/package.json", "testdata/gallery/vite.config.js"}
	if name == "nextjs" && err == nil {
		parts = []string{"testdata/nextjs/app", ".cache/nextjs/node_modules", "testdata/nextjs/package.json"}
		err = os.WriteFile(filepath.Join(folder, "next.config.js"), []byte(
			"export default { agentRules: false, experimental: { agentUpgrade: false }, productionBrowserSourceMaps: true };"),
			0o600)
	}
	for _, part := range append(parts, "testdata/coverage/"+name+".yaml") {
		if err == nil {
			err = exec.Command("cp", "-R", inRepository(part), folder).Run()
		}
	}
	if err != nil {
		tb.Fatal(err)
	}
	return Editable{folder, name, isProduction}
}

func (e Editable) tool(args ...string) *exec.Cmd {
	program := map[string]string{"gallery": "node_modules/vite/bin/vite.js", "nextjs": "node_modules/next/dist/bin/next"}
	node := exec.Command("node", append([]string{program[e.name]}, args...)...)
	node.Dir, node.Env = e.Folder, append(os.Environ(), "NEXT_TELEMETRY_DISABLED=1")
	return node
}

// Serve builds a production app as it is now, and serves either kind until the test ends.
func (e Editable) Serve(tb testing.TB) string {
	tb.Helper()
	port := strconv.Itoa(freePort(tb))
	build, serve := []string{"build"}, []string{"dev", "-H", "127.0.0.1", "-p", port}
	if e.name == "gallery" {
		build, serve = append(build, "--outDir", "dist"), []string{"dev", "--port", port, "--strictPort"}
	}
	if e.isProduction {
		if out, err := e.tool(build...).CombinedOutput(); err != nil {
			tb.Fatalf("%v\n%s", err, out)
		}
		if serve[0] = "start"; e.name == "gallery" {
			serve = slices.Concat([]string{"preview", "--outDir", "dist"}, serve[1:])
		}
	}
	return startApp(tb, e.tool(serve...), port, "/")
}

// Edit returns what testdata/coverage/edit.js prints for a file of the copy.
func (e Editable) Edit(tb testing.TB, file string, seed int) []byte {
	tb.Helper()
	node := exec.Command("node", inRepository(".cache/coverage/edit.js"), file, strconv.Itoa(seed))
	node.Dir, node.Stderr = e.Folder, os.Stderr
	out, err := node.Output()
	if err != nil {
		tb.Fatal(err)
	}
	return out
}

package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/dev/testkit"
)

// TestMachine runs testdata/machine, whose README describes the machine that each case gets.
// Only on Linux does PATH alone decide which browsers are installed.
func TestMachine(t *testing.T) {
	launcher := fmt.Sprintf("#!/bin/sh\nPATH=%s exec %s \"$@\"\n", shellquote.Join(os.Getenv("PATH")),
		shellquote.Join(testkit.Executable(t)))
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/machine",
		Setup: func(env *testscript.Env) error {
			source := &mirror{launcher: launcher}
			server := httptest.NewServer(source)
			env.Values["mirror"] = source
			reinsFolder := filepath.SplitList(env.Getenv("PATH"))[0]
			env.Vars = append(env.Vars, "PATH="+reinsFolder+":"+filepath.Join(env.WorkDir, "bin"),
				"REINS_HOME="+filepath.Join(env.WorkDir, "home"), "MIRROR="+server.URL, "REINS_DOWNLOAD_URL="+server.URL+"/good",
				"VERSION="+launch.PinnedVersion, raceOptions)
			cleanUp := exec.Command("reins", "close", "--all")
			cleanUp.Env = append([]string{}, env.Vars...)
			env.Defer(func() {
				_ = cleanUp.Run()
				server.CloseClientConnections()
				server.Close()
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exit": exitsWith, "downloads": downloads, "cached": cached,
			"browser": func(ts *testscript.TestScript, _ bool, args []string) { putOnPath(ts, args[0], []byte(launcher)) },
			"system": func(ts *testscript.TestScript, _ bool, args []string) {
				putOnPath(ts, args[0], systemProgram(ts, args[0]))
			},
			"unlinked": func(ts *testscript.TestScript, _ bool, args []string) {
				putOnPath(ts, args[0], bytes.ReplaceAll(systemProgram(ts, "env"), []byte("libc.so"), []byte("libQ.so")))
			},
		},
	})
}

// mirror serves, below /good, zips whose browser is a script that starts the real one.
// Below /stalled it stops half way, and it has nothing else.
type mirror struct {
	launcher string
	requests atomic.Int32
}

func (m *mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.requests.Add(1)
	build := launch.Build{Full: !strings.Contains(path.Base(r.URL.Path), "headless")}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	header := &zip.FileHeader{Name: build.TopFolder() + "/" + build.Program()}
	header.SetMode(0o755)
	file, _ := writer.CreateHeader(header) // Writes to memory do not fail.
	_, _ = io.WriteString(file, m.launcher)
	_ = writer.Close()
	switch r.URL.Path {
	case "/good/" + build.Archive():
		_, _ = archive.WriteTo(w)
	case "/stalled/" + build.Archive():
		_, _ = w.Write(archive.Bytes()[:archive.Len()/2])
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	default:
		http.NotFound(w, r)
	}
}

func downloads(ts *testscript.TestScript, _ bool, args []string) {
	source, _ := ts.Value("mirror").(*mirror)
	if !testkit.Eventually(func() bool { return fmt.Sprint(source.requests.Load()) == args[0] }) {
		ts.Fatalf("the mirror had %d requests", source.requests.Load())
	}
}

func cached(ts *testscript.TestScript, negated bool, args []string) {
	found, err := filepath.Glob(filepath.Join(ts.Getenv("REINS_HOME"), "browsers", args[0]))
	ts.Check(err)
	if negated == (len(found) > 0) {
		ts.Fatalf("the cache has %q", found)
	}
}

func systemProgram(ts *testscript.TestScript, name string) []byte {
	path, err := exec.LookPath(name)
	ts.Check(err)
	return []byte(ts.ReadFile(path))
}

// putOnPath has another process write the file: one that this process had open could be
// inherited by a parallel case's child, and could not be run meanwhile.
func putOnPath(ts *testscript.TestScript, name string, program []byte) {
	write := exec.Command("sh", "-c", `mkdir -p "${1%/*}" && cat > "$1" && chmod 755 "$1"`, "sh", ts.MkAbs("bin/"+name))
	write.Stdin = bytes.NewReader(program)
	ts.Check(write.Run())
}

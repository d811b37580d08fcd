package main

import (
	"bytes"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/guard/secret"
)

// serveTLS serves the case's files at $SECURE, with a certificate that nobody trusts.
func serveTLS(ts *testscript.TestScript, _ bool, _ []string) {
	site, _ := ts.Value("site").(http.Handler)
	server := httptest.NewUnstartedServer(site)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	ts.Defer(server.Close)
	ts.Setenv("SECURE", server.URL)
}

// nowhere fails if a text occurs, in any encoding, in the last output or in any file of the case
// except the browser's own.
func nowhere(ts *testscript.TestScript, _ bool, args []string) {
	var marker secret.Set
	marker.Keep(args[0])
	search := func(place string, content []byte) {
		if bytes.Contains(content, []byte(args[0][:len(args[0])/2])) || marker.Hide(string(content)) != string(content) {
			ts.Fatalf("%s holds the secret", place)
		}
	}
	search("the output", []byte(lastOutput(ts)))
	ts.Check(filepath.WalkDir(ts.MkAbs("."), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".profile" {
			return fs.SkipDir
		} else if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path) // One that has just gone holds nothing.
			search(path, content)
		}
		return nil
	}))
}

func hasMode(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[1]))
	ts.Check(err)
	if mode := strconv.FormatUint(uint64(info.Mode().Perm()), 8); mode != args[0] {
		ts.Fatalf("its mode is %s", mode)
	}
}

func awaitGone(ts *testscript.TestScript, _ bool, args []string) {
	if !testkit.Eventually(func() bool { _, err := os.Stat(ts.MkAbs(args[0])); return err != nil }) {
		ts.Fatalf("it is still there")
	}
}

func retarget(ts *testscript.TestScript, _ bool, args []string) {
	const recordedAt = "http://127.0.0.1:8417"
	ts.Check(
		os.WriteFile(ts.MkAbs(args[1]),
			bytes.ReplaceAll([]byte(ts.ReadFile(args[0])), []byte(recordedAt), []byte(ts.Getenv("BASE"))), 0o600),
	)
}

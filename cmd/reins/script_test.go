package main

import (
	"context"
	"flag"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reins/reins/internal/app/demo"
	"github.com/reins/reins/internal/dev/testkit"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(
		m,
		map[string]func(){
			"reins": main, "lightpanda": actAsEngine, "obscura": actAsEngine, "xcrun": testkit.Xcrun,
			"safaridriver": testkit.SafariDriver,
		},
	)
}

// raceOptions lets `make test-race` hear of a race in a client or a daemon too.
var raceOptions = "GORACE=" + os.Getenv("GORACE")

// TestScript runs testdata/script, whose README describes the commands.
func TestScript(t *testing.T) {
	runScripts(t, "script/*")
}

// The headless shell keeps a cross-site frame in the page's process, and full Chrome does not.
func TestScriptWithFramesInTheirOwnProcesses(t *testing.T) {
	runScripts(t, "script/frame-*", "REINS_ARGS=--site-per-process")
}

// TestGallery has each widget of other people's libraries do its job in one command.
func TestGallery(t *testing.T) {
	built, _ := filepath.Abs("../../.cache/gallery") // `make test` has built it there.
	runScripts(t, "gallery/tests/*", "GALLERY="+built)
}

func runScripts(t *testing.T, pattern string, variables ...string) {
	runFiles(t, scriptsLike(t, pattern), variables...)
}

func scriptsLike(t *testing.T, pattern string) []string {
	scripts, err := filepath.Glob(filepath.Join("../../testdata", pattern+".txtar"))
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no scripts match %s: %v", pattern, err)
	}
	return scripts
}

func runFiles(t *testing.T, scripts []string, variables ...string) {
	browser := testkit.Executable(t)
	testdata, _ := filepath.Abs("../../testdata") // The scripts were just found there.
	testscript.Run(t, testscript.Params{
		Files:         scripts,
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			site, shop := testkit.NewSite(env.WorkDir), httptest.NewServer(demo.Handler())
			env.Values["site"] = site
			second := httptest.NewServer(site)
			env.Setenv("SECOND", second.URL)
			env.Setenv("TESTDATA", testdata)
			env.Defer(second.Close)
			env.Vars = append(env.Vars, "BASE="+site.Base, "OTHER="+site.Other, "SHOP="+shop.URL,
				"REINS_HOME="+filepath.Join(env.WorkDir, ".home"), "REINS_EXECUTABLE_PATH="+browser,
				"ORACLES="+testkit.AuditOracles(), raceOptions)
			env.Vars = append(env.Vars, variables...)
			if gallery := env.Getenv("GALLERY"); gallery != "" {
				if err := os.CopyFS(env.WorkDir, os.DirFS(gallery)); err != nil {
					return err
				}
			}
			cleanUp := exec.CommandContext(context.Background(), "reins", "close", "--all")
			cleanUp.Env = append([]string{}, env.Vars...)
			environments.Store(env.WorkDir, cleanUp.Env)
			if slices.Contains(variables, throughExtension) {
				defer shareBlankTab(env)
			}
			env.Defer(func() {
				_ = cleanUp.Run()
				site.Close()
				shop.Close()
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"ref": bindRef, "logged": logged, "under": under, "picture": checkImage, "exit": exitsWith, "fetch": fetch,
			"chrome": startChrome, "gateway": startGateway, "cloud": startCloud, "saw": saw, "signal": signalDaemon,
			"witness": startObserver, "hits": hits, "model": startModel, "asked": asked, "capture": capture, "counted": counted,
			"spent": spent, "serve": startServer, "http": request, "tls": serveTLS, "nowhere": nowhere, "mode": hasMode,
			"gone": awaitGone, "retarget": retarget, "person": actAsPerson, "eventually": eventually, "request": bindRequest,
			"valid-har": validHAR, "film": checkVideo, "commit": commitAll, "bundle": bundle,
		},
	})
}

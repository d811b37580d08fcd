//go:build apps && unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/reins/reins/internal/dev/testkit"
)

// A bug's causal line has the comment "bug: NAME". Each other line that its reply names must hold one of also.
type plantedBug struct{ name, command, also string }

var plantedBugs = map[string][]plantedBug{
	"/react.html": {
		{"null-total", `click 'button "Pay"' --why`, "function onSubmit|await fetch|catch (error)"},
		{"react-field", `click 'button "Print"'`, ""},
		{"react-parse", `click 'button "Restore"' --why`, "function restore|catch {"},
		{"react-dead", `click 'button "Save"' --why`, ""},
		{"react-event", `click 'button "Share"' --why`, ""},
		{"library-dead", `click 'button "Cancel"' --why`, "function onSubmit"},
		{"react-silent", `source .buyer`, "function Shop|<Shop"},
		{"react-color", `get styles .price color --why`, "color: red"},
		{"react-wide", `layout`, ""},
	},
	"/vue.html": {
		{"vue-swallowed", `click 'button "Greet"' --why`, "function greet|await fetch|.catch("},
		{"vue-field", `click 'button "Count"'`, ""},
		{"vue-dead", `click 'button "Empty"' --why`, ""},
		{"vue-inherited", `get styles .note font-size --why`, ""},
		{"vue-nowrap", `layout`, "width: 80px"},
	},
	"/svelte.html": {
		{"svelte-swallowed", `click 'button "Add"' --why`, "function add|catch (error)"},
		{"svelte-field", `click 'button "First"'`, ""},
		{"svelte-dead", `click 'button "Clear"' --why`, ""},
		{"svelte-important", `get styles .count font-weight --why`, "font-weight: 700"},
	},
	"/plain/index.html": {
		{"plain-swallowed", `click 'button "Send"' --why`, "function send|await fetch|catch {"},
		{"plain-json", `click 'button "Track"' --why`, "function track|await fetch|catch {"},
		{"plain-field", `click 'button "Sum"'`, ""},
		{"plain-dead", `click 'button "Undo"' --why`, ""},
		{"plain-media", `get styles .help color --why`, "color: green"},
		{"plain-clipped", `layout`, "width: 200px|margin-top: -32px"},
		{"plain-overlap", `layout`, "width: 200px|height: 24px"},
	},
	"/": {
		{"next-swallowed", `click 'button "Sort"' --why`, "function sort|catch (error)"},
		{"next-dead", `click 'button "Export"' --why`, ""},
		{"next-color", `get styles .late color --why`, "color: red"},
		{"next-wide", `layout`, ""},
		{"next-field", `click 'button "Latest"'`, ""},
	},
}

type plantedApp struct {
	*testing.T
	folder, address, home string
}

func startPlanted(t *testing.T, mode string) plantedApp {
	app := plantedApp{T: t, home: t.TempDir()}
	app.folder, app.address = testkit.Planted(t, mode)
	t.Cleanup(func() { app.run("close") })
	return app
}

func (a plantedApp) run(line string) string {
	words, _ := shellquote.Split(line)
	reins := exec.Command("reins", words...)
	reins.Dir = a.folder
	reins.Env = append(os.Environ(), "REINS_HOME="+a.home, "REINS_EXECUTABLE_PATH="+testkit.Executable(a), "REINS_TIMEOUT=60s")
	reply, _ := reins.CombinedOutput() // A failure is judged by what it says.
	return string(reply)
}

// hunt checks a page's bugs, but for those that the build has no record of. No reply may name a wrong line.
func (a plantedApp) hunt(path string, unknowable ...string) {
	place := regexp.MustCompile(` ((?:src|app|/plain)/[\w/.]+):(\d+)`)
	a.run("open " + a.address + path)
	a.run("wait h1")
	for _, bug := range plantedBugs[path] {
		reply, isNamed := a.run(bug.command), false
		for _, found := range place.FindAllStringSubmatch(reply, -1) {
			text, err := os.ReadFile(filepath.Join(a.folder, strings.Replace(found[1], "/plain/", "public/plain/", 1)))
			lines := strings.Split(string(text), "\n")
			number, _ := strconv.Atoi(found[2])
			if err != nil || number > len(lines) {
				a.Fatalf("%s: there is no%s\n%s", bug.name, found[0], reply)
			}
			holds := func(part string) bool { return part != "" && strings.Contains(lines[number-1], part) }
			if holds("bug: " + bug.name) {
				isNamed = true
			} else if !slices.ContainsFunc(strings.Split(bug.also, "|"), holds) {
				a.Errorf("%s:%s is a wrong line\n%s", bug.name, found[0], reply)
			}
		}
		if isNamed == slices.Contains(unknowable, bug.name) {
			a.Errorf("%s: its line is named: %t\n%s", bug.name, isNamed, reply)
		}
	}
}

// edit changes a file, and checks the reply to wait --updated.
func (a plantedApp) edit(file, from, to, wanted string) {
	path := filepath.Join(a.folder, file)
	text, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, []byte(strings.Replace(string(text), from, to, 1)), 0o600)
	}
	if reply := a.run("wait --updated"); err != nil || !regexp.MustCompile(wanted).MatchString(reply) {
		a.Errorf("after %q became %q, the reply does not match %s (%v)\n%s", from, to, wanted, err, reply)
	}
}

func TestAppPlantedBugs(t *testing.T) {
	t.Run("dev", func(t *testing.T) {
		app := startPlanted(t, "dev")
		for _, path := range []string{"/plain/index.html", "/svelte.html", "/vue.html"} {
			app.hunt(path)
		}
		app.edit("src/vue/Basket.vue", "Note:", "Memo:", `^updated src/vue/Basket.vue\n(?s:.*)"Memo:"`)
		app.edit("src/vue/Basket.vue", "9px", "11px", `^updated src/vue/Basket.vue\n`)
		app.edit("src/vue/main.js", "createApp(App)", "document.title = 'Edited';\ncreateApp(App)", `page "Edited"`)
		app.hunt("/react.html")
		app.edit("src/react/Shop.tsx", ">Save<", ">Keep<", `^updated src/react/Shop.tsx\n(?s:.*)button "Keep"`)
		app.edit("src/react/shop.css", "gray", "blue", `^updated src/react/shop.css\n`)
		app.edit("src/react/Shop.tsx", "<h1>", "<h1", `^error: failed: src/react/Shop.tsx:\d+ does not compile\nhint: ".+"\n$`)
		if reply := app.run("errors --filter compile"); !regexp.MustCompile(`^error ".+"\n  at src/react/Shop.tsx:\d+\n$`).
			MatchString(reply) {
			t.Errorf("the compile error is not two lines\n%s", reply)
		}
		app.edit("src/react/Shop.tsx", "<h1Shop", "<h1>Store", `^updated src/react/Shop.tsx\n(?s:.*)heading "Store"`)
	})
	t.Run("verify", func(t *testing.T) {
		app := startPlanted(t, "dev")
		if err := commit(app.folder); err != nil {
			t.Fatal(err)
		}
		verified := func(wanted string) {
			if reply := app.run("verify"); !regexp.MustCompile(wanted).MatchString(reply) {
				t.Errorf("the verdict does not match %s\n%s", wanted, reply)
			}
		}
		for _, path := range []string{"/svelte.html", "/vue.html"} {
			app.run("open --coverage " + app.address + path)
			app.run("wait h1")
		}
		app.edit("src/vue/Basket.vue", "9px", "11px", `^updated`)
		verified(`^the browser ran the code that is on disk\n1 of 1 changed style rule applied\n$`)
		app.run("open " + app.address + "/react.html")
		app.run("wait h1")
		app.edit("src/react/Shop.tsx", "<button>Save", "<button onClick={() => setNote('saved')}>Save", `^updated`)
		verified(`\nnever ran: src/react/Shop.tsx:33, in onClick\n`)
		app.run(`click 'button "Save"'`)
		verified(`\n1 of 1 changed line ran; 1 of 1 changed style rule applied\n$`)
	})
	t.Run("react18", func(t *testing.T) { startPlanted(t, "react18").hunt("/react.html") })
	t.Run("production", func(t *testing.T) {
		app := startPlanted(t, "production")
		app.hunt("/react.html", "react-dead", "library-dead", "react-silent", "react-color", "react-wide")
		app.hunt("/vue.html", "vue-dead", "vue-inherited", "vue-nowrap")
		app.hunt("/svelte.html", "svelte-dead", "svelte-important")
	})
	t.Run("next", func(t *testing.T) {
		app := startPlanted(t, "next")
		app.hunt("/")
		app.run("reload")
		app.edit("app/orders.jsx", ">Sort<", ">Order<", `^updated app/orders.jsx\n(?s:.*)button "Order"`)
		app.edit("app/page.jsx", ">Shop<", ">Store<", `heading "Store"`)
		app.edit("app/orders.jsx", "<p>", "<p", `^error: failed: app/orders.jsx:\d+ does not compile\nhint: ".+"\n$`)
	})
}

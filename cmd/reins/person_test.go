package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reins/reins/internal/dev/testkit"
)

// throughExtension, when it is among a run's variables, gives each script a server and a shared tab to work in.
const throughExtension = "REINS_LIVE=true"

// panelSteps are what `person STEP ARGUMENT...` does in the panel's page, where a and b are the arguments.
var panelSteps = map[string]string{
	"connect": `the('server').value = a; the('key').value = b; the('connect').click()`,
	"open": `const {id} = await chrome.tabs.create({url: a});
		await until(async () => (await chrome.tabs.get(id)).status === 'complete'); await front(await chrome.tabs.get(id))`,
	"front":  `await front(await tab(a))`,
	"go":     `await chrome.tabs.update((await tab(a)).id, {url: b})`,
	"close":  `await chrome.tabs.remove((await tab(a)).id)`,
	"switch": `await until(() => !the('share').disabled && the('share').checked === (a === 'off')); the('share').click()`,
	"press":  `await until(() => the(a).checkVisibility()); the(a).click()`,
}

// describeAll is what `person sees` matches: the panel's words, and a line for each tab.
const describeAll = `const lines = [document.body.innerText.replace(/\n+/g, '\n'), 'switch ' + (the('share').disabled ? 'disabled' : the('share').checked ? 'on' : 'off')];
	for (const {id, url, active} of await chrome.tabs.query({})) {
		const badge = await chrome.action.getBadgeText({tabId: id}).catch(() => '');
		if (url !== location.href) lines.push(['tab', url, active && 'active', badge].filter(Boolean).join(' '));
	}
	return lines.join('\n')`

func inPanel(person *testkit.Person, body string, args ...string) (string, error) {
	encoded, _ := json.Marshal(append(args, "", "")) // Strings always encode.
	return person.InPanel(fmt.Sprintf(`(async (a, b) => {
		const the = id => document.getElementById(id);
		const until = async holds => { while (!await holds()) await new Promise(next => setTimeout(next, 10)); };
		const tab = async part => (await chrome.tabs.query({})).find(each => each.url.includes(part));
		const front = async ({id, title}) => { await chrome.tabs.update(id, {active: true}); await until(() => the('this-tab').textContent === title); };
		%s
	})(...%s)`, body, encoded))
}

func awaitSight(person *testkit.Person, pattern string, absent bool) (seen string, err error) {
	wanted := regexp.MustCompile(`(?m)` + pattern)
	if !testkit.Eventually(func() bool {
		seen, err = inPanel(person, describeAll)
		return err != nil || wanted.MatchString(seen) != absent
	}) {
		err = errors.New("the person sees:\n" + seen)
	}
	return seen, err
}

// actAsPerson is `person STEP ...`; testdata/script/README.md lists the steps.
func actAsPerson(ts *testscript.TestScript, negated bool, args []string) {
	found, _ := people.Load(ts.Getenv("WORK"))
	person, _ := found.(*testkit.Person)
	var output string
	var err error
	switch step := args[0]; step {
	case "starts":
		person, err = testkit.NewPerson(ts.MkAbs(".person"), ts.MkAbs(args[1]))
		ts.Check(err)
		ts.Defer(person.Close)
		people.Store(ts.Getenv("WORK"), person)
	case "sees":
		output, err = awaitSight(person, args[1], negated)
	case "stop-worker":
		err = person.StopWorker()
	case "runs":
		output, err = person.InTab(args[1], args[2])
	default:
		if panelSteps[step] == "" {
			ts.Fatalf("a person has no step %q", step)
		}
		_, err = inPanel(person, panelSteps[step], args[1:]...)
	}
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), output)
}

// eventually is `eventually COMMAND...`, for what a command in the background is about to bring about.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	if !testkit.Eventually(func() bool { return ts.Exec(args[0], args[1:]...) == nil }) {
		ts.Fatalf("it never succeeded")
	}
}

func shareBlankTab(env *testscript.Env) {
	check := func(err error) {
		if err != nil {
			env.T().Fatal(err)
		}
	}
	run := func(args ...string) string {
		output, err := reinsIn(context.Background(), env.WorkDir, args...).Output()
		check(err)
		return strings.TrimSpace(string(output))
	}
	address, stop, err := serveIn(env.WorkDir)
	check(err)
	env.Defer(stop)
	// Outside the case's folder, whose files are served and searched.
	folder, err := os.MkdirTemp("", "person")
	check(err)
	env.Defer(func() { _ = os.RemoveAll(folder) })
	person, err := testkit.NewPerson(filepath.Join(folder, "profile"),
		run("extension", "unpack", filepath.Join(folder, "extension")))
	check(err)
	env.Defer(person.Close)
	for _, step := range [][]string{{"connect", address, run("key", "create", "person", "--grant", "shared-tabs")}, {"open", "about:blank"}, {"switch", "on"}} {
		_, err := inPanel(person, panelSteps[step[0]], step[1:]...)
		check(err)
	}
	_, err = awaitSight(person, " ON$", false)
	check(err)
	run("set", "viewport", "1280", "900")
}

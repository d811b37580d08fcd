//go:build apps && linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The page tells where its controls are on the screen, so that the pointer can go there as a person's does.
const recordedPage = `<!doctype html><title>Order</title><h1 id=h style="font-size:16px">Order</h1>
<form action=/done><label>Name <input id=name name=name></label> <label>Password <input id=password type=password></label>
<label><input id=gift type=checkbox> Gift</label>
<p><span>Colour</span> <button id=x1 type=button style="width:30px;height:20px" onclick="h.textContent='Red'"></button></p>
<button id=send>Send</button></form>
<p><span id=card draggable=true>Mocha</span> <span id=tray ondragover="return false" ondrop="h.append(' dropped')">Tray</span>
<ul style="user-select:none"><li id=one>One<li>Two<li id=three>Three</ul>
<p><button id=knob style="position:relative">Knob</button>
<p><button id=ask onclick="h.append(confirm('Sure?') ? ' yes' : ' no')">Ask</button>
<button id=rename onclick="h.append(' ' + prompt('Name?'))">Rename</button>
<button id=attach onclick="picker.click()">Attach</button>
<input id=picker type=file hidden onchange="h.append(' ' + this.files[0].name)">
<script>let held;
onmousedown = (e) => held = e;
onmouseup = (e) => {
  if (held.target === one && e.target === three) { three.after(one); h.append(' sorted'); }
  if (held.target === knob) { knob.style.left = e.clientX - held.clientX + 'px'; h.append(' at ' + knob.style.left); }
};
onpointermove = (e) => { onpointermove = null; fetch('/places', {method: 'POST', body:
  [...document.querySelectorAll('[id]')].map((each) => { const box = each.getBoundingClientRect();
    return [each.id, Math.round(box.x + 6 + e.screenX - e.clientX), Math.round(box.y + 8 + e.screenY - e.clientY)].join(' ');
  }).join('\n')}); };</script>`

// TestAppRecordsAPerson sends real X input to the window of `qa record`, and replays what that wrote.
func TestAppRecordsAPerson(t *testing.T) {
	places := make(chan string, 1)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/places" {
			places <- string(body)
		} else if r.URL.Path == "/done" {
			fmt.Fprint(w, "<!doctype html><p>Thank you")
		} else {
			fmt.Fprint(w, recordedPage)
		}
	}))
	defer site.Close()
	screen := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-screen", "0", "1400x1100x24", "-nolisten",
		"tcp")
	printed, _ := screen.StdoutPipe() // It fails only after a start.
	if err := screen.Start(); err != nil {
		t.Fatalf("this needs Xvfb and xdotool: %v", err)
	}
	t.Cleanup(func() { _ = screen.Wait() })
	number, _ := bufio.NewReader(printed).ReadString('\n') // Without it, no window opens.
	environment := append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(number), "REINS_HOME="+t.TempDir(), "PASSWORD=other",
		"XDG_DATA_HOME="+t.TempDir())
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	run := func(name string, args ...string) *exec.Cmd {
		program := exec.CommandContext(ctx, name, args...)
		program.Env = environment
		return program
	}
	input := func(line string) {
		if output, err := run("xdotool", strings.Fields(line)...).CombinedOutput(); err != nil {
			t.Fatalf("xdotool %s: %v\n%s", line, err, output)
		}
	}

	path := filepath.Join(t.TempDir(), "suite.yaml")
	recorder := run("reins", "qa", "record", site.URL, path)
	terminal, _ := recorder.StdinPipe()
	stderr, _ := recorder.StderrPipe()
	if err := recorder.Start(); err != nil {
		t.Fatal(err)
	}
	said := bufio.NewScanner(stderr)
	await := func(step string) {
		for said.Scan() {
			if t.Log(said.Text()); strings.HasPrefix(said.Text(), step) {
				return
			}
		}
		t.Errorf("the recorder ended before %s", step)
	}
	await("Go to")
	at := map[string]string{}
	for x := 0; len(at) == 0; x++ {
		input(fmt.Sprint("mousemove ", 400+x%50, " 500"))
		select {
		case lines := <-places:
			for line := range strings.SplitSeq(lines, "\n") {
				id, place, _ := strings.Cut(line, " ")
				at[id] = "mousemove " + place
			}
		default:
		}
	}
	input(at["name"] + " click 1 type Ada")
	input(at["password"] + " click 1 type hunter2")
	input(at["gift"] + " click 1")
	input(at["x1"] + " click 1")
	await("Click")
	input(at["h"] + " keydown alt click 1 keyup alt")
	await("Should see")
	// The browser begins a drag of its own, and finds where it is, only after some moves.
	const nudge = "mousemove_relative 5 0 sleep 0.3 "
	for _, drag := range [][2]string{{"card", at["tray"]}, {"one", at["three"]}, {"knob", "mousemove_relative 80 0"}} {
		input(at[drag[0]] + " mousedown 1 sleep 0.2 " + nudge + nudge + drag[1] + " sleep 0.3 " + nudge + nudge + "mouseup 1")
		await("Drag")
	}
	// A dialog or a chooser tells nobody that it is ready, so the keys are sent until the step is there.
	answer := func(button, keys, step string) {
		input(at[button] + " click 1")
		await("Click")
		done := make(chan struct{})
		go func() {
			defer close(done)
			await(step)
		}()
		for {
			select {
			case <-done:
				return
			case <-time.After(3 * time.Second):
				for line := range strings.SplitSeq(keys, "; ") {
					input(line)
				}
			}
		}
	}
	answer("ask", "key Escape", "Dismiss")
	answer("ask", "key Return", "Accept")
	answer("rename", "type Bob; key Return", "Accept")
	photo := filepath.Join(filepath.Dir(path), "photo.txt")
	if err := os.WriteFile(photo, []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	answer("attach", "search --sync --onlyvisible --name Open.File; key ctrl+l; type "+photo+"; sleep 1 key alt+o", "Upload")
	input(at["h"] + " keydown alt click 1 keyup alt")
	await("Should see")
	input(at["send"] + " click 1")
	await("Click the")
	fmt.Fprintln(terminal, `Should see "Thank you"`+"\ndone")
	await("Should see")
	if err := recorder.Wait(); err != nil {
		t.Fatal(err)
	}

	const want = `    steps:
      - Fill "Name" with "Ada"
      - Fill "Password" with "${PASSWORD}"
      - Check "Gift"
      # weak: its target has no name
      - Click the button next to "Colour"
      - Should see "Red"
      - Drag "Mocha" to "Tray"
      - Drag "One" to "Three"
      - Drag "Knob" by 100,0
      - Click the "Ask" button
      - Dismiss the dialog
      - Click the "Ask" button
      - Accept the dialog
      - Click the "Rename" button
      - Accept the dialog with "Bob"
      - Upload "photo.txt" to "Attach"
      - Should see "Red dropped sorted at 100px no yes Bob photo.txt"
      - Click the "Send" button
      - Should see "Thank you"
`
	if saved, _ := os.ReadFile(path); !strings.HasSuffix(string(saved), want) {
		t.Errorf("it saved:\n%s", saved)
	}
	if output, err := run("reins", "qa", "run", path, "--out", t.TempDir()).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

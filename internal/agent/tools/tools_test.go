package tools

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	_ "github.com/reins/reins/internal/session/catalog"
)

// newBox returns the core tools of a local caller, and the requests that reach its session.
func newBox(t *testing.T, response command.Response) (*Box, *[]command.Request) {
	var sent []command.Request
	return &Box{
		Caller: command.Caller{Options: page.Defaults, Folder: t.TempDir(), Groups: []string{command.CoreGroup}},
		Runner: command.RunnerFunc(func(_ context.Context, request command.Request) command.Response {
			sent = append(sent, request)
			return response
		}),
	}, &sent
}

func TestACallReachesItsCommandOrSaysWhyNot(t *testing.T) {
	for _, each := range []struct{ tool, input, command, says string }{
		{"click", `{"target":"@e1"}`, "click", "(empty)"},
		{"tab", `{"action":"list"}`, "tab list", "(empty)"},
		{"tab", `{"action":"switch","id":"t2"}`, "tab", "(empty)"},
		{"tab", `{}`, "", "tab needs an action"},
		{"clik", `{}`, "", `"click"`},
		{"click", `{"target":"@e1","colour":"red"}`, "", "colour"},
		{"click", `["@e1"]`, "", "object"},
		{"cookies_clear", `{}`, "", "denied"},
	} {
		box, sent := newBox(t, command.Response{})
		reply, ran := box.Call(t.Context(), each.tool, []byte(each.input)), ""
		for _, request := range *sent {
			ran += request.Command
		}
		if ran != each.command || reply.Failed != (ran == "") || !strings.Contains(reply.Text, each.says) {
			t.Errorf("%s %s ran %q, and said %q", each.tool, each.input, ran, reply.Text)
		}
	}
}

func TestOnlyASuccessShowsItsScreenshot(t *testing.T) {
	response := command.Response{Text: "saved", Notice: "cut", Files: []command.File{{Path: "a.png", Show: true}, {Path: "a.har"}}}
	box, _ := newBox(t, response)
	if reply := box.Call(t.Context(), "snapshot", []byte(`{}`)); reply.Screenshot != "a.png" || reply.Text != "saved\nnote: cut" {
		t.Errorf("%+v", reply)
	}
	response.Error = fault.New(fault.Failed, "no\x1b[2J")
	box, _ = newBox(t, response)
	if reply := box.Call(t.Context(), "snapshot", []byte(`{}`)); reply.Screenshot != "" || strings.Contains(reply.Text, "\x1b") {
		t.Errorf("%+v", reply)
	}
}

func TestToolsAreDistinctAndCarryTheirCommandsTraits(t *testing.T) {
	byName := map[string]Tool{}
	for _, tool := range (&Box{Caller: command.Caller{Folder: t.TempDir()}}).List() {
		if _, repeated := byName[tool.Name]; repeated {
			t.Errorf("there are two tools called %s", tool.Name)
		}
		byName[tool.Name] = tool
		for _, name := range tool.Schema.Required {
			if tool.Schema.Properties[name] == nil {
				t.Errorf("%s requires %s, but does not describe it", tool.Name, name)
			}
		}
	}
	for name, want := range map[string][2]bool{
		"snapshot": {true, false}, "open": {false, false}, "click": {false, true}, "network_request": {false, false},
	} {
		if got := [2]bool{byName[name].ReadOnly, byName[name].Destructive}; got != want {
			t.Errorf("%s is read-only and destructive: %v", name, got)
		}
	}
	if _, local := byName["upload"]; !local || (&Box{}).Lists("upload") {
		t.Error("upload names a file, so it is for local callers only")
	}
}

func TestAnImageIsScaledToWhatAModelReads(t *testing.T) {
	for _, each := range []struct {
		given, want image.Point
		note        string
	}{
		{image.Pt(1568, 20), image.Pt(1568, 20), ""},
		{image.Pt(3136, 100), image.Pt(1568, 50), "scaled from 3136x100 to 1568x50"},
		{image.Pt(5000, 1), image.Pt(1568, 1), "scaled from 5000x1 to 1568x1"},
		{image.Pt(100, 4000), image.Pt(100, 1568), "scaled from 100x1568 to 100x1568; it is the top of 4000 px"},
	} {
		var encoded bytes.Buffer
		path := filepath.Join(t.TempDir(), "a.png")
		if err := errors.Join(png.Encode(&encoded, image.NewGray(image.Rectangle{Max: each.given})), os.WriteFile(path, encoded.Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
		fitted, err := Fit(path)
		size, _ := png.DecodeConfig(bytes.NewReader(fitted.Data))
		if note, _, _ := strings.Cut(fitted.Note, ","); err != nil || image.Pt(size.Width, size.Height) != each.want || note != each.note {
			t.Errorf("%v became %dx%d: %q, %v", each.given, size.Width, size.Height, fitted.Note, err)
		}
	}
	if _, err := Fit("tools.go"); err == nil {
		t.Error("a text file passed for an image")
	}
}

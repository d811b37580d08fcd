package record

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reins/reins/internal/command"
	_ "github.com/reins/reins/internal/session/catalog"
	"github.com/reins/reins/internal/session/journal"
)

func step(name string, pairs ...string) journal.Entry {
	return journal.Entry{Invocation: command.Invoke(name, pairs...)}
}

var open, check = step("open", "url", "http://shop.test/login"), step("expect text_contains", "target", "Welcome")

func TestASessionBecomesACase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.yaml")
	record := journal.Record{Proposed: []journal.Entry{check}, Omitted: []string{"eval"}, Entries: []journal.Entry{
		step("set viewport", "size", "phone"), open,
		step("fill", "target", `textbox "User"`, "value", "${USER_NAME}"),
		step("fill", "target", `textbox "Again"`, "value", "${USER_NAME} ${CODE}"),
	}}
	saved, err := Save(t.Context(), path, "sign-in", record)
	if err != nil || saved.URL != "/login" || len(saved.Steps) != 2 || !slices.Equal(saved.Variables, []string{"CODE", "USER_NAME"}) ||
		!strings.Contains(saved.Text(), "! not recorded: eval") {
		t.Fatalf("%+v, %v", saved, err)
	}
	// A second case joins the first, and keeps the whole address of another site.
	other := journal.Record{Entries: []journal.Entry{step("open", "url", "http://other.test/a"), check}}
	if saved, err = Save(t.Context(), path, "elsewhere", other); err != nil || saved.URL != "http://other.test/a" {
		t.Fatalf("%+v, %v", saved, err)
	}
	text, _ := os.ReadFile(path)
	for _, want := range []string{"http://shop.test", "sign-in", "viewport: phone", "assertions:", "elsewhere"} {
		if !strings.Contains(string(text), want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestWhatCannotBeReplayedWritesNoFile(t *testing.T) {
	unsaved := step("click", "target", "button")
	unsaved.Unsaved = "it has twins"
	for want, record := range map[string]journal.Record{
		"opened no page":                       {Entries: []journal.Entry{check}},
		"checked nothing":                      {Entries: []journal.Entry{open}},
		"more than the journal holds":          {Entries: []journal.Entry{open, check}, Full: true},
		"step 2 cannot be saved: it has twins": {Entries: []journal.Entry{open, unsaved, check}},
	} {
		path := filepath.Join(t.TempDir(), "shop.yaml")
		_, err := Save(t.Context(), path, "case", record)
		if _, absent := os.Stat(path); err == nil || !strings.Contains(err.Error(), want) || absent == nil {
			t.Errorf("wanted %q, and got %v", want, err)
		}
	}
}

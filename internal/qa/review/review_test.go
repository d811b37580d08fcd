package review

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

// sample is a project with a build of version 1, whose one check has changed.
func sample(t *testing.T) (Store, *Build) {
	t.Helper()
	store := Store{t.TempDir()}
	if err := os.CopyFS(store.folder(), os.DirFS("../../../testdata/visual/builds-v1")); err != nil {
		t.Fatal(err)
	}
	build, err := store.Read(0)
	if err != nil {
		t.Fatal(err)
	}
	before, err := baseline.Read(store.screenshot(build.ID, build.Checks[0], "before"))
	if err == nil {
		err = before.Write(filepath.Join(store.Root, build.Checks[0].Baseline))
	}
	if err != nil {
		t.Fatal(err)
	}
	return store, build
}

func baselineOf(t *testing.T, store Store, build *Build) string {
	t.Helper()
	now, err := baseline.Read(filepath.Join(store.Root, build.Checks[0].Baseline))
	if err != nil {
		t.Fatal(err)
	}
	return now.Digest()
}

func TestTheFormatsOfVersion1AreRead(t *testing.T) {
	store, build := sample(t)
	if err := store.rejudge(build.ID, build.Checks[0], baseline.Rules{}); err != nil ||
		build.Checks[0].Words[0] != `button "Pay" moved 8px down; background #06c → #d33` {
		t.Errorf("got %q, %v", build.Checks[0].Words, err)
	}
	if _, err := store.Decide(context.Background(), build.RulingOn(build.Checks, Approved), "grace",
		"terminal"); err != nil ||
		baselineOf(t, store, build) != build.Checks[0].After {
		t.Fatal(err)
	}
	if record, err := store.latestDecisions(5); err != nil || len(record) != 2 || record[0].By != "grace" ||
		record[1].By != "ada" {
		t.Errorf("got %+v, %v", record, err)
	}
}

func TestAnApprovalThatCannotBeRecordedIsUndone(t *testing.T) {
	store, build := sample(t)
	record := filepath.Join(store.folder(), decisionsFile)
	if os.Remove(record) != nil || os.Mkdir(record, 0o700) != nil {
		t.Fatal("cannot block the record")
	}
	_, err := store.Decide(context.Background(), build.RulingOn(build.Checks, Approved), "grace", "terminal")
	left, _ := os.ReadDir(filepath.Dir(filepath.Join(store.Root, build.Checks[0].Baseline)))
	if err == nil || baselineOf(t, store, build) != build.Checks[0].Before || len(left) != 2 {
		t.Errorf("got %v, and left %v", err, left)
	}
}

func TestABuildFromElsewhereWritesOnlyBaselines(t *testing.T) {
	for _, path := range []string{"../a" + baseline.Suffix + "/a.png", "a" + baseline.Suffix + "/../logo.png", "a" + baseline.Suffix + "/run.sh"} {
		store, build := sample(t)
		build.Checks[0].Baseline = path
		if err := store.write(build); err != nil {
			t.Fatal(err)
		}
		if _, err := store.Read(build.ID); !fault.Is(err, fault.Invalid) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestASummaryIsShortAndLosesNoGroup(t *testing.T) {
	build, long := &Build{ID: 1}, strings.Repeat("words ", 100)
	for i := range 60 {
		build.Checks = append(
			build.Checks,
			&Check{
				ID: fmt.Sprint("c", i), Case: long, Name: long, Status: Changed, Group: fmt.Sprint("g", i),
				Words: []string{long, long, long, long},
			},
		)
	}
	shown := 0
	for more := true; more; {
		summary := build.summarize("http://localhost/", shown)
		if encoded, _ := command.Marshal(summary); len(encoded) > 1800 || len(summary.Text()) > 1800 {
			t.Fatalf("it has %d bytes", len(encoded))
		}
		shown, more = shown+len(summary.Groups), summary.LeftOut > 0
	}
	if shown != 60 {
		t.Errorf("%d were shown", shown)
	}
}

// A kill is a replacement that stops after any of its files, with a draft left beside the last.
func TestADecisionThatWasKilledIsRolledBack(t *testing.T) {
	for done := range 4 {
		store, build := sample(t)
		check, swap := build.Checks[0], &replacement{store: store, Version: undoFormat.Version}
		folder := filepath.Dir(filepath.Join(store.Root, check.Baseline))
		err := cmp.Or(store.prepare(build, check, Approved, swap),
			swap.stage(filepath.Join(folder, "new", "a.png"), []byte("new")))
		encoded, _ := json.Marshal(swap)
		err = cmp.Or(err, os.WriteFile(store.undoPath(undoFile), encoded, 0o600),
			os.WriteFile(filepath.Join(folder, ".reins-draft"), nil, 0o600))
		for i := range done {
			err = cmp.Or(err, swap.put(i, ".new", swap.Swaps[i].After))
		}
		if _, readErr := store.Read(0); cmp.Or(err, readErr) != nil {
			t.Fatal(cmp.Or(err, readErr))
		}
		if left, _ := os.ReadDir(folder); baselineOf(t, store, build) != check.Before || len(left) != 2 {
			t.Errorf("after %d files the baseline is not the old one, or its folder holds %v", done, left)
		}
		if _, err := store.Decide(t.Context(), build.RulingOn(build.Checks[:1], Approved), "ada", "terminal"); err != nil {
			t.Error(err)
		}
	}
}

func TestAdviceFollowsItsChecksIntoNewGroups(t *testing.T) {
	build := &Build{
		Checks:    []*Check{{ID: "c1", Group: "gA"}, {ID: "c2", Group: "gB"}, {ID: "c3", Group: "gB"}, {ID: "c4"}},
		Proposals: map[string]Proposal{"g1": {Decision: "approve"}, "g2": {Decision: "approve", Reason: "meant"}},
		Evidence:  []Evidence{{Group: "g1"}, {Group: "g4"}},
	}
	build.regroupAdvice(map[string]string{"c1": "g1", "c2": "g2", "c3": "g3", "c4": "g4"})
	if len(build.Proposals) != 1 || build.Proposals["gA"].Decision != "approve" {
		t.Errorf("the proposals are %v", build.Proposals)
	}
	notes := build.Evidence
	if len(notes) != 3 || notes[0].Group != "gA" || notes[1].Group != "" || notes[2].Group != "gB" ||
		!strings.Contains(notes[2].Note, "approve c2,") {
		t.Errorf("the evidence is %v", notes)
	}
}

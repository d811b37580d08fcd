package session_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session"
)

// Whatever happens to a table, a click on a ref reaches the record that was shown or is refused, and it is refused
// only if that record is gone or has moved to another row's element.
func TestARefNeverReachesAnotherRecord(t *testing.T) {
	site := testkit.NewSite("testdata")
	defer site.Close()
	running, err := session.Start(t.Context(), session.Config{Launch: testkit.Launch(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer running.Close()
	do := func(name, key, value string) command.Response {
		args := map[string]string{key: value}
		delete(args, "")
		encoded, _ := json.Marshal(args)
		return running.Do(t.Context(), command.Request{Command: name, Args: encoded, Options: page.Defaults})
	}
	must := func(name, key, value string) string {
		response := do(name, key, value)
		if response.Error != nil {
			t.Fatalf("%s %s: %v", name, value, response.Error)
		}
		return response.Text
	}
	eval := func(format string, values ...any) string {
		return must("eval", "js", fmt.Sprintf(format, values...))
	}
	buttons := regexp.MustCompile(`(@e\d+) button "Delete"`)
	random := rand.New(rand.NewPCG(18, 1))
	clicks, refusals := 0, 0
	for round := range 24 {
		must("open", "url", fmt.Sprint(site.Base, "/rows.html?", round))
		story := fmt.Sprintf("start(%q, %t, %d);", []string{"keyed", "recycled", "rebuilt"}[round%3], round%2 == 0,
			2+random.IntN(20))
		eval("%s", story)
		for range 6 {
			refs := buttons.FindAllStringSubmatch(must("snapshot", "", ""), -1)
			place := random.IntN(len(refs))
			record := eval("watch(%d)", place)
			story += fmt.Sprintf(" watch(%d);", place)
			for range 1 + random.IntN(3) {
				kinds := []string{"sort", "insert", "remove", "tick", "tick", "sort", "insert", "page"}
				change := fmt.Sprintf("change(%q, %d);", kinds[random.IntN(len(kinds))], random.IntN(100))
				story += " " + change
				eval("%s", change)
			}
			refusal := do("click", "target", refs[place][1]).Error
			var outcome struct {
				Clicked int
				Excused bool
			}
			if err := json.Unmarshal([]byte(eval("outcome(%s)", record)), &outcome); err != nil {
				t.Fatal(err)
			}
			switch {
			case refusal == nil && fmt.Sprint(outcome.Clicked) == record:
				clicks++
			case refusal != nil && refusal.Code == fault.Stale && outcome.Clicked == 0 && outcome.Excused:
				refusals++
			default:
				t.Errorf("after %s a click for record %s gave %+v and %v", story, record, outcome, refusal)
			}
		}
	}
	if clicks < 50 || refusals < 20 {
		t.Errorf("%d clicks and %d refusals are too few to show anything", clicks, refusals)
	}
}

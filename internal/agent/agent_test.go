package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/reins/reins/internal/agent/model"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/dev/testkit/standin"
)

// pages answers each call with a snapshot of the default budget.
type pages struct{ shown int }

func (*pages) List() []tools.Tool { return nil }

func (p *pages) Call(context.Context, string, json.RawMessage) tools.Reply {
	p.shown++
	return tools.Reply{Text: fmt.Sprintf("page %d\n%s\nend of %[1]d.", p.shown, strings.Repeat("x", 8000))}
}

func play(t *testing.T, api, script string, tokens int) (Outcome, []string, error) {
	t.Helper()
	server := standin.Start(script)
	defer server.Close()
	client, _ := model.Choose("m", func(name string) string { return server.Env(api)[name] })
	outcome, failure := (&Agent{Model: client, MaxSteps: 100, MaxTokens: tokens}).Run(t.Context(),
		Task{Tools: &pages{}, Prompt: "Read on"})
	requests, err := server.Requests()
	if err != nil {
		t.Errorf("%s: %v", api, err)
	}
	return outcome, requests, failure
}

func TestOldSnapshotsDoNotPileUp(t *testing.T) {
	for _, api := range []string{"anthropic", "openai"} {
		outcome, requests, err := play(t, api, strings.Repeat("call snapshot\n", 40)+"say done", 1e7)
		if err != nil || outcome.Answer != "done" || outcome.Steps != 40 {
			t.Fatalf("%s: %+v, %v", api, outcome, err)
		}
		for i, request := range requests[1:] {
			if len(request) > largestHistory+10_000 || !strings.Contains(request, "Read on") ||
				!strings.Contains(request, fmt.Sprintf("end of %d.", i+1)) || !strings.Contains(request, `page 1\n`) {
				t.Errorf("%s: request %d has %d bytes, or lacks the task, the first step or the newest reply", api, i+2,
					len(request))
			}
		}
	}
}

func TestAFullContextIsShortened(t *testing.T) {
	for api, full := range map[string]string{"anthropic": "full", "openai": `status 400 {"error":{"code":"context_length_exceeded"}}`} {
		_, requests, err := play(t, api, strings.Repeat("call snapshot\n", 4)+full+"\nsay done", 1e7)
		if err != nil || len(requests[5]) > len(requests[4])/2 {
			t.Errorf("%s: %v after %d requests", api, err, len(requests))
		}
	}
}

func TestEveryWayOfNotFinishingEnds(t *testing.T) {
	for script, want := range map[string]string{
		"pause\nsay\nsay done":               "<nil>",
		"full":                               "does not fit",
		"cut snapshot\ncut snapshot":         "cut off twice",
		strings.Repeat("say\n", 3):           "it is empty",
		strings.Repeat("pause\n", 6):         "paused 6 times",
		strings.Repeat("call snapshot\n", 3): "within 9000 tokens",
	} {
		if outcome, _, err := play(t, "anthropic", script, 9000); !strings.Contains(fmt.Sprint(err), want) ||
			outcome.Usage.Total() > 9000 {
			t.Errorf("%q gives %+v, %v", script, outcome, err)
		}
	}
}

func TestSchemasAreCheckedBeforeAnyModelIsAsked(t *testing.T) {
	for text, want := range map[string]string{
		`{"type":"array","items":{"$ref":"#"}}`: "<nil>",
		`{"$ref":"#"}`:                          "leads only to itself",
		`{"type":"array","items":{"$ref":"#/$defs/a"},"$defs":{"a":{"allOf":[{"$ref":"#/$defs/a"}]}}}`: "leads only to itself",
		`{"$ref":"http://localhost:1/s.json"}`:                                                         "no other schema is fetched",
		`{"$ref":"#/$defs/lost"}`:                                                                      "lost",
		`{"properties":{"a":{"type":"text"}}}`:                                                         `no type "text"`,
		`{"type":"string","pattern":"("}`:                                                              "pattern",
		`{"type":"string","$schema":"http://json-schema.org/draft-04/schema#"}`:                        "draft-04",
		`{"price":"string"}`:                                                                           "any answer would fit",
		`[]`:                                                                                           "no usable schema",
		``:                                                                                             "s.json:1:1",
	} {
		if _, err := ParseSchema("s.json", text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
	for _, name := range SchemaNames() {
		if schema, err := LoadSchema(name); err != nil ||
			len(schema.filledBy([]string{"console_errors", "failed_requests"}, nil).filled) != 2 {
			t.Errorf("%s: %v", name, err)
		}
	}
}

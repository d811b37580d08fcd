package model

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/dev/testkit/standin"
)

func TestTheVariablesAndTheNameChooseTheAPI(t *testing.T) {
	for _, each := range []struct{ name, env, want string }{
		{"", "ANTHROPIC_API_KEY=k", "claude-sonnet-5-5 https://api.anthropic.com/v1/messages"},
		{"", "ANTHROPIC_AUTH_TOKEN=k ANTHROPIC_BASE_URL=http://h/gate/v1/", "claude-sonnet-5-5 http://h/gate/v1/messages"},
		{"llama3:8b", "OPENAI_BASE_URL=http://h/v1/", "llama3:8b http://h/v1/chat/completions"},
		{"gpt", "ANTHROPIC_API_KEY=k OPENAI_API_KEY=k", "gpt https://api.openai.com/v1/responses"},
		{"claude-x", "ANTHROPIC_API_KEY=k OPENAI_API_KEY=k", "claude-x https://api.anthropic.com/v1/messages"},
		{"openai:claude-x", "ANTHROPIC_API_KEY=k OPENAI_BASE_URL=http://h/chat/completions?v=1", "claude-x " +
			"http://h/chat/completions?v=1"},
		{"anthropic:x", "OPENAI_API_KEY=k", "usage: this needs a model"},
		{"openai:x", "ANTHROPIC_API_KEY=k", "usage: this needs a model"},
		{"", "OPENAI_API_KEY=k", "usage: an OpenAI-compatible server has no default"},
		{"x", "OPENAI_BASE_URL=localhost:11434", "usage: OPENAI_BASE_URL is not"},
		{"x", "OPENAI_API_KEY=“k”", "usage: OPENAI_API_KEY holds"},
	} {
		client, err := Choose(each.name, func(name string) string {
			_, rest, _ := strings.Cut(each.env, name+"=")
			value, _, _ := strings.Cut(rest, " ")
			return value
		})
		if err != nil && !strings.HasPrefix(err.Error(), each.want) ||
			err == nil && client.Name+" "+client.endpoint != each.want {
			t.Errorf("%v gives %+v, %v", each, client, err)
		}
	}
}

const soon = " Retry-After-Ms=1 "

func TestWhatAServerAnswers(t *testing.T) {
	const both = "anthropic openai responses"
	for name, each := range map[string]struct{ apis, script, want, sent, unsent string }{
		"overload passes":    {apis: both, script: "status 529" + soon + "\nstatus 429 Retry-After=0\nsay yes", want: "yes"},
		"overload lasts":     {apis: both, script: strings.Repeat("status 529"+soon+`{"error":{"message":"Overloaded"}}`+"\n", 3), want: `529: "Overloaded"`},
		"dropped connection": {apis: "openai", script: "drop\nsay yes", want: "yes"},
		"long wait":          {apis: both, script: "status 429 Retry-After=3600", want: "a wait of 1h0m0s"},
		"told not to retry":  {apis: both, script: "status 500 X-Should-Retry=false", want: "answered 500"},
		"no credit":          {apis: "openai", script: `status 429 {"error":{"code":"insufficient_quota"}}`, want: "credit"},
		"key is echoed":      {apis: both, script: `status 401 {"error":{"message":"bad key ` + standin.Key + `"}}`, want: `"bad key [hidden]"`},
		"redirect":           {apis: both, script: "status 307 Location=/elsewhere", want: "answered 307"},
		"a web page":         {apis: both, script: "status 200 <html>", want: "this is no"},
		"local thinking":     {apis: "openai", script: "say <think>hm</think> yes", want: "yes"},
		"no reasoning":       {apis: "openai", script: `status 400 {"error":{"param":"reasoning_effort"}}` + "\nsay yes", want: "yes", sent: `"reasoning_effort":"none"`},
		"old limit":          {apis: "openai", script: "status 400 unknown max_completion_tokens\nsay yes", want: "yes", sent: `"max_tokens":100`},
		"no format":          {apis: both, script: "status 400 bad schema\nsay yes", want: "yes", unsent: "json_schema"},
		"no pictures":        {apis: both, script: "status 400 no image input\nsay yes", want: "yes", sent: "cannot see pictures", unsent: "base64"},
		"only Responses":     {apis: "openai", script: "status 400 set reasoning_effort or use /v1/responses\nsay yes", want: "yes", sent: `"store":false`},
		"cannot reason":      {apis: "responses", script: "status 400 Encrypted content is not supported\nsay yes", want: "yes", unsent: "include"},
		"off the schema":     {apis: "anthropic", script: "unfit no\nsay yes", want: "yes", sent: "json_schema"},
		"always off it":      {apis: "anthropic", script: "unfit\nunfit\nsay yes", want: "yes", unsent: "json_schema"},
		"quirk does no good": {apis: both, script: "status 400 bad schema\nstatus 400 bad schema", want: "bad schema"},
	} {
		for api := range strings.FieldsSeq(each.apis) {
			t.Run(name+"/"+api, func(t *testing.T) {
				server := standin.Start(each.script)
				defer server.Close()
				client, _ := Choose("m", func(name string) string { return server.Env(api)[name] })
				reply, err := client.Send(t.Context(), Request{
					Messages: []Message{{Text: "Is it?", Images: []Image{{"image/gif", []byte("GIF89a")}}}}, MaxTokens: 100,
					Schema: json.RawMessage(`{"type":"object","properties":{"n":{"type":"integer","minimum":1}}}`),
				})
				if err != nil && !strings.Contains(fault.From(err).Text(), each.want) || err == nil && reply.Text != each.want {
					t.Errorf("it gives %+v, %v", reply, err)
				}
				requests, err := server.Requests()
				if last := requests[len(requests)-1]; err != nil || !strings.Contains(last, each.sent) ||
					each.unsent != "" && strings.Contains(last, each.unsent) {
					t.Errorf("it sent %s: %v", last, err)
				}
			})
		}
	}
}

func TestAnthropicsHeadersAreSentAndHidden(t *testing.T) {
	env := map[string]string{
		"ANTHROPIC_API_KEY": "k", "ANTHROPIC_WORKSPACE_ID": "wrkspc_1",
		"ANTHROPIC_CUSTOM_HEADERS": "X-Gate: Bearer gateway:key\r\n\nx-api-key: other",
	}
	client, err := Choose("", func(name string) string { return env[name] })
	if err != nil || client.header.Get("Anthropic-Workspace-Id") != "wrkspc_1" ||
		client.header.Get("X-Api-Key") != "other" ||
		client.header.Get("X-Gate") != "Bearer gateway:key" || client.Hide("gateway:key") != "[hidden]" {
		t.Errorf("%+v, %v", client, err)
	}
}

func TestADroppedFrontOfAConversationIsNoticed(t *testing.T) {
	server := standin.Start(strings.Repeat("call look {}\n", 3))
	defer server.Close()
	server.Context = 4096
	client, _ := Choose("m", func(name string) string { return server.Env("openai")[name] })
	request := Request{Messages: []Message{{Text: "Look thrice."}}, MaxTokens: 100}
	for turn := range 3 {
		reply, err := client.Send(t.Context(), request)
		if dropped := err != nil && strings.Contains(fault.From(err).Hint, "OLLAMA_CONTEXT_LENGTH"); dropped != (turn == 2) {
			t.Fatalf("turn %d: %v", turn, err)
		} else if err == nil {
			result := Result{ID: reply.Calls[0].ID, Text: strings.Repeat("page ", 1800)}
			request.Messages = append(request.Messages, Message{Reply: reply}, Message{Results: []Result{result}})
		}
	}
}

func TestOnlyWhatBothAPIsEnforceIsSent(t *testing.T) {
	for property, want := range map[string]string{
		`{"type":"string","maxLength":3}`:                            `{"type":"string"}`,
		`{"oneOf":[{"type":"null"},{"$ref":"#/$defs/n"}]}`:           `{"anyOf":[{"type":"null"},{"type":"number"}]}`,
		`{"type":"array","minItems":2,"items":{"type":"boolean"}}`:   `{"items":{"type":"boolean"},"type":"array"}`,
		`{"type":"array","items":{"$ref":"#"}}`:                      `null`,
		`{"type":"object","additionalProperties":{"type":"string"}}`: `null`,
		`true`: `null`,
	} {
		schema, _ := enforceable(
			json.RawMessage(`{"type":"object","$defs":{"n":{"type":"number"}},"properties":{"p":` + property + `}}`))
		properties, _ := schema["properties"].(object)
		if got, _ := json.Marshal(properties["p"]); string(got) != want {
			t.Errorf("%s gives %s", property, got)
		}
	}
}

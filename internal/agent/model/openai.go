package model

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// openAI is Chat Completions, as OpenAI and the servers that imitate it speak it.
type openAI struct{}

func (o openAI) encode(name string, request Request, known quirks) object {
	var messages []any
	if request.System != "" {
		messages = append(messages, object{"role": "system", "content": request.System})
	}
	for _, message := range request.Messages {
		if message.Reply != nil && message.Reply.echo != nil {
			messages = append(messages, message.Reply.echo)
		}
		// A tool's message can hold only text, so its images follow as the user's.
		var images []Image
		for _, result := range message.Results {
			messages = append(messages, object{"role": "tool", "tool_call_id": result.ID, "content": result.Text})
			images = append(images, result.Images...)
		}
		if images = append(images, message.Images...); message.Text != "" || len(images) > 0 {
			messages = append(
				messages,
				object{
					"role": "user", "content": o.content(cmp.Or(message.Text, "This is what the tool showed."), images, known),
				},
			)
		}
	}
	body := object{"model": name, "messages": messages}
	if !known.has(oldLimitName) {
		body["max_completion_tokens"] = request.MaxTokens
	} else if !known.has(noLimit) {
		body["max_tokens"] = request.MaxTokens
	}
	if known.has(reasonsWithoutTools) {
		body["reasoning_effort"] = "none"
	}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(
			tools,
			object{
				"type":     "function",
				"function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema},
			},
		)
		if body["tools"] = tools; request.Final {
			body["tool_choice"] = "none"
		}
	}
	// A local server that holds a model to a format lets it call no tool.
	if schema, allRequired := enforceable(request.Schema); schema != nil && !known.has(noSchema) &&
		(request.Final || len(tools) == 0) {
		body["response_format"] = object{
			"type": "json_schema", "json_schema": object{"name": "answer", "schema": schema, "strict": allRequired},
		}
	}
	return body
}

func (openAI) content(text string, images []Image, known quirks) any {
	if len(images) == 0 {
		return text
	} else if known.has(noImages) {
		return text + "\n" + unseenImage
	}
	parts := []object{{"type": "text", "text": text}}
	for _, img := range images {
		parts = append(
			parts,
			object{
				"type":      "image_url",
				"image_url": object{"url": img.dataURL()},
			},
		)
	}
	return parts
}

func (i Image) dataURL() string {
	return "data:" + i.MIME + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}

type completedMessage struct {
	Content   json.RawMessage
	Refusal   string
	ToolCalls []struct {
		ID       string
		Function struct {
			Name      string
			Arguments json.RawMessage
		}
		ExtraContent json.RawMessage `json:"extra_content"`
	} `json:"tool_calls"`
	// Some servers want their thinking back, under one of these names or a call's extra content.
	ReasoningContent json.RawMessage `json:"reasoning_content"`
	ReasoningDetails json.RawMessage `json:"reasoning_details"`
}

func (openAI) decode(body []byte) (*Reply, error) {
	var completion struct {
		Choices []struct {
			Message      completedMessage
			FinishReason string `json:"finish_reason"`
		}
		Usage struct {
			Input  int `json:"prompt_tokens"`
			Output int `json:"completion_tokens"`
		}
	}
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 ||
		completion.Choices[0].FinishReason == "error" {
		return nil, errors.New("this is no chat completion")
	}
	message := completion.Choices[0].Message
	reply := &Reply{Text: message.text(), Usage: Usage(completion.Usage)}
	// Servers name a normal stop in many ways, so only the abnormal ones are listed.
	if reply.Stop = map[string]Stop{"length": CutOff,
		"content_filter": Refused}[completion.Choices[0].FinishReason]; message.Refusal != "" {
		reply.Stop, reply.Text = Refused, message.Refusal
	}
	echo := withPresent(object{"role": "assistant", "content": reply.Text}, "reasoning_content", message.ReasoningContent)
	var calls []object
	for _, each := range message.ToolCalls {
		call, spelled := Call{each.ID, each.Function.Name, each.Function.Arguments}, ""
		if json.Unmarshal(call.Input, &spelled) == nil {
			call.Input = json.RawMessage(spelled)
		}
		if call.ID == "" || slices.ContainsFunc(reply.Calls, func(other Call) bool { return other.ID == call.ID }) {
			call.ID = newCallID()
		}
		// A server may refuse a conversation that holds its own model's malformed arguments.
		if spelled = string(call.Input); !isObject(call.Input) {
			spelled = "{}"
		}
		function := object{"name": cmp.Or(call.Name, "unnamed"), "arguments": spelled}
		calls = append(calls,
			withPresent(object{"id": call.ID, "type": "function", "function": function}, "extra_content", each.ExtraContent))
		reply.Calls, echo["tool_calls"] = append(reply.Calls, call), calls
	}
	if reply.Text != "" || len(calls) > 0 {
		reply.echo = withPresent(echo, "reasoning_details", message.ReasoningDetails)
	}
	return reply, nil
}

// text leaves out the thinking that a local model may put before it.
func (m completedMessage) text() (text string) {
	var parts []struct{ Type, Text string }
	_, _ = json.Unmarshal(m.Content, &text), json.Unmarshal(m.Content, &parts) // It is one of them, or null.
	for _, part := range parts {
		if part.Type == "text" {
			text += part.Text
		}
	}
	if strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	return strings.TrimSpace(text)
}

func withPresent(into object, name string, value json.RawMessage) object {
	if len(value) > 0 && string(value) != "null" {
		into[name] = value
	}
	return into
}

func isObject(encoded []byte) bool {
	var fields map[string]json.RawMessage
	return json.Unmarshal(encoded, &fields) == nil && fields != nil
}

func newCallID() string { return "call_" + rand.Text() }

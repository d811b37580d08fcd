package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
)

// responses is OpenAI's Responses API. Nothing is stored there, so the reasoning travels back and forth encrypted.
type responses struct{}

func (r responses) encode(name string, request Request, known quirks) object {
	var input []any
	for _, message := range request.Messages {
		if message.Reply != nil {
			items, isOwn := message.Reply.echo.([]json.RawMessage)
			for _, item := range items {
				input = append(input, item)
			}
			// The conversation may have begun over Chat Completions.
			if !isOwn && message.Reply.Text != "" {
				input = append(input, object{"role": "assistant", "content": message.Reply.Text})
			}
		}
		for _, result := range message.Results {
			input = append(input, object{
				"type": "function_call_output", "call_id": result.ID, "output": r.content(result.Text, result.Images, known),
			})
		}
		if message.Text != "" || len(message.Images) > 0 {
			input = append(input, object{"role": "user", "content": r.content(message.Text, message.Images, known)})
		}
	}
	body := object{"model": name, "input": input, "max_output_tokens": request.MaxTokens, "store": false}
	if !known.has(noReasoning) {
		body["include"] = []string{"reasoning.encrypted_content"}
	}
	if request.System != "" {
		body["instructions"] = request.System
	}
	var tools []object
	for _, tool := range request.Tools {
		// By default the API would make every argument required.
		tools = append(tools, object{
			"type": "function", "name": tool.Name, "description": tool.Description, "parameters": tool.Schema, "strict": false,
		})
		if body["tools"] = tools; request.Final {
			body["tool_choice"] = "none"
		}
	}
	if schema, allRequired := enforceable(request.Schema); schema != nil && !known.has(noSchema) {
		body["text"] = object{
			"format": object{"type": "json_schema", "name": "answer", "schema": schema, "strict": allRequired},
		}
	}
	return body
}

func (responses) content(text string, images []Image, known quirks) any {
	if len(images) == 0 {
		return text
	} else if known.has(noImages) {
		return text + "\n" + unseenImage
	}
	parts := []object{{"type": "input_text", "text": text}}
	for _, img := range images {
		parts = append(parts, object{"type": "input_image", "detail": "auto", "image_url": img.dataURL()})
	}
	return parts
}

func (responses) decode(body []byte) (*Reply, error) {
	var response struct {
		Status     string
		Output     []json.RawMessage
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Usage      Usage
	}
	if json.Unmarshal(body, &response) != nil || response.Status != "completed" && response.Status != "incomplete" {
		return nil, errors.New("this is no finished reply of the Responses API")
	}
	reply := &Reply{Usage: response.Usage}
	if response.Status == "incomplete" {
		reply.Stop = cmp.Or(map[string]Stop{"content_filter": Refused}[response.Incomplete.Reason], CutOff)
	}
	for _, raw := range response.Output {
		var item struct {
			Type, Name, Arguments, Phase string
			CallID                       string `json:"call_id"`
			Content                      []struct{ Text, Refusal string }
		}
		_ = json.Unmarshal(raw, &item) // An item of another shape is only sent back.
		if item.Type == "function_call" {
			reply.Calls = append(reply.Calls, Call{item.CallID, item.Name, json.RawMessage(item.Arguments)})
		} else if item.Type != "message" || item.Phase == "commentary" {
			continue
		}
		for _, part := range item.Content {
			if reply.Text += part.Text + part.Refusal; part.Refusal != "" {
				reply.Stop = Refused
			}
		}
	}
	// The API refuses reasoning that nothing follows.
	if reply.Text = strings.TrimSpace(reply.Text); reply.Text != "" || len(reply.Calls) > 0 {
		reply.echo = response.Output
	}
	return reply, nil
}

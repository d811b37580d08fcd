package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

type object = map[string]any

// anthropic is the Messages API. It forces no tool and sets no temperature, which newer models refuse.
type anthropic struct{}

func (a anthropic) encode(name string, request Request, known quirks) object {
	var messages []object
	for i, message := range request.Messages {
		if message.Reply != nil {
			if message.Reply.echo != nil {
				messages = append(messages, object{"role": "assistant", "content": message.Reply.echo})
			}
			continue
		}
		var blocks []object
		for _, result := range message.Results {
			blocks = append(
				blocks,
				object{
					"type": "tool_result", "tool_use_id": result.ID, "is_error": result.Failed,
					"content": a.blocks(result.Text, result.Images, known),
				},
			)
		}
		// The next request begins with all of this one, and reads it from the cache.
		if blocks = append(blocks, a.blocks(message.Text, message.Images, known)...); i == len(request.Messages)-1 &&
			len(request.Tools) > 0 && len(blocks) > 0 {
			blocks[len(blocks)-1]["cache_control"] = object{"type": "ephemeral"}
		}
		messages = append(messages, object{"role": "user", "content": blocks})
	}
	body := object{"model": name, "max_tokens": request.MaxTokens, "messages": messages}
	if request.System != "" {
		body["system"] = request.System
	}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(tools, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Schema})
		body["tools"] = tools
	}
	if schema, _ := enforceable(request.Schema); schema != nil && !known.has(noSchema) {
		body["output_config"] = object{"format": object{"type": "json_schema", "schema": schema}}
	}
	return body
}

func (anthropic) blocks(text string, images []Image, known quirks) []object {
	blocks := []object{}
	if text != "" {
		blocks = append(blocks, object{"type": "text", "text": text})
	}
	for _, img := range images {
		if known.has(noImages) {
			blocks = append(blocks, object{"type": "text", "text": unseenImage})
		} else {
			blocks = append(blocks,
				object{"type": "image", "source": object{"type": "base64", "media_type": img.MIME, "data": img.Data}})
		}
	}
	return blocks
}

func (anthropic) decode(body []byte) (*Reply, error) {
	var message struct {
		Content    []json.RawMessage
		StopReason string `json:"stop_reason"`
		Usage      struct {
			Usage
			Written int `json:"cache_creation_input_tokens"`
			Read    int `json:"cache_read_input_tokens"`
		}
	}
	if json.Unmarshal(body, &message) != nil || message.StopReason == "" {
		return nil, errors.New("this is no reply of the Messages API")
	}
	stop, isKnown := map[string]Stop{
		"end_turn": Done, "tool_use": Done, "stop_sequence": Done, "pause_turn": Paused, "max_tokens": CutOff,
		"refusal": Refused, "model_context_window_exceeded": ContextFull, "schema_enforcement_failed": offSchema,
	}[message.StopReason]
	if !isKnown {
		return nil, fmt.Errorf("the stop reason %.40s is unknown", message.StopReason)
	}
	reply := &Reply{Stop: stop, Usage: message.Usage.Usage}
	reply.Usage.Input += message.Usage.Written + message.Usage.Read
	var echo []json.RawMessage
	for _, raw := range message.Content {
		var block struct {
			Type, Text, ID, Name string
			Input                json.RawMessage
		}
		_ = json.Unmarshal(raw, &block) // A block of another shape is only sent back.
		switch block.Type {
		case "text":
			// The API sends blank blocks that it will not take back.
			if reply.Text += block.Text; strings.TrimSpace(block.Text) == "" {
				continue
			}
		case "tool_use":
			call := Call{cmp.Or(block.ID, newCallID()), block.Name, block.Input}
			if reply.Calls = append(reply.Calls, call); block.ID == "" || !isObject(call.Input) {
				raw, _ = json.Marshal(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}})
			}
		}
		echo = append(echo, raw)
		reply.echo = echo
	}
	reply.Text = strings.TrimSpace(reply.Text)
	return reply, nil
}

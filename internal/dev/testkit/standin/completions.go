package standin

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
)

type completionsRequest struct {
	Model               string
	MaxTokens           int    `json:"max_tokens"`
	MaxCompletionTokens int    `json:"max_completion_tokens"`
	ReasoningEffort     string `json:"reasoning_effort"`
	ToolChoice          string `json:"tool_choice"`
	Messages            []chatMessage
	Tools               []struct {
		Type     string
		Function struct {
			Name, Description string
			Parameters        object
		}
	}
	ResponseFormat *struct {
		Type       string
		JSONSchema struct {
			Name   string
			Schema object
			Strict bool
		} `json:"json_schema"`
	} `json:"response_format"`
}

type chatMessage struct {
	Role       string
	Content    json.RawMessage
	ToolCallID string `json:"tool_call_id"`
	ToolCalls  []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
	ReasoningContent string `json:"reasoning_content"`
}

func (s *Server) completions(header http.Header, body []byte) (func(turn) object, error) {
	var r completionsRequest
	err := errors.Join(decode(body, &r), require(header.Get("Authorization") == "Bearer "+Key, "the key is wrong"))
	err = errors.Join(
		err,
		require(r.Model != "" && len(r.Messages) > 0, "model and messages are required"),
		checkChat(r.Messages),
		require(r.MaxTokens == 0 || r.MaxCompletionTokens == 0, "two limits are given"),
		require(r.ToolChoice == "" || len(r.Tools) > 0, "tool_choice needs tools"),
	)
	var names []string
	var schemas []object
	for _, tool := range r.Tools {
		names, schemas, err = append(names, tool.Function.Name), append(schemas, tool.Function.Parameters),
			errors.Join(err, require(tool.Type == "function", "a tool is a function"))
	}
	if format := r.ResponseFormat; format != nil {
		err = errors.Join(
			err,
			checkFormat(format.JSONSchema.Schema, format.JSONSchema.Strict),
			require(format.Type == "json_schema" && format.JSONSchema.Name != "" && format.JSONSchema.Schema["type"] == "object",
				"a format needs its type, a name and an object"),
		)
	}
	return func(next turn) object {
		for _, dropped := range r.Messages[:len(r.Messages)-1] {
			if s.Context > 0 && next.tokens > s.Context && dropped.Role != "system" {
				next.tokens -= len(dropped.Content) / 4
			}
		}
		message := object{
			"role": "assistant", "content": nil, "refusal": nil, "annotations": []any{}, "reasoning_content": thought,
		}
		if next.text != "" {
			field := "content"
			if next.verb == "refuse" {
				field = "refusal"
			}
			message[field] = next.text
		}
		var calls []object
		for _, each := range next.calls {
			calls = append(calls,
				object{"id": each.id, "type": "function", "function": object{"name": each.name, "arguments": each.arguments}})
			message["tool_calls"] = calls
		}
		reasons := map[string]string{"say": "stop", "call": "tool_calls", "cut": "length", "refuse": "stop"}
		return object{
			"object":  "chat.completion",
			"choices": []object{{"index": 0, "message": message, "finish_reason": reasons[next.verb]}},
			"usage":   object{"prompt_tokens": next.tokens, "completion_tokens": 20},
		}
	}, errors.Join(err, checkTools(names, schemas))
}

func checkChat(messages []chatMessage) (err error) {
	var open []string
	for i, message := range messages {
		var text string
		isText := json.Unmarshal(message.Content, &text) == nil
		err = errors.Join(err, require(message.Role == "tool" || len(open) == 0, "a tool call has no answer"))
		switch message.Role {
		case "system":
			err = errors.Join(err, require(i == 0 && text != "", "a system message is the first, and text"))
		case "user":
			if text == "" {
				err = errors.Join(err, checkParts(message.Content))
			}
		case "assistant":
			err = errors.Join(err, require(text != "" || len(message.ToolCalls) > 0, "an assistant's message is empty"),
				require(message.ReasoningContent == thought, "the reasoning was not sent back"))
			for _, each := range message.ToolCalls {
				open = append(open, each.ID)
				err = errors.Join(
					err,
					require(each.Type == "function" && json.Unmarshal([]byte(each.Function.Arguments), &object{}) == nil,
						"a call's arguments are no JSON object"),
				)
			}
		case "tool":
			err = errors.Join(err,
				require(isText && slices.Contains(open, message.ToolCallID), "a tool's message is text, and answers a call"))
			open = slices.DeleteFunc(open, func(id string) bool { return id == message.ToolCallID })
		default:
			err = errors.Join(err, errors.New("a role is unknown"))
		}
	}
	return errors.Join(err, require(len(open) == 0, "the last tool call has no answer"))
}

func checkParts(content []byte) error {
	var parts []struct {
		Type, Text string
		ImageURL   struct{ URL string } `json:"image_url"`
	}
	err := decode(content, &parts)
	for _, part := range parts {
		kind, encoded, _ := strings.Cut(part.ImageURL.URL, ";base64,")
		data, _ := base64.StdEncoding.DecodeString(encoded)
		err = errors.Join(
			err,
			require(
				part.Type == "text" && part.Text != "" || part.Type == "image_url" && kind == "data:"+http.DetectContentType(data),
				"a part is neither text nor a picture"),
		)
	}
	return err
}

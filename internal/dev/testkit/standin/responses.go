package standin

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
)

type responsesRequest struct {
	Model, Instructions string
	MaxOutputTokens     int    `json:"max_output_tokens"`
	ToolChoice          string `json:"tool_choice"`
	Store               *bool
	Include             []string
	Input               []item
	Tools               []struct {
		Type, Name, Description string
		Parameters              object
		Strict                  *bool
	}
	Text *struct {
		Format struct {
			Type, Name string
			Schema     object
			Strict     bool
		}
	}
}

type item struct {
	Type, ID, Role, Status, Name, Arguments string
	CallID                                  string `json:"call_id"`
	Encrypted                               string `json:"encrypted_content"`
	Content, Output, Summary                json.RawMessage
}

func responses(header http.Header, body []byte) (func(turn) object, error) {
	var r responsesRequest
	err := decode(body, &r)
	err = errors.Join(err, checkItems(r.Input),
		require(header.Get("Authorization") == "Bearer "+Key, "the key is wrong"),
		require(r.Model != "" && len(r.Input) > 0 && r.MaxOutputTokens >= 16, "model, input and 16 tokens are required"),
		require(r.Store != nil && !*r.Store, "the conversation would be stored"))
	var names []string
	var schemas []object
	for _, tool := range r.Tools {
		names, schemas = append(names, tool.Name), append(schemas, tool.Parameters)
		err = errors.Join(err, require(tool.Type == "function" && tool.Strict != nil && !*tool.Strict,
			"a tool is a function, and strict unless it says otherwise"))
	}
	if r.Text != nil {
		err = errors.Join(err, checkFormat(r.Text.Format.Schema, r.Text.Format.Strict),
			require(r.Text.Format.Type == "json_schema" && r.Text.Format.Name != "", "a format needs its type and a name"))
	}
	return func(next turn) object {
		output := []object{{"type": "reasoning", "id": "rs_1", "summary": []any{}}}
		if slices.Contains(r.Include, "reasoning.encrypted_content") {
			output[0]["encrypted_content"] = thought
		}
		part := object{"type": "output_text", "text": next.text, "annotations": []any{}}
		if next.verb == "refuse" {
			part = object{"type": "refusal", "refusal": next.text}
		}
		if next.text != "" {
			output = append(output, object{"type": "message", "id": "msg_1", "role": "assistant", "content": []object{part}})
		}
		for _, each := range next.calls {
			output = append(output, object{
				"type": "function_call", "id": "fc_" + each.id, "call_id": each.id, "name": each.name,
				"arguments": each.arguments,
			})
		}
		reply := object{
			"object": "response", "status": "completed", "output": output, "error": nil, "incomplete_details": nil,
			"usage": object{"input_tokens": next.tokens, "output_tokens": 20},
		}
		if next.verb == "cut" {
			reply["status"], reply["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
		}
		return reply
	}, errors.Join(err, checkTools(names, schemas))
}

func checkItems(items []item) (err error) {
	var open []string
	for i, each := range items {
		switch each.Type {
		case "reasoning":
			err = errors.Join(err, require(each.Encrypted == thought, "reasoning that is not stored must come back whole"),
				require(i+1 < len(items) && items[i+1].ID != "", "reasoning lacks the item that followed it"))
		case "function_call":
			open = append(open, each.CallID)
			err = errors.Join(err, require(i > 0 && items[i-1].ID != "", "a call lacks the reasoning before it"))
		case "function_call_output":
			err = errors.Join(err, require(slices.Contains(open, each.CallID), "an output answers no call"),
				checkInput(each.Output))
			open = slices.DeleteFunc(open, func(id string) bool { return id == each.CallID })
		default:
			if each.Role != "assistant" {
				err = errors.Join(err, require(each.Role == "user", "a role is unknown"), checkInput(each.Content))
			}
		}
	}
	return errors.Join(err, require(len(open) == 0, "a call has no output"))
}

func checkInput(content []byte) error {
	if json.Unmarshal(content, new(string)) == nil {
		return nil
	}
	var parts []struct {
		Type, Text, Detail string
		ImageURL           string `json:"image_url"`
	}
	err := decode(content, &parts)
	for _, part := range parts {
		isImage := part.Type == "input_image" && part.Detail != "" && strings.HasPrefix(part.ImageURL, "data:image/")
		err = errors.Join(err, require(isImage || part.Type == "input_text", "a part is neither text nor a picture"))
	}
	return err
}

package standin

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// messagesRequest has no temperature and no tool_choice, which newer models refuse.
type messagesRequest struct {
	Model, System string
	MaxTokens     int `json:"max_tokens"`
	Messages      []struct {
		Role    string
		Content []block
	}
	Tools []struct {
		Name, Description string
		InputSchema       object `json:"input_schema"`
	}
	OutputConfig *struct {
		Format struct {
			Type   string
			Schema object
		}
	} `json:"output_config"`
}

type block struct {
	Type, Text, ID, Name, Thinking, Signature, Data string
	Input                                           object
	ToolUseID                                       string `json:"tool_use_id"`
	IsError                                         bool   `json:"is_error"`
	Content                                         []block
	Source                                          struct {
		Type      string
		MediaType string `json:"media_type"`
		Data      []byte
	}
	CacheControl cacheControl `json:"cache_control"`
}

// cacheControl is no part of what thinking is bound to.
type cacheControl struct{ Type string }

func (cacheControl) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// signature binds thinking to the model and all that came before a message.
func (r messagesRequest) signature(before int) string {
	encoded, _ := json.Marshal([]any{r.Model, r.System, r.Tools, r.Messages[:before]})
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

const thought = "Let me <think> about that."

func (s *Server) messages(header http.Header, body []byte) (func(turn) object, error) {
	var r messagesRequest
	err := errors.Join(decode(body, &r),
		require(header.Get("Anthropic-Version") == "2023-06-01", "anthropic-version is wrong"),
		require(header.Get("X-Api-Key") == Key || header.Get("Authorization") == "Bearer "+Key, "the key is wrong"))
	err = errors.Join(
		err,
		require(r.Model != "" && r.MaxTokens > 0 && len(r.Messages) > 0 && r.Messages[0].Role == "user",
			"model, max_tokens and a user's message are required"),
		require(strings.Count(string(body), `"cache_control":`) <= 4, "at most 4 blocks may have cache_control"),
		s.checkMessages(r),
	)
	var names []string
	var schemas []object
	for _, tool := range r.Tools {
		names, schemas = append(names, tool.Name), append(schemas, tool.InputSchema)
	}
	if r.OutputConfig != nil {
		err = errors.Join(err, require(r.OutputConfig.Format.Type == "json_schema", "the format's type is wrong"),
			checkFormat(r.OutputConfig.Format.Schema, false))
	}
	return func(next turn) object {
		signature := r.signature(len(r.Messages))
		content := []object{
			{"type": "thinking", "thinking": thought, "signature": signature}, {"type": "redacted_thinking", "data": "b3BhcXVl"},
			{"type": "text", "text": next.text},
		}
		for _, each := range next.calls {
			var input any = each.arguments
			_ = json.Unmarshal([]byte(each.arguments), &input) // What is malformed stays a string.
			content, s.thoughts[each.id] = append(content,
				object{"type": "tool_use", "id": each.id, "name": each.name, "input": input}), signature
		}
		reasons := map[string]string{
			"say": "end_turn", "call": "tool_use", "cut": "max_tokens", "refuse": "refusal", "pause": "pause_turn",
			"full": "model_context_window_exceeded", "unfit": "schema_enforcement_failed",
		}
		usage := object{
			"input_tokens": 5, "cache_creation_input_tokens": 5, "cache_read_input_tokens": next.tokens - 10,
			"output_tokens": 20,
		}
		return object{
			"id": "msg_1", "type": "message", "role": "assistant", "model": r.Model, "content": content,
			"stop_reason": reasons[next.verb], "usage": usage,
		}
	}, errors.Join(err, checkTools(names, schemas))
}

func (s *Server) checkMessages(r messagesRequest) (err error) {
	var open []string
	for i, message := range r.Messages {
		err = errors.Join(
			err,
			require(len(message.Content) > 0 && (message.Role == "user" || message.Role == "assistant"),
				"a message needs a role and content"),
		)
		var asked []string
		for _, each := range message.Content {
			switch message.Role + " " + each.Type {
			case "assistant thinking":
				err = errors.Join(
					err,
					require(each.Thinking == thought && each.Signature == r.signature(i),
						"a thinking block, or what came before it, was changed"),
				)
			case "assistant redacted_thinking":
			case "assistant tool_use":
				signature, known := s.thoughts[each.ID]
				asked = append(asked, each.ID)
				err = errors.Join(err, require(each.Input != nil && known, "a tool_use needs its id and an object"),
					require(message.Content[0].Signature == signature, "the thinking before a tool_use is missing"))
			case "user tool_result":
				err = errors.Join(err, require(slices.Contains(open, each.ToolUseID), "a tool_result answers no tool_use"),
					checkContent(each.Content...))
				open = slices.DeleteFunc(open, func(id string) bool { return id == each.ToolUseID })
			default:
				err = errors.Join(err, require(len(open) == 0, "tool results must come first"), checkContent(each))
			}
		}
		err, open = errors.Join(err, require(len(open) == 0, "a tool_use has no result in the next message")), asked
	}
	return errors.Join(err, require(len(open) == 0, "the last tool_use has no result"))
}

func checkContent(blocks ...block) (err error) {
	for _, each := range blocks {
		isScreenshot := each.Type == "image" && each.Source.Type == "base64" &&
			http.DetectContentType(each.Source.Data) == each.Source.MediaType
		err = errors.Join(
			err,
			require(isScreenshot || each.Type == "text" && strings.TrimSpace(each.Text) != "",
				"a block is blank, or neither text nor a picture"),
		)
	}
	return err
}

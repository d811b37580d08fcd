package model

import (
	"slices"

	"github.com/reins/reins/internal/base/fault"
)

// noticeTruncation fails if a server counted too few tokens to have read the whole request. Ollama drops the front of
// a conversation that outgrows its context, and with it the task, and says nothing.
func (c *Client) noticeTruncation(request Request, counted int) error {
	// Real text has about four bytes to a token, so this leaves a wide margin.
	const mostBytesPerToken = 10
	size, fewest := len(request.System), 0
	for _, tool := range request.Tools {
		size += len(tool.Description)
	}
	for _, message := range request.Messages {
		added := 0
		for _, result := range message.Results {
			added += len(result.Text)
		}
		size += added + len(message.Text)
		switch {
		case message.Reply != nil:
			fewest = message.Reply.counted
		// A user's turn may make a server leave out earlier thinking, and a final one the tools.
		case message.Text != "" || request.Final || fewest == 0 || message.hasImages():
			fewest = 0
		default:
			fewest += added / mostBytesPerToken
		}
	}
	if counted >= max(fewest, size/mostBytesPerToken) {
		return nil
	}
	return fault.New(fault.Connection,
		"the model's server %s read only %d tokens, and so dropped part of the conversation", c.server, counted).
		WithHint("give the model a larger context; for Ollama, restart it with OLLAMA_CONTEXT_LENGTH=64000")
}

func (m Message) hasImages() bool {
	return len(m.Images) > 0 || slices.ContainsFunc(m.Results, func(result Result) bool { return len(result.Images) > 0 })
}

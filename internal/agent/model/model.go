// Package model asks a language model for one reply, over Anthropic's Messages API or
// OpenAI's Responses or Chat Completions. It knows nothing of browsers.
package model

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/guard/secret"
)

// Client is one model at one server. It is safe for concurrent use.
type Client struct {
	// Name is the model's, as the server knows it.
	Name string
	// Waiting, if set, is called with the reason before a request is retried.
	Waiting func(reason string)

	dialect  dialect
	endpoint string
	// server is what messages may show of the endpoint.
	server string
	header http.Header
	keys   secret.Set

	mu     sync.Mutex
	quirks quirks
}

// dialect encodes requests and decodes replies for one API.
type dialect interface {
	encode(name string, request Request, known quirks) map[string]any
	decode(body []byte) (*Reply, error)
}

// Request is a conversation so far. System, Tools and earlier Messages must stay as they
// were, since a model's thinking is bound to all that came before it.
type Request struct {
	System   string
	Tools    []Tool
	Messages []Message
	// Schema asks for JSON, as far as the server can enforce that. The caller still has to validate.
	Schema json.RawMessage
	// Final is true if the model must answer now, without calling more tools.
	Final bool
	// MaxTokens bounds the reply, its thinking included.
	MaxTokens int
}

// Tool is something that the model may call.
type Tool struct {
	Name, Description string
	Schema            any
}

// Message is one turn of the conversation: the model's reply, or what is sent to the model.
type Message struct {
	Reply *Reply
	// Results answer each call of the reply before.
	Results []Result
	Text    string
	Images  []Image
}

// Result is the outcome of a call.
type Result struct {
	ID, Text string
	Failed   bool
	Images   []Image
}

// Image is an encoded image in a message.
type Image struct {
	MIME string
	Data []byte
}

// Reply is what the model said.
type Reply struct {
	Text  string
	Calls []Call
	Stop  Stop
	Usage Usage

	// echo is the reply as it must be sent back, with its thinking. An empty reply has none.
	echo any
	// counted is the size of the request in tokens, if the server told it.
	counted int
}

// Call asks for a tool. Its Input may be malformed.
type Call struct {
	ID, Name string
	Input    json.RawMessage
}

// Stop is why a reply ended.
type Stop int

// The reasons. Only a reply that is Done has a whole text and whole calls.
const (
	Done Stop = iota
	// Paused means that the model continues when its reply is sent back to it.
	Paused
	CutOff
	Refused
	// ContextFull needs a shorter conversation.
	ContextFull
	// offSchema is a reply to discard and ask for again. No caller sees it.
	offSchema
)

// Usage counts tokens. Input includes those that came from a cache.
type Usage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}

// Total is the sum of input and output tokens.
func (u Usage) Total() int { return u.Input + u.Output }

// Hide takes the client's keys out of a text.
func (c *Client) Hide(text string) string { return c.keys.Hide(text) }

// Send asks for the next reply. It retries temporary failures, and resends a request without the features
// that a server rejects.
func (c *Client) Send(ctx context.Context, request Request) (*Reply, error) {
	var discarded Usage
	for try := range retries + 1 {
		// The caller validates the answer too, and can tell the model what is wrong with it.
		if try == retries {
			request.Schema = nil
		}
		reply, err := c.sendOnce(ctx, request)
		if err != nil {
			return nil, err
		}
		reply.Usage = Usage{reply.Usage.Input + discarded.Input, reply.Usage.Output + discarded.Output}
		if discarded = reply.Usage; reply.Stop != offSchema {
			return reply, nil
		}
	}
	return nil, fault.New(fault.Failed, "the model's replies did not fit their schema").
		WithHint("check that the task and the schema ask for the same things")
}

func (c *Client) sendOnce(ctx context.Context, request Request) (*Reply, error) {
	for {
		c.mu.Lock()
		known := c.quirks
		c.mu.Unlock()
		api, endpoint := c.dialect, c.endpoint
		if known.has(onlyResponses) {
			api, endpoint = responses{}, strings.Replace(endpoint, "/chat/completions", "/responses", 1)
		}
		encoded, err := json.Marshal(api.encode(c.Name, request, known))
		if err != nil {
			return nil, err
		}
		body, refused := c.post(ctx, endpoint, encoded)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case refused == nil:
			reply, err := c.read(api, body, len(encoded))
			if err == nil && api == (openAI{}) && reply.counted > 0 {
				err = c.noticeTruncation(request, reply.counted)
			}
			return reply, err
		case refused.isContextFull():
			return &Reply{Stop: ContextFull}, nil
		}
		quirks := refused.quirk(known, encoded)
		if api == (openAI{}) && refused.mentions("v1/responses") {
			quirks = onlyResponses
		}
		if quirks == 0 {
			return nil, c.explain(refused)
		}
		c.mu.Lock()
		c.quirks |= quirks
		c.mu.Unlock()
	}
}

func (c *Client) read(api dialect, body []byte, sent int) (*Reply, error) {
	reply, err := api.decode(body)
	if err != nil {
		failure := rejectionOf(http.StatusOK, body)
		failure.message = err.Error() + ": " + failure.message
		return nil, c.explain(failure)
	}
	// Some local servers count nothing, and a limit has to hold for them too.
	if reply.counted = reply.Usage.Input; reply.Usage.Input <= 0 || reply.Usage.Output < 0 {
		const bytesPerToken = 4
		reply.Usage = Usage{sent / bytesPerToken, len(body) / bytesPerToken}
	}
	reply.Text = c.Hide(reply.Text)
	return reply, nil
}

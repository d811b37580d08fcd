package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

// rejection is a request that got no reply from the model.
type rejection struct {
	// status is 0 if the server did not answer.
	status  int
	header  http.Header
	message string
	// body is in lower case.
	body string
}

func rejectionOf(status int, body []byte) *rejection {
	var nested struct{ Error struct{ Message string } }
	var flat struct{ Error, Message string }
	_, _ = json.Unmarshal(body, &nested), json.Unmarshal(body, &flat) // Servers differ, and a gateway sends HTML.
	message := cmp.Or(nested.Error.Message, flat.Error, flat.Message, strings.TrimSpace(string(body)),
		http.StatusText(status))
	return &rejection{status: status, message: message, body: strings.ToLower(string(body))}
}

func (r *rejection) mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(r.body, word) })
}

func (r *rejection) blamesRequest() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
}

func (r *rejection) isContextFull() bool {
	return r.status == http.StatusRequestEntityTooLarge ||
		r.blamesRequest() && !r.mentions("max_tokens", "max_completion_tokens") &&
			r.mentions("prompt is too long", "context_length_exceeded", "context length", "context size")
}

// quirks is the set of features that a server has rejected. Later requests leave them out.
type quirks uint

const (
	reasonsWithoutTools quirks = 1 << iota
	oldLimitName
	noLimit
	noSchema
	noImages
	noReasoning
	// onlyResponses is a model that takes the request only through the Responses API.
	onlyResponses
)

func (q quirks) has(one quirks) bool { return q&one != 0 }

// quirk returns the feature that the server rejected, if the request used it and it is not known yet.
func (r *rejection) quirk(known quirks, sent []byte) quirks {
	has := func(field string) bool { return bytes.Contains(sent, []byte(`"`+field+`":`)) }
	for _, each := range []struct {
		quirk quirks
		fits  bool
	}{
		{reasonsWithoutTools, r.mentions("reasoning_effort")},
		{noReasoning, has("include") && r.mentions("encrypted")},
		{oldLimitName, has("max_completion_tokens") && r.mentions("max_completion_tokens", "max_tokens")},
		{noLimit, known.has(oldLimitName) && r.mentions("max_tokens")},
		{noSchema, (has("output_config") || has("response_format") || has("format")) && r.mentions("output_config",
			"response_format", "text.format", "schema", "output format", "structured output")},
		{noImages, (has("image_url") || has("media_type")) && r.mentions("image", "vision", "multimodal")},
	} {
		// llama.cpp answers 500 to an image that its model cannot see.
		if each.fits && !known.has(each.quirk) && (r.blamesRequest() || each.quirk == noImages) {
			return each.quirk
		}
	}
	return 0
}

func (c *Client) explain(r *rejection) *fault.Error {
	const longest = 300
	said := display.Quote(display.Shorten(c.Hide(r.message), longest))
	failure := fault.New(fault.Connection, "the model's server %s answered %d: %s", c.server, r.status, said)
	switch {
	case r.status == 0:
		return fault.New(fault.Connection, "the model's server %s did not answer: %s", c.server, said).
			WithHint("check that it runs, and its address in ANTHROPIC_BASE_URL or OPENAI_BASE_URL")
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		return failure.WithHint("check the key in ANTHROPIC_API_KEY or OPENAI_API_KEY")
	case r.mentions("insufficient_quota", "billing"):
		return failure.WithHint("check the account's credit")
	case r.mayPass():
		return failure.WithHint("try again later")
	}
	return failure.WithHint(
		"check --model, which is %.80q, and the base address; OPENAI_BASE_URL usually ends in /v1, and no redirect "+
			"is followed",
		c.Name,
	)
}

// unseenImage replaces an image that the server would not accept.
const unseenImage = "(This model cannot see pictures; use the text.)"

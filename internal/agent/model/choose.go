package model

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/reins/reins/internal/base/fault"
)

const defaultAnthropicModel, openAIBase = "claude-sonnet-5-5", "https://api.openai.com/v1"

// Choose makes a client from the APIs' usual variables, which alone can name a server.
// The name may be empty, or begin with anthropic: or openai: to pick the API.
func Choose(name string, getenv func(string) string) (*Client, error) {
	get := func(variable string) string { return strings.TrimSpace(getenv(variable)) }
	hasAnthropic := get("ANTHROPIC_API_KEY")+get("ANTHROPIC_AUTH_TOKEN")+get("ANTHROPIC_BASE_URL") != ""
	hasOpenAI := get("OPENAI_API_KEY")+get("OPENAI_BASE_URL") != ""
	name = strings.TrimSpace(name)
	useAnthropic := hasAnthropic && (!hasOpenAI || name == "" || strings.HasPrefix(strings.ToLower(name), "claude"))
	switch api, rest, _ := strings.Cut(name, ":"); strings.ToLower(api) {
	case "anthropic":
		name, useAnthropic, hasOpenAI = rest, hasAnthropic, false
	case "openai":
		name, useAnthropic = rest, false
	}
	c := &Client{Name: name, header: http.Header{"Content-Type": {"application/json"}, "User-Agent": {"reins"}}}
	switch {
	case useAnthropic:
		c.Name, c.dialect = cmp.Or(name, defaultAnthropicModel), anthropic{}
		c.header.Set("Anthropic-Version", "2023-06-01")
		return c, cmp.Or(c.sign(get, "ANTHROPIC_API_KEY", "X-Api-Key", ""),
			c.sign(get, "ANTHROPIC_AUTH_TOKEN", "Authorization", "Bearer "),
			c.addAnthropicHeaders(get),
			c.setEndpoint(get, "ANTHROPIC_BASE_URL", "https://api.anthropic.com", "/v1/messages"))
	case !hasOpenAI:
		return nil, fault.New(fault.Usage, "this needs a model, and there is no key for one").
			WithHint(
				"set ANTHROPIC_API_KEY; or set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server, and give --model; nothing " +
					"else in reins needs one",
			)
	case name == "":
		return nil, fault.New(fault.Usage, "an OpenAI-compatible server has no default model").
			WithHint("name one with --model")
	}
	path := "/chat/completions"
	c.dialect = openAI{}
	// OpenAI's main models take tools only through the Responses API, which few other servers have.
	if base, err := url.Parse(cmp.Or(get("OPENAI_BASE_URL"), openAIBase)); err == nil &&
		(base.Host == "api.openai.com" && !strings.Contains(base.Path, path) || strings.HasSuffix(base.Path, "/responses")) {
		c.dialect, path = responses{}, "/responses"
	}
	return c, cmp.Or(c.sign(get, "OPENAI_API_KEY", "Authorization", "Bearer "),
		c.setEndpoint(get, "OPENAI_BASE_URL", openAIBase, path))
}

// addAnthropicHeaders reads a header from each line of ANTHROPIC_CUSTOM_HEADERS. They replace those of the same name.
func (c *Client) addAnthropicHeaders(get func(string) string) error {
	lines := get("ANTHROPIC_CUSTOM_HEADERS")
	if workspace := get("ANTHROPIC_WORKSPACE_ID"); workspace != "" {
		lines = "Anthropic-Workspace-Id: " + workspace + "\n" + lines
	}
	for line := range strings.Lines(lines) {
		name, value, isHeader := strings.Cut(line, ":")
		if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !isHeader {
			continue
		} else if name == "" || strings.ContainsAny(name, " \t\"'{") {
			return fault.New(fault.Usage, "ANTHROPIC_CUSTOM_HEADERS has a line that is no header").
				WithHint("write each as Name: value, on a line of its own")
		}
		// A gateway's key may be among them.
		scheme := ""
		if strings.HasPrefix(value, "Bearer ") {
			scheme = "Bearer "
		}
		given := func(string) string { return value[len(scheme):] }
		if err := c.sign(given, "ANTHROPIC_CUSTOM_HEADERS", name, scheme); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) sign(get func(string) string, variable, header, scheme string) error {
	// Local servers are given a word such as "ollama", which an answer may well hold.
	const shortestSecret = 8
	key := get(variable)
	if strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r >= unicode.MaxASCII }) {
		return fault.New(fault.Usage, "%s holds a character that no key has", variable).WithHint("copy the key again")
	}
	if key != "" {
		c.header.Set(header, scheme+key)
	}
	if len(key) >= shortestSecret {
		c.keys.Keep(key)
	}
	return nil
}

// setEndpoint sets the endpoint from a base URL. The base may already hold any part of the path, since the two APIs
// differ on where /v1 goes.
func (c *Client) setEndpoint(get func(string) string, variable, usual, path string) error {
	base, err := url.Parse(cmp.Or(get(variable), usual))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return fault.New(fault.Usage, "%s is not an http or https address", variable).WithHint("write it as %s", usual)
	}
	if password, has := base.User.Password(); has {
		c.keys.Keep(password)
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), path)
	if strings.HasPrefix(path, "/v1/") {
		base.Path = strings.TrimSuffix(base.Path, "/v1")
	}
	base.Path += path
	c.endpoint, c.server = base.String(), base.Scheme+"://"+base.Host
	return nil
}

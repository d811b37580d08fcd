// Package standin plays the model APIs for tests. It follows a script, and refuses
// any request that the real API is documented to refuse.
package standin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Key is the only one that it accepts.
const Key = "sk-test-4f9a1c77e2"

// Server answers /v1/messages, /v1/responses and /v1/chat/completions, each request with the script's next line:
//
//	say TEXT                       an answer, in which \n is a line end
//	call NAME JSON [&& NAME JSON]  calls, in which <button "Save"> is that element's newest ref
//	cut NAME JSON                  a call that ran out of tokens
//	refuse, pause, full, unfit     the other stop reasons
//	status CODE [HEADER=VALUE] BODY
//	drop                           the connection is closed
type Server struct {
	*httptest.Server
	// Context, if set, is how many tokens a chat may have. Its oldest messages are dropped silently, as Ollama does.
	Context  int
	mu       sync.Mutex
	script   []string
	requests []string
	faults   []error
	// thoughts has each signature that was given, by the id of the call that it came with.
	thoughts map[string]string
}

// Start serves a script. Blank lines and those that begin with # are left out.
func Start(script string) *Server {
	s := &Server{thoughts: map[string]string{}}
	for line := range strings.Lines(script) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			s.script = append(s.script, line)
		}
	}
	s.Server = httptest.NewServer(s)
	return s
}

// Env is the variables that choose it, as anthropic, openai or responses.
func (s *Server) Env(api string) map[string]string {
	if api == "anthropic" {
		return map[string]string{
			"ANTHROPIC_API_KEY": Key, "ANTHROPIC_BASE_URL": s.URL, "OPENAI_API_KEY": "", "OPENAI_BASE_URL": "",
		}
	}
	base := s.URL + "/v1"
	if api == "responses" {
		base += "/responses"
	}
	return map[string]string{
		"ANTHROPIC_API_KEY": "", "ANTHROPIC_BASE_URL": "", "OPENAI_API_KEY": Key, "OPENAI_BASE_URL": base,
	}
}

// Requests returns the bodies so far, and an error if one was malformed or the script has not been played out.
func (s *Server) Requests() ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.script) > 0 {
		return s.requests, errors.Join(append(s.faults, fmt.Errorf("nothing asked for %q", s.script[0]))...)
	}
	return s.requests, errors.Join(s.faults...)
}

type object = map[string]any

// turn is a reply of the script.
type turn struct {
	verb, text string
	calls      []call
	// tokens is the size of the request.
	tokens int
}

type call struct{ id, name, arguments string }

func (s *Server) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, string(body))
	var answer func(turn) object
	err := fmt.Errorf("there is no %s %s for %q", r.Method, r.URL.Path, r.Header.Get("Content-Type"))
	switch r.Method + " " + r.URL.Path + " " + r.Header.Get("Content-Type") {
	case "POST /v1/messages application/json":
		answer, err = s.messages(r.Header, body)
	case "POST /v1/chat/completions application/json":
		answer, err = s.completions(r.Header, body)
	case "POST /v1/responses application/json":
		answer, err = responses(r.Header, body)
	}
	if err == nil && len(s.script) == 0 {
		err = errors.New("the script has ended")
	}
	if err != nil {
		s.faults = append(s.faults, fmt.Errorf("request %d: %w", len(s.requests), err))
		out.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(out).Encode(object{"error": object{"type": "invalid_request_error", "message": err.Error()}})
		return
	}
	verb, rest, _ := strings.Cut(s.script[0], " ")
	switch s.script = s.script[1:]; verb {
	case "drop":
		panic(http.ErrAbortHandler)
	case "status":
		parts := regexp.MustCompile(`^(\d+) ?(?:([\w-]+)=(\S+) ?)?(.*)`).FindStringSubmatch(rest)
		if parts[2] != "" {
			out.Header().Set(parts[2], parts[3])
		}
		status, _ := strconv.Atoi(parts[1])
		out.WriteHeader(status)
		fmt.Fprint(out, parts[4])
	default:
		_ = json.NewEncoder(out).Encode(answer(s.turn(verb, rest, string(body))))
	}
}

func (s *Server) turn(verb, rest, request string) turn {
	next := turn{verb: verb, tokens: len(request) / 4}
	if verb != "call" && verb != "cut" {
		next.text = strings.ReplaceAll(rest, `\n`, "\n")
		return next
	}
	rest = regexp.MustCompile(`<\w+ "[^"]*">`).ReplaceAllStringFunc(rest, func(element string) string {
		line := regexp.MustCompile(`(@e\d+) ` + regexp.QuoteMeta(strings.ReplaceAll(strings.Trim(element, "<>"), `"`, `\"`)))
		for _, match := range line.FindAllStringSubmatch(request, -1) {
			element = match[1]
		}
		return element
	})
	for i, each := range strings.Split(rest, " && ") {
		name, arguments, _ := strings.Cut(each, " ")
		next.calls = append(next.calls, call{fmt.Sprintf("call_%d_%d", len(s.requests), i), name, cmp.Or(arguments, "{}")})
	}
	return next
}

// decode refuses a field that the target lacks.
func decode(encoded []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func require(holds bool, rule string) error {
	if holds {
		return nil
	}
	return errors.New(rule)
}

func checkTools(names []string, schemas []object) (err error) {
	for i, name := range names {
		err = errors.Join(
			err,
			require(regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(name) && slices.Index(names, name) == i,
				"a tool's name is malformed or repeated: "+name),
			require(schemas[i]["type"] == "object" && schemas[i]["properties"] != nil,
				"a tool takes an object with properties: "+name),
		)
	}
	return err
}

// checkFormat knows the part of JSON Schema that structured output takes.
func checkFormat(value any, allRequired bool) (err error) {
	schema, _ := value.(object)
	for keyword := range schema {
		err = errors.Join(
			err,
			require(
				slices.Contains(
					[]string{
						"type", "description", "enum", "const", "anyOf", "items", "properties", "required", "additionalProperties",
					},
					keyword,
				),
				"a format cannot have "+keyword,
			),
		)
	}
	properties, _ := schema["properties"].(object)
	required, _ := schema["required"].([]any)
	inner, _ := schema["anyOf"].([]any)
	for _, property := range properties {
		inner = append(inner, property)
	}
	if schema["type"] == "array" {
		inner = append(inner, schema["items"])
	}
	for _, each := range inner {
		err = errors.Join(err, checkFormat(each, allRequired))
	}
	return errors.Join(
		err,
		require(schema["type"] != nil || schema["anyOf"] != nil, "a format needs a type"),
		require(schema["type"] != "object" || schema["additionalProperties"] == false,
			"an object needs additionalProperties: false"),
		require(!allRequired || len(required) == len(properties), "a strict format requires every property"),
	)
}

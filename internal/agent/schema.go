package agent

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
)

const largestSchema = 64 << 10

//go:embed schemas
var builtIn embed.FS

// SchemaNames lists the built-in schemas, each of which is a file in schemas/.
func SchemaNames() (names []string) {
	entries, _ := builtIn.ReadDir("schemas") // It is embedded.
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".json"))
	}
	return names
}

// Schema is the form of an answer.
type Schema struct {
	resolved *jsonschema.Resolved
	// shown is what the model is asked for, which lacks the fields that reins fills.
	shown json.RawMessage
	// filled names those fields, and facts gives their values.
	filled []string
	facts  func() map[string][]string
}

// LoadSchema reads a built-in schema, or else a file.
func LoadSchema(name string) (*Schema, error) {
	if text, err := builtIn.ReadFile("schemas/" + strings.ToLower(name) + ".json"); err == nil {
		return ParseSchema(name, string(text))
	}
	text, err := files.ReadFile(name, largestSchema)
	if _, missing := os.Stat(name); missing != nil {
		return nil, fault.From(err).
			WithHint("name a file with a JSON Schema, or one of: %s", strings.Join(SchemaNames(), ", "))
	} else if err != nil {
		return nil, err
	}
	return ParseSchema(name, text)
}

// ParseSchema reads a JSON Schema of draft 7 or 2020-12. It fetches nothing.
func ParseSchema(name, text string) (*Schema, error) {
	const hint = "it takes a JSON Schema of draft 7 or 2020-12, whose every $ref is inside it"
	var compact bytes.Buffer
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(any))); ok {
		before := text[:max(syntax.Offset-1, 0)]
		return nil, fault.New(fault.Invalid, "%s:%d:%d: %s", name, strings.Count(before, "\n")+1,
			len(before)-strings.LastIndex(before, "\n"), syntax).
			WithHint(hint)
	}
	_ = json.Compact(&compact, []byte(text)) // It is valid.
	var parsed jsonschema.Schema
	schema := &Schema{shown: compact.Bytes()}
	err := json.Unmarshal(schema.shown, &parsed)
	if err == nil {
		err = vet(&parsed, schema.shown)
	}
	if err == nil {
		refuse := func(*url.URL) (*jsonschema.Schema, error) { return nil, errors.New("no other schema is fetched") }
		schema.resolved, err = parsed.Resolve(&jsonschema.ResolveOptions{Loader: refuse})
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s is no usable schema: %s", name, err).WithHint(hint)
	}
	return schema, nil
}

// filledBy names top-level lists of strings that reins fills in itself, so that the model is not asked for them.
func (s Schema) filledBy(names []string, facts func() map[string][]string) *Schema {
	var root, properties map[string]json.RawMessage
	_ = json.Unmarshal(s.shown, &root) // ParseSchema has checked it.
	_ = json.Unmarshal(root["properties"], &properties)
	declared := s.resolved.Schema()
	for _, name := range names {
		if field := declared.Properties[name]; field != nil && field.Type == "array" &&
			(field.Items == nil || field.Items.Type == "string") {
			s.filled = append(s.filled, name)
			delete(properties, name)
		}
	}
	if s.facts = facts; len(s.filled) > 0 {
		root["properties"], _ = command.Marshal(properties)
		root["required"], _ = command.Marshal(
			slices.DeleteFunc(append([]string{}, declared.Required...),
				func(name string) bool { return slices.Contains(s.filled, name) }),
		)
		s.shown, _ = command.Marshal(root)
	}
	return &s
}

// conform returns the JSON in an answer, if it is valid.
func (s *Schema) conform(answer string) (string, error) {
	if _, fenced, found := strings.Cut(answer, "```"); found && !json.Valid([]byte(answer)) {
		answer = strings.TrimPrefix(fenced[:max(strings.LastIndex(fenced, "```"), 0)], "json")
	}
	encoded := []byte(answer)
	if fields := map[string]json.RawMessage{}; len(s.filled) > 0 && json.Unmarshal(encoded, &fields) == nil &&
		fields != nil {
		facts := s.facts()
		for _, name := range s.filled {
			fields[name], _ = command.Marshal(facts[name])
		}
		encoded, _ = command.Marshal(fields)
	}
	var value any
	if err := json.Unmarshal(encoded, &value); err != nil {
		return "", fmt.Errorf("it is not JSON: %w", err)
	}
	if err := s.resolved.Validate(value); err != nil {
		return "", fmt.Errorf("it does not fit the schema: %w", err)
	}
	var indented bytes.Buffer
	err := json.Indent(&indented, bytes.TrimSpace(encoded), "", "  ")
	return indented.String(), err
}

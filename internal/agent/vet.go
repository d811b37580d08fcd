package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// vet checks a schema for mistakes that the validator would miss, or would find only after a model had been
// paid for an answer.
func vet(parsed *jsonschema.Schema, encoded []byte) error {
	var root map[string]any
	if json.Unmarshal(encoded, &root) != nil || root == nil {
		return errors.New("it is not an object")
	}
	switch dialect := parsed.Schema; {
	case strings.Contains(dialect, "json-schema.org/draft-07/"):
		parsed.Schema = "http://json-schema.org/draft-07/schema#"
	case strings.Contains(dialect, "json-schema.org/draft/2020-12/"):
		parsed.Schema = ""
	case dialect != "":
		return fmt.Errorf("its $schema is %.80q", dialect)
	}
	if !slices.ContainsFunc(
		[]string{"type", "properties", "$ref", "enum", "const", "anyOf", "oneOf", "allOf"},
		func(keyword string) bool { return root[keyword] != nil },
	) {
		return errors.New(`it has no "type", so any answer would fit`)
	}
	return (&vetting{root: root, following: map[string]bool{}}).schema(root)
}

type vetting struct {
	root map[string]any
	// following has true for the references being followed, and false for those that are known to end.
	following map[string]bool
}

func (v *vetting) schema(node map[string]any) error {
	for _, name := range spread(node["type"]) {
		if text, _ := name.(string); !slices.Contains(
			[]string{"object", "array", "string", "number", "integer", "boolean", "null"}, text,
		) {
			return fmt.Errorf("there is no type %.40q", text)
		}
	}
	if err := v.ends(node); err != nil {
		return err
	}
	inner := inPlace(node)
	for _, keyword := range []string{"items", "prefixItems", "contains", "additionalProperties", "additionalItems",
		"propertyNames", "unevaluatedItems", "unevaluatedProperties"} {
		inner = append(inner, spread(node[keyword])...)
	}
	for _, keyword := range []string{"properties", "patternProperties", "$defs", "definitions"} {
		inner = append(inner, valuesOf(node[keyword])...)
	}
	return eachObject(inner, v.schema)
}

// ends refuses references that lead back to themselves without going into the answer, which would overflow the stack.
func (v *vetting) ends(node map[string]any) error {
	if node["$dynamicRef"] != nil {
		return errors.New("$dynamicRef is not supported")
	}
	if reference, ok := node["$ref"].(string); ok {
		if open, seen := v.following[reference]; open {
			return fmt.Errorf("the $ref %.80q leads only to itself", reference)
		} else if !seen {
			v.following[reference] = true
			target, err := v.resolve(reference)
			if err != nil {
				return err
			} else if err := v.ends(target); err != nil {
				return err
			}
			v.following[reference] = false
		}
	}
	return eachObject(inPlace(node), v.ends)
}

func (v *vetting) resolve(reference string) (map[string]any, error) {
	if reference != "#" && !strings.HasPrefix(reference, "#/") {
		return nil, fmt.Errorf("the $ref %.80q does not begin with #/, and no other schema is fetched", reference)
	}
	pointer, _ := url.PathUnescape(reference) // The validator reports one that leads nowhere.
	var found any = v.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		if fields, ok := found.(map[string]any); ok {
			found = fields[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		} else if at, err := strconv.Atoi(step); err == nil && at >= 0 && at < len(spread(found)) {
			found = spread(found)[at]
		}
	}
	target, _ := found.(map[string]any)
	return target, nil
}

// inPlace lists the schemas that apply to the same value as their parent.
func inPlace(node map[string]any) (schemas []any) {
	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else"} {
		schemas = append(schemas, spread(node[keyword])...)
	}
	return slices.Concat(schemas, valuesOf(node["dependentSchemas"]), valuesOf(node["dependencies"]))
}

func spread(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

func valuesOf(value any) (values []any) {
	fields, _ := value.(map[string]any)
	for _, each := range fields {
		values = append(values, each)
	}
	return values
}

func eachObject(values []any, visit func(map[string]any) error) error {
	for _, value := range values {
		if node, ok := value.(map[string]any); ok {
			if err := visit(node); err != nil {
				return err
			}
		}
	}
	return nil
}

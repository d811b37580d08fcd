package model

import (
	"encoding/json"
	"slices"
	"strings"
)

// enforceable gives the part of a schema that both APIs can hold a model to: shapes and
// choices, without bounds. It gives nil if that part would rule out the answers that are meant.
func enforceable(encoded json.RawMessage) (schema object, allRequired bool) {
	const mostNodes = 1000
	l := lowering{left: mostNodes, allRequired: true}
	if json.Unmarshal(encoded, &l.root) != nil || l.root["type"] != "object" {
		return nil, false
	}
	if schema = l.lower(l.root); l.left < 0 {
		return nil, false
	}
	return schema, l.allRequired
}

type lowering struct {
	root object
	// left counts down, so that a schema that refers to itself ends. It is negative after a failure.
	left        int
	allRequired bool
}

func (l *lowering) fail() object {
	l.left = -1
	return nil
}

func (l *lowering) lower(value any) object {
	given, _ := value.(object)
	isIn := func(keyword string) bool { return given[keyword] != nil }
	if l.left--; l.left < 0 ||
		slices.ContainsFunc(
			[]string{"allOf", "if", "patternProperties", "prefixItems", "dependentSchemas", "dependencies"}, isIn,
		) {
		return l.fail()
	}
	if reference, ok := given["$ref"].(string); ok && !isIn("properties") {
		var found any = l.root
		for _, name := range strings.Split(reference, "/")[1:] {
			within, _ := found.(object)
			found = within[name]
		}
		return l.lower(found)
	}
	lowered := object{}
	for _, keyword := range []string{"type", "description", "enum", "const"} {
		if isIn(keyword) {
			lowered[keyword] = given[keyword]
		}
	}
	if choices := slices.Concat(listOf(given["anyOf"]), listOf(given["oneOf"])); len(choices) > 0 && !isIn("type") {
		for i := range choices {
			choices[i] = l.lower(choices[i])
		}
		lowered["anyOf"] = choices
		return lowered
	} else if len(choices) > 0 || !isIn("type") || isIn("$ref") {
		return l.fail()
	}
	types := append(listOf(given["type"]), given["type"])
	if slices.Contains(types, "array") {
		lowered["items"] = l.lower(given["items"])
	}
	if slices.Contains(types, "object") {
		l.close(given, lowered)
	}
	return lowered
}

// close forbids other properties, as both APIs demand.
func (l *lowering) close(given, lowered object) {
	properties, _ := given["properties"].(object)
	required, closed := listOf(given["required"]), object{}
	for name, property := range properties {
		closed[name], l.allRequired = l.lower(property), l.allRequired && slices.Contains(required, any(name))
	}
	isUndeclared := func(name any) bool { text, _ := name.(string); return properties[text] == nil }
	if others := given["additionalProperties"]; len(properties) == 0 || others != nil && others != false ||
		slices.ContainsFunc(required, isUndeclared) {
		l.fail()
	}
	lowered["properties"], lowered["additionalProperties"] = closed, false
	lowered["required"] = append([]any{}, required...)
}

func listOf(value any) []any {
	list, _ := value.([]any)
	return list
}

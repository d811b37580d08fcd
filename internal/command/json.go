package command

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// Object is the arguments of a tool call or a route. Numbers keep their spelling.
type Object map[string]any

// DecodeObject reads a JSON object, or nothing.
func DecodeObject(encoded []byte) (Object, error) {
	if len(encoded) > MaxInput {
		return nil, fault.New(fault.TooLarge, "the arguments may have at most %d bytes", MaxInput).
			WithHint("send long text in several calls")
	}
	return decodeObject(encoded)
}

func decodeObject(encoded []byte) (given Object, err error) {
	decoder := json.NewDecoder(files.Decoded(bytes.NewReader(encoded)))
	decoder.UseNumber()
	if len(bytes.TrimSpace(encoded)) > 0 && (decoder.Decode(&given) != nil || decoder.More()) {
		return nil, fault.New(fault.Usage, "the arguments are not a JSON object").
			WithHint(`write them as {"target": "@e3"}`)
	}
	return given, nil
}

// FromObject is as lenient as the command line, where 5 and "5" are one word.
func (c *Command) FromObject(given Object) (Invocation, error) {
	invocation := Invoke(c.Name)
	for name, value := range given {
		param := c.Param(name)
		items, isList := value.([]any)
		pairs, isObject := value.(map[string]any)
		switch {
		// Some models send every field, with null or an empty value for those that they do not mean.
		case value == nil, param != nil && param.IsSwitch() && value == false,
			value == "" && (param == nil || !param.Required && param.Type.Kind() != reflect.Pointer):
			continue
		case (isObject || isList) && param != nil && len(param.Pairs) > 0:
			if isObject {
				items = []any{value}
			}
			var err error
			if items, err = param.flatten(items); err != nil {
				return invocation, err
			}
		case isObject && param != nil && param.Repeats():
			for _, key := range slices.Sorted(maps.Keys(pairs)) {
				items = append(items, fmt.Sprint(key, "=", pairs[key]))
			}
		case !isList:
			items = []any{value}
		}
		for _, item := range items {
			switch item.(type) {
			case string, bool, json.Number:
				invocation.Args[name] = append(invocation.Args[name], fmt.Sprint(item))
			default:
				return invocation, fault.New(fault.Usage, "%.60s takes plain values", display.Printable(name)).
					WithHint("give a text, a number, true or false, or a list of those")
			}
		}
	}
	return invocation, nil
}

// flatten turns pairs that are written as objects into words. Only the last may lack its second half.
func (p Param) flatten(items []any) (words []any, err error) {
	for i, item := range items {
		pair, isObject := item.(map[string]any)
		first, second := pair[p.Pairs[0]], pair[p.Pairs[1]]
		_, namesSecond := pair[p.Pairs[1]]
		switch {
		case !isObject:
			words = append(words, item)
		case first != nil && second != nil && len(pair) == 2:
			words = append(words, first, second)
		case first != nil && i == len(items)-1 && (len(pair) == 1 || namesSecond && len(pair) == 2):
			words = append(words, first)
		default:
			return nil, fault.New(fault.Usage, "item %d of %s needs %s and %s, and nothing else", i+1, p.Name, p.Pairs[0],
				p.Pairs[1])
		}
	}
	return words, nil
}

// Marshal is json.Marshal without the escapes for HTML, which make markup hard to read.
func Marshal(value any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(encoded.Bytes(), []byte("\n")), err
}

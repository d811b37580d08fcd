package tools

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/command"
)

// Schema is the part of JSON Schema that every model's API accepts.
type Schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
}

// Targets is said once, in a server's instructions or a system prompt, and not with each tool.
const Targets = `A target is a ref from a snapshot (@e3), a role and name (button "Save"), text=…, ` +
	"label=… or a CSS selector. " +
	"Where several elements match, `in` is a target to look inside, and `nth` takes one match, counting from 1."

var flagPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\s)--([a-z][a-z-]*)`) })

// forModels rewords help that was written for a command line.
func forModels(help string) string {
	help = strings.NewReplacer("Print ", "Return ", "print ", "return ", "prints ", "returns ", "printed", "returned").
		Replace(help)
	return flagPattern().ReplaceAllString(help, "$1`$2`")
}

// bareAction is the action for a one-word command, such as `tab`, in a tool that also has its subcommands.
const bareAction = "switch"

// SchemaOf describes a command's arguments.
func (b *Box) SchemaOf(declared *command.Command) *Schema { return b.schemaOf(declared.Params()) }

// OptionsOf describes the arguments that a command takes beside its own.
func (b *Box) OptionsOf(declared *command.Command) map[string]*Schema {
	return b.schemaOf(declared.Options()).Properties
}

func (b *Box) schemaOf(params []command.Param) *Schema {
	schema := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, param := range params {
		if !b.CanGive(param) {
			continue
		}
		kinds := map[reflect.Kind]string{reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number"}
		property := &Schema{Type: cmp.Or(kinds[param.Element().Kind()], "string"), Enum: param.Choices}
		if param.Repeats() {
			property = &Schema{Type: "array", Items: property}
		}
		if len(param.Pairs) > 0 {
			property.Items = &Schema{Type: "object", Required: param.Pairs[:1], Properties: map[string]*Schema{
				param.Pairs[0]: {Type: "string"}, param.Pairs[1]: {Type: "string"},
			}}
		}
		property.Description = forModels(param.Help)
		if schema.Properties[param.Name] = property; param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return schema
}

func (b *Box) describe(tool *Tool) {
	if declared := tool.actions[""]; len(tool.actions) == 1 && declared != nil {
		tool.Schema, tool.Description = b.SchemaOf(declared), forModels(cmp.Or(declared.ForModels, declared.Summary))+"."
		// Core tools cost tokens in every conversation, so they get only the summary.
		if tool.Group != command.CoreGroup && declared.Details != "" {
			tool.Description += " " + forModels(declared.Details)
		}
		for _, param := range declared.Params() {
			if param.Rare && !b.Chose(declared.Family.Group) {
				delete(tool.Schema.Properties, param.Name)
			}
		}
		// The instructions explain these once.
		if declared.TakesTargets() {
			tool.Schema.Properties["in"], tool.Schema.Properties["nth"] = &Schema{Type: "string"}, &Schema{Type: "integer"}
		}
		if declared.Is(command.Waits) {
			tool.Schema.Properties["timeout"] = b.OptionsOf(declared)["timeout"]
		}
		if declared.IsAction() {
			tool.Schema.Properties["why"] = b.OptionsOf(declared)["why"]
		}
		return
	}
	choice := &Schema{Type: "string"}
	tool.Schema = &Schema{Type: "object", Properties: map[string]*Schema{"action": choice}, Required: []string{"action"}}
	var sentences []string
	for _, action := range slices.Sorted(maps.Keys(tool.actions)) {
		declared := tool.actions[action]
		choice.Enum, sentences = append(choice.Enum, cmp.Or(action, bareAction)),
			append(sentences, cmp.Or(action, bareAction)+": "+forModels(declared.Summary)+".")
		for name, property := range b.SchemaOf(declared).Properties {
			tool.Schema.Properties[name] = cmp.Or(tool.Schema.Properties[name], property)
		}
	}
	tool.Description = strings.Join(sentences, " ")
}

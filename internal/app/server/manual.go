package server

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/command"
)

const introduction = `reins %[1]s drives a browser over HTTP.

POST a command's arguments as a JSON object, with a key as the bearer token:

  curl -s -H "Authorization: Bearer $REINS_KEY" %[2]s/v1/open -d '{"url":"https://example.com"}'

The reply is {"ok":true,"data":…} or {"ok":false,"error":{"code","message","hint"}}, with status 422 if the page
said no, 400 for a bad request, 403 for a refusal and 502 if the browser failed.

open gives the page as text, with a ref for each control. An action waits for its own consequences and says
what changed. %[3]s
Every command also takes "timeout", "settle", "budget" and "quiet", and one with a target "in" and "nth".
A picture comes back as a link that needs no key, and expires after %[4]s.

  ?session=NAME   another headless browser of your key's; each lasts until close, or an idle hour
  ?session=live   the tabs that a person shares through the extension

MCP is at %[2]s/mcp, where ?groups= chooses tools: %[5]s.
OpenAPI is at %[2]s/openapi.json, and the page for people at %[2]s/ui/
`

// eachOffered visits the commands that a remote caller can use.
func (s *Server) eachOffered(visit func(box *tools.Box, family *command.Family, declared *command.Command)) {
	box := &tools.Box{}
	for _, declared := range command.Remote() {
		if box.CanUse(declared) {
			visit(box, declared.Family, declared)
		}
	}
}

// exampleOf gives the arguments of the first example that names no file and no setting.
func exampleOf(box *tools.Box, declared *command.Command) map[string]any {
	schema := box.SchemaOf(declared)
	for _, example := range declared.Examples {
		words, _ := shellquote.Split(example)
		invocation, err := command.Parse(words)
		given := invocation.Typed()
		if err == nil &&
			!slices.ContainsFunc(
				slices.Collect(maps.Keys(given)), func(name string) bool { return schema.Properties[name] == nil },
			) {
			return given
		}
	}
	return map[string]any{}
}

func (s *Server) manual(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintf(w, introduction, config.Version(), s.PublicURL, tools.Targets, s.LinkLife,
		strings.Join(command.GroupNames(), ", "))
	title := ""
	s.eachOffered(func(box *tools.Box, family *command.Family, declared *command.Command) {
		if family.Title != title {
			title = family.Title
			fmt.Fprintf(w, "\n## %s\n", title)
		}
		fmt.Fprintf(w, "\nPOST /v1/%s\n  %s\n", declared.Slug(), strings.TrimSpace(declared.Summary+". "+declared.Details))
		schema := box.SchemaOf(declared)
		for _, param := range declared.Params() {
			if property := schema.Properties[param.Name]; property != nil {
				required := ""
				if param.Required {
					required = ", required"
				}
				kind := cmp.Or(strings.Join(property.Enum, "|"), property.Type) + required
				fmt.Fprintf(w, "    %s (%s): %s\n", param.Name, kind, property.Description)
			}
		}
		encoded, _ := command.Marshal(exampleOf(box, declared)) // It holds only plain values.
		fmt.Fprintf(w, "  curl -s -H \"Authorization: Bearer $REINS_KEY\" %s/v1/%s -d '%s'\n", s.PublicURL, declared.Slug(),
			strings.ReplaceAll(string(encoded), "'", `'\''`))
	})
}

type object = map[string]any

func (s *Server) openAPI(w http.ResponseWriter, _ *http.Request) {
	text := object{"type": "string"}
	inJSON := func(content object) object { return object{"application/json": content} }
	outcome := inJSON(object{"schema": object{"$ref": "#/components/schemas/Outcome"}})
	paths := object{}
	s.eachOffered(func(box *tools.Box, family *command.Family, declared *command.Command) {
		schema := box.SchemaOf(declared)
		maps.Copy(schema.Properties, box.OptionsOf(declared))
		paths["/v1/"+declared.Slug()] = object{"post": object{
			"operationId": declared.Slug(),
			"summary":     declared.Summary,
			"description": declared.Details,
			"tags":        []string{family.Title},
			"parameters":  []object{{"$ref": "#/components/parameters/session"}},
			"requestBody": object{
				"required": len(schema.Required) > 0,
				"content":  inJSON(object{"schema": schema, "example": exampleOf(box, declared)}),
			},
			"responses": object{
				"200":     object{"description": "It happened.", "content": outcome},
				"default": object{"description": "It failed.", "content": outcome},
			},
		}}
	})
	document, _ := command.Marshal(object{ // It holds only plain values.
		"openapi": "3.1.0", "info": object{"title": "reins", "version": config.Version(), "description": tools.Targets},
		"servers": []object{{"url": s.PublicURL}}, "security": []object{{"key": []string{}}}, "paths": paths,
		"components": object{
			"securitySchemes": object{"key": object{"type": "http", "scheme": "bearer"}},
			"parameters": object{
				"session": object{
					"name": "session", "in": "query", "schema": text,
					"description": "another headless browser, or live for shared tabs",
				},
			},
			"schemas": object{"Outcome": object{"type": "object", "required": []string{"ok"}, "properties": object{
				"ok": object{"type": "boolean"}, "data": object{"type": "object"},
				"error": object{"type": "object", "properties": object{"code": text, "message": text, "hint": text, "id": text}},
			}}},
		},
	})
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(document) // A caller who has left needs no answer.
}

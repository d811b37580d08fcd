// Package naming describes an element so that a later run can find it: by a locator for a recording, and by a
// fingerprint for healing.
package naming

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// Locator names an element without a ref.
type Locator struct {
	// Target and In matched that element and no other when it was used. Target is empty if nothing did.
	Target, In locator.Target
	Role, Name string
	// Public is true if the element was seen not to be a password field.
	Public bool
	// Weak is true if the element goes by no name of its own, but by what is around it or by its place.
	Weak bool
}

type kindAndName struct {
	Kind  string       `json:"kind"`
	Name  string       `json:"name"`
	Outer *kindAndName `json:"outer"`
}

func (k *kindAndName) target() locator.Target {
	if k == nil {
		return ""
	}
	return locator.NamedTarget(k.Kind, k.Name).Inside(k.Outer.target())
}

// proposal is the page script's list of ways to name an element.
type proposal struct {
	Record    int            `json:"record"`
	Role      string         `json:"role"`
	Kind      string         `json:"kind"`
	Secret    bool           `json:"secret"`
	Names     []string       `json:"names"`
	Selectors []*kindAndName `json:"selectors"`
	Scopes    []*kindAndName `json:"scopes"`
	// Proven, within ProvenIn if that is set, is known to mean the element alone.
	Proven   *kindAndName `json:"proven"`
	ProvenIn *kindAndName `json:"provenIn"`
	Weak     bool         `json:"weak"`
	// SelectorsOnly is true where trying the names would cost too much.
	SelectorsOnly bool `json:"selectorsOnly"`
}

// fallback is tried when nothing else means an element alone.
type fallback struct {
	Target *kindAndName `json:"target"`
	Scope  *kindAndName `json:"scope"`
	Weak   bool         `json:"weak"`
}

// jsPropose can tell by itself that a name is unique, if its document is the only one.
func jsPropose(ctx context.Context, p *page.Page, kind string) page.ScriptCall[*proposal] {
	documents, _ := p.Documents(ctx) // Without them, the resolver decides.
	with := page.Args{"kind": kind, "alone": len(documents) == 1 && kind != "dialog"}
	return page.ScriptCall[*proposal]{Method: "proposeLocators", With: with}
}

// Locate gives a locator without a target for an element that cannot be named.
func Locate(ctx context.Context, p *page.Page, found page.Element, kind string) Locator {
	proposed, _ := page.Ask(ctx, found, jsPropose(ctx, p, kind)) // It is then nil.
	return proposed.choose(ctx, p, found, "")
}

// Proven reads a proposal that the page script has proven by itself.
func Proven(encoded json.RawMessage) Locator {
	var proposed proposal
	if json.Unmarshal(encoded, &proposed) != nil {
		return Locator{}
	}
	return proposed.known()
}

func (proposed *proposal) known() Locator {
	return Locator{
		Target: proposed.Proven.target(), In: proposed.ProvenIn.target(), Role: proposed.Role,
		Name: append(slices.Clip(proposed.Names), "")[0], Public: !proposed.Secret, Weak: proposed.Weak,
	}
}

// rowCalled is the row that a caller's target names, as a sentence can say it.
func rowCalled(target locator.Target) locator.Target {
	if query, _ := target.Parse(); query.Role == "row" && query.Text != "" && query.Outer == nil && query.Position == 0 &&
		!strings.HasSuffix(query.Text, " ago") {
		return locator.NamedTarget("row", query.Text)
	}
	return ""
}

// choose tries names before selectors, then the caller's own selector, and last what is around the element.
// A row that the caller named keeps that name.
func (proposed *proposal) choose(ctx context.Context, p *page.Page, found page.Element, own locator.Target) Locator {
	if proposed == nil {
		return Locator{}
	}
	named, options := proposed.known(), p.Options()
	take := func(target, scope locator.Target) bool {
		match, err := p.With(page.Options{In: scope}).Resolve(ctx, target, page.Lookup{})
		isMeant := err == nil && match.Document == found.Document &&
			(match.Node.Record == proposed.Record || match.Node.Record == found.Node.Record)
		if isMeant {
			named.Target, named.In = target, scope
		}
		return isMeant
	}
	var targets, scopes []locator.Target
	if row := rowCalled(own); row != "" && take(row, "") {
		return named
	} else if row := rowCalled(options.In); row != "" && own != "" {
		scopes = append(scopes, row)
	}
	if named.Target != "" {
		if len(scopes) > 0 {
			take(named.Target, scopes[0])
		}
		return named
	}
	for _, name := range proposed.Names {
		if !proposed.SelectorsOnly {
			targets = append(targets, locator.NamedTarget(proposed.Kind, name))
		}
	}
	for _, selector := range proposed.Selectors {
		targets = append(targets, selector.target())
	}
	if own != "" && !own.IsRef() && !strings.Contains(string(own), " ago") {
		// The command has just found that it means one element.
		if proposed.SelectorsOnly && options.Nth == 0 && !options.In.IsRef() {
			named.Target, named.In = own, options.In
			return named
		}
		targets = append(targets, own)
	}
	for _, scope := range proposed.Scopes {
		scopes = append(scopes, scope.target())
	}
	for _, target := range targets {
		if slices.ContainsFunc(scopes, func(scope locator.Target) bool { return take(target, scope) }) {
			return named
		}
	}
	js := page.ScriptCall[[]fallback]{Method: "proposeFallbacks", With: page.Args{"record": proposed.Record}}
	fallbacks, _ := page.Call(ctx, found.Document, js) // The element then has no locator.
	for _, each := range fallbacks {
		if named.Weak = each.Weak; take(each.Target.target(), each.Scope.target()) {
			break
		}
	}
	return named
}

// Focused names the field that keys would go to. It is Public only if no frame has the focus in a password field.
func Focused(ctx context.Context, p *page.Page) Locator {
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	documents, err := p.Documents(ctx)
	if err != nil {
		return Locator{}
	}
	// Record 0 stands for the element with the focus.
	js := jsPropose(ctx, p, "field").Plus("record", 0).Plus("alone", false)
	proposals, err := page.InEach(ctx, documents, func(ctx context.Context, document engine.Document) (*proposal, error) {
		return page.Call(ctx, document, js)
	})
	named := Locator{Public: err == nil}
	for _, each := range proposals {
		if each != nil && each.Secret {
			if named.Public = false; len(each.Names) > 0 {
				named.Name = each.Names[0]
			}
		}
	}
	return named
}

// Checked names the target of a check that has just passed. A selector says what it checks already, and is kept.
func Checked(ctx context.Context, p *page.Page, target locator.Target, gone bool) Locator {
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	parsed, _ := target.Parse()
	var kept Locator
	if options := p.Options(); parsed.Kind != "ref" && !options.In.IsRef() && options.Nth == 0 {
		if kept = (Locator{Target: target, In: options.In}); parsed.Kind != "role" {
			return kept
		}
	}
	meant, kind := cmp.Or(p.Refs().Meaning(parsed.Ref), page.Named{Role: parsed.Role, Name: parsed.Text}), "named"
	if slices.Contains([]string{"button", "link", "heading", "dialog", "tab"}, meant.Role) {
		kind = meant.Role
	}
	if byName := locator.NamedTarget(kind, meant.Name); gone {
		if _, err := p.With(page.Options{}).WaitFor(ctx, byName, true); err == nil && kept.In == "" {
			return Locator{Target: byName}
		}
	} else if found, err := p.Resolve(ctx, target, page.Lookup{Seen: true}); err == nil {
		if row := rowCalled(target); row != "" && kept.In == "" && kept.Target != "" {
			return Locator{Target: row}
		} else if named := Locate(ctx, p, found, kind); named.Target != "" && (!named.Weak || kept.Target == "") {
			return named
		}
	}
	return kept
}

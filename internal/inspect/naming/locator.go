// Package naming describes an element so that a later run can find it: by a locator for a recording, and by a
// fingerprint for healing.
package naming

import (
	"cmp"
	"context"
	"slices"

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
}

type kindAndName struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

func (k *kindAndName) target() locator.Target {
	if k == nil {
		return ""
	}
	return locator.NamedTarget(k.Kind, k.Name)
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
	// SelectorsOnly is true where trying the names would cost too much.
	SelectorsOnly bool `json:"selectorsOnly"`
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

// choose tries names before selectors, and last of all the caller's own selector.
func (proposed *proposal) choose(ctx context.Context, p *page.Page, found page.Element, own locator.Target) Locator {
	if proposed == nil {
		return Locator{}
	}
	named := Locator{Role: proposed.Role, Public: !proposed.Secret}
	var targets []locator.Target
	for _, name := range proposed.Names {
		named.Name, targets = proposed.Names[0], append(targets, locator.NamedTarget(proposed.Kind, name))
	}
	if proposed.Proven != nil {
		named.Target, named.In = proposed.Proven.target(), proposed.ProvenIn.target()
		return named
	}
	if proposed.SelectorsOnly {
		targets = nil
	}
	for _, selector := range proposed.Selectors {
		targets = append(targets, selector.target())
	}
	if own != "" && !own.IsRef() {
		// The command has just found that it means one element.
		if options := p.Options(); proposed.SelectorsOnly && options.Nth == 0 && !options.In.IsRef() {
			named.Target, named.In = own, options.In
			return named
		}
		targets = append(targets, own)
	}
	for _, target := range targets {
		for _, scope := range proposed.Scopes {
			match, err := p.With(page.Options{In: scope.target()}).Resolve(ctx, target, page.Lookup{})
			if err == nil && match.Document == found.Document &&
				(match.Node.Record == proposed.Record || match.Node.Record == found.Node.Record) {
				named.Target, named.In = target, scope.target()
				return named
			}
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
		if named := Locate(ctx, p, found, kind); named.Target != "" {
			return named
		}
	}
	return kept
}

package page

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// Locator names an element without a ref, so that another run can find it.
type Locator struct {
	// Target and In matched that element and no other when it was used. Target is empty if nothing did.
	Target, In locator.Target
	Role, Name string
	// Public is true if the element was seen not to be a password field.
	Public bool
}

// Locators holds a Locator for each target that a command has come to.
type Locators struct {
	Of map[locator.Target]Locator
	// Reached lists those targets in order, and LastTook tells that the last of them took its input.
	Reached  []locator.Target
	LastTook bool

	kind  string
	asked []locator.Target
}

// NoteLocators has the command word the given targets, as elements of a sort, at the moment that it uses them.
func (p *Page) NoteLocators(kind string, targets []locator.Target) *Locators {
	p.locators = &Locators{Of: map[locator.Target]Locator{}, kind: kind, asked: targets}
	return p.locators
}

type useElement = func(ctx context.Context, found Element) error

func (p *Page) noting(target locator.Target, use useElement) useElement {
	noted := p.locators
	if noted == nil || !slices.Contains(noted.asked, target) {
		return use
	}
	noted.Reached, noted.LastTook = append(noted.Reached, target), false
	return func(ctx context.Context, found Element) error {
		askPiggybacked(
			p,
			found,
			jsWordsFor(p.wordsWanted(ctx, noted.kind)),
			func(ctx context.Context, proposed *proposal, err error) error {
				// The action itself explains a refusal better.
				if _, isRefusal := Refused(err); err != nil && !isRefusal {
					return err
				}
				noted.Of[target] = p.chooseWords(ctx, found, proposed, target)
				return nil
			},
		)
		err := use(ctx, found)
		noted.LastTook = err == nil
		return err
	}
}

type proposedWords struct {
	Kind string `json:"sort"`
	Name string `json:"name"`
}

func (w *proposedWords) target() locator.Target {
	if w == nil {
		return ""
	}
	return locator.NamedTarget(w.Kind, w.Name)
}

type proposal struct {
	Record    int              `json:"record"`
	Role      string           `json:"role"`
	Kind      string           `json:"sort"`
	Secret    bool             `json:"secret"`
	Unique    bool             `json:"unique"`
	Names     []string         `json:"names"`
	Selectors []*proposedWords `json:"selectors"`
	Scopes    []*proposedWords `json:"scopes"`
}

func (p *Page) wordsWanted(ctx context.Context, kind string) Args {
	documents, _ := p.Documents(ctx) // Without them, the resolver decides.
	return Args{"sort": kind, "alone": len(documents) == 1 && kind != "dialog"}
}

// word gives no target for an element that cannot be worded.
func (p *Page) word(ctx context.Context, found Element, kind string) Locator {
	proposed, _ := Ask(ctx, found, jsWordsFor(p.wordsWanted(ctx, kind))) // It is then nil.
	return p.chooseWords(ctx, found, proposed, "")
}

// chooseWords tries names before selectors, and last of all the caller's own selector.
func (p *Page) chooseWords(ctx context.Context, found Element, proposed *proposal, own locator.Target) Locator {
	if proposed == nil {
		return Locator{}
	}
	named := Locator{Role: proposed.Role, Public: !proposed.Secret}
	var targets []locator.Target
	for _, name := range proposed.Names {
		targets = append(targets, locator.NamedTarget(proposed.Kind, name))
	}
	if len(targets) > 0 {
		named.Name = proposed.Names[0]
	}
	if proposed.Unique {
		named.Target = targets[0]
		return named
	}
	for _, selector := range proposed.Selectors {
		targets = append(targets, selector.target())
	}
	if own != "" && !own.IsRef() {
		targets = append(targets, own)
	}
	replay := Page{browser: p.browser, tab: p.tab}
	for _, target := range targets {
		for _, scope := range proposed.Scopes {
			replay.options.In = scope.target()
			match, err := replay.Resolve(ctx, target, Lookup{})
			if err == nil && match.Document == found.Document &&
				(match.Node.Record == proposed.Record || match.Node.Record == found.Node.Record) {
				named.Target, named.In = target, replay.options.In
				return named
			}
		}
	}
	return named
}

// WordFocus words the field that keys would go to. It is Public only if no frame has the focus in a password field.
func (p *Page) WordFocus(ctx context.Context) Locator {
	ctx, cancel := p.bounded(ctx)
	defer cancel()
	documents, err := p.Documents(ctx)
	if err != nil {
		return Locator{}
	}
	locators, err := InEach(ctx, documents, func(ctx context.Context, document engine.Document) (*proposal, error) {
		return Call(ctx, document, jsWordsForFocus(0, "field"))
	})
	named := Locator{Public: err == nil && len(locators) == len(documents)}
	for _, each := range locators {
		if each != nil && each.Secret {
			if named.Public = false; len(each.Names) > 0 {
				named.Name = each.Names[0]
			}
		}
	}
	return named
}

// WordSeen words the target of a check that has just passed. A selector says what it checks already, and is kept.
func (p *Page) WordSeen(ctx context.Context, target locator.Target, gone bool) Locator {
	ctx, cancel := p.bounded(ctx)
	defer cancel()
	parsed, _ := target.Parse()
	var kept Locator
	if parsed.Kind != "ref" && !p.options.In.IsRef() && p.options.Nth == 0 {
		if kept = (Locator{Target: target, In: p.options.In}); parsed.Kind != "role" {
			return kept
		}
	}
	node := snapshot.Node{Role: parsed.Role, Name: parsed.Text}
	if entry, known := p.browser.refs.entries[parsed.Ref]; known {
		node.Role, node.Name = entry.role, entry.name
	}
	kind := "named"
	if slices.Contains([]string{"button", "link", "heading", "dialog", "tab"}, node.Role) {
		kind = node.Role
	}
	if gone {
		at := Page{browser: p.browser, tab: p.tab}
		if _, err := at.WaitFor(ctx, locator.NamedTarget(kind, node.Name), true); err == nil && kept.In == "" {
			return Locator{Target: locator.NamedTarget(kind, node.Name)}
		}
	} else if found, err := p.Resolve(ctx, target, Lookup{Seen: true}); err == nil {
		if named := p.word(ctx, found, kind); named.Target != "" {
			return named
		}
	}
	return kept
}

// Shows tells at once whether a text can be seen.
func (p *Page) Shows(ctx context.Context, text string) bool {
	now := Page{browser: p.browser, tab: p.tab}
	_, err := now.WaitFor(ctx, locator.TextTarget(text), false)
	return err == nil
}

// LastURL is the tab's address as last reported, which asks nothing of the page.
func (p *Page) LastURL() string {
	state, _ := p.tab.State()
	return state.URL
}

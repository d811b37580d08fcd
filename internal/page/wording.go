package page

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// Wording names an element without a ref, so that another run can find it.
type Wording struct {
	// Target and In matched that element and no other when it was used. Target is empty if nothing did.
	Target, In locator.Target
	Role, Name string
	// Public tells that the element was seen not to be a password field.
	Public bool
}

// Wordings holds a Wording for each target that a command has come to.
type Wordings struct {
	Of map[locator.Target]Wording
	// Reached lists those targets in order, and LastTook tells that the last of them took its input.
	Reached  []locator.Target
	LastTook bool

	sort  string
	asked []locator.Target
}

// NoteWordings has the command word the given targets, as elements of a sort, at the moment that it uses them.
func (p *Page) NoteWordings(sort string, targets []locator.Target) *Wordings {
	p.wordings = &Wordings{Of: map[locator.Target]Wording{}, sort: sort, asked: targets}
	return p.wordings
}

type useElement = func(ctx context.Context, found element) error

func (p *Page) noting(target locator.Target, use useElement) useElement {
	noted := p.wordings
	if noted == nil || !slices.Contains(noted.asked, target) {
		return use
	}
	noted.Reached, noted.LastTook = append(noted.Reached, target), false
	return func(ctx context.Context, found element) error {
		askInPassing(p, found, "wordsFor", p.wordsWanted(ctx, noted.sort), func(ctx context.Context, proposed *proposal, err error) error {
			// The action itself explains a refusal better.
			if _, isRefusal := refused(err); err != nil && !isRefusal {
				return err
			}
			noted.Of[target] = p.chooseWords(ctx, found, proposed, target)
			return nil
		})
		err := use(ctx, found)
		noted.LastTook = err == nil
		return err
	}
}

type proposedWords struct {
	Sort string `json:"sort"`
	Name string `json:"name"`
}

func (w *proposedWords) target() locator.Target {
	if w == nil {
		return ""
	}
	return locator.NamedTarget(w.Sort, w.Name)
}

type proposal struct {
	Record    int              `json:"record"`
	Role      string           `json:"role"`
	Sort      string           `json:"sort"`
	Secret    bool             `json:"secret"`
	Unique    bool             `json:"unique"`
	Names     []string         `json:"names"`
	Selectors []*proposedWords `json:"selectors"`
	Scopes    []*proposedWords `json:"scopes"`
}

func (p *Page) wordsWanted(ctx context.Context, sort string) args {
	documents, _ := p.documents(ctx) // Without them, the resolver decides.
	return args{"sort": sort, "alone": len(documents) == 1 && sort != "dialog"}
}

// word gives no target for an element that cannot be worded.
func (p *Page) word(ctx context.Context, found element, sort string) Wording {
	proposed, _ := ask[*proposal](ctx, found, "wordsFor", p.wordsWanted(ctx, sort)) // It is then nil.
	return p.chooseWords(ctx, found, proposed, "")
}

// chooseWords tries names before selectors, and last of all the caller's own selector.
func (p *Page) chooseWords(ctx context.Context, found element, proposed *proposal, own locator.Target) Wording {
	if proposed == nil {
		return Wording{}
	}
	wording := Wording{Role: proposed.Role, Public: !proposed.Secret}
	var targets []locator.Target
	for _, name := range proposed.Names {
		targets = append(targets, locator.NamedTarget(proposed.Sort, name))
	}
	if len(targets) > 0 {
		wording.Name = proposed.Names[0]
	}
	if proposed.Unique {
		wording.Target = targets[0]
		return wording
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
			match, err := replay.resolve(ctx, target, looking{})
			if err == nil && match.document == found.document && (match.node.Record == proposed.Record || match.node.Record == found.node.Record) {
				wording.Target, wording.In = target, replay.options.In
				return wording
			}
		}
	}
	return wording
}

// WordFocus words the field that keys would go to. It is Public only if no frame has the focus in a password field.
func (p *Page) WordFocus(ctx context.Context) Wording {
	ctx, cancel := p.bounded(ctx)
	defer cancel()
	documents, err := p.documents(ctx)
	if err != nil {
		return Wording{}
	}
	wordings, err := inEach(ctx, documents, func(ctx context.Context, document engine.Document) (*proposal, error) {
		return call[*proposal](ctx, document, "wordsFor", args{"record": 0, "sort": "field"})
	})
	wording := Wording{Public: err == nil && len(wordings) == len(documents)}
	for _, each := range wordings {
		if each != nil && each.Secret {
			if wording.Public = false; len(each.Names) > 0 {
				wording.Name = each.Names[0]
			}
		}
	}
	return wording
}

// WordSeen words the target of a check that has just passed. A selector says what it checks already, and is kept.
func (p *Page) WordSeen(ctx context.Context, target locator.Target, gone bool) Wording {
	ctx, cancel := p.bounded(ctx)
	defer cancel()
	parsed, _ := target.Parse()
	var kept Wording
	if parsed.Kind != "ref" && !p.options.In.IsRef() && p.options.Nth == 0 {
		if kept = (Wording{Target: target, In: p.options.In}); parsed.Kind != "role" {
			return kept
		}
	}
	node := snapshot.Node{Role: parsed.Role, Name: parsed.Text}
	if entry, known := p.browser.refs.entries[parsed.Ref]; known {
		node.Role, node.Name = entry.role, entry.name
	}
	sort := "named"
	if slices.Contains([]string{"button", "link", "heading", "dialog", "tab"}, node.Role) {
		sort = node.Role
	}
	if gone {
		at := Page{browser: p.browser, tab: p.tab}
		if _, err := at.WaitFor(ctx, locator.NamedTarget(sort, node.Name), true); err == nil && kept.In == "" {
			return Wording{Target: locator.NamedTarget(sort, node.Name)}
		}
	} else if found, err := p.resolve(ctx, target, looking{seen: true}); err == nil {
		if wording := p.word(ctx, found, sort); wording.Target != "" {
			return wording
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

package chromium

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

type sheetHeader struct {
	ID      string  `json:"styleSheetId"`
	URL     string  `json:"sourceURL"`
	MapURL  string  `json:"sourceMapURL"`
	Owner   int64   `json:"ownerNode"`
	Inline  bool    `json:"isInline"`
	Named   bool    `json:"hasSourceURL"`
	Made    bool    `json:"isConstructed"`
	Mutable bool    `json:"isMutable"`
	Line    float64 `json:"startLine"`
	Column  float64 `json:"startColumn"`
}

type cssStyle struct {
	Sheet      string `json:"styleSheetId"`
	Properties []struct {
		Name      string    `json:"name"`
		Value     string    `json:"value"`
		Important bool      `json:"important"`
		Disabled  bool      `json:"disabled"`
		Parsed    *bool     `json:"parsedOk"`
		Range     *cssRange `json:"range"`
	} `json:"cssProperties"`
	Range *cssRange `json:"range"`
}

type cssRange struct {
	Line   int `json:"startLine"`
	Column int `json:"startColumn"`
}

type cssText struct {
	Text string `json:"text"`
}

type matchedStyles struct {
	Inline     cssStyle `json:"inlineStyle"`
	Attributes cssStyle `json:"attributesStyle"`
	Rules      []struct {
		Rule struct {
			Selectors  cssText   `json:"selectorList"`
			Outer      []string  `json:"nestingSelectors"`
			Origin     string    `json:"origin"`
			Style      cssStyle  `json:"style"`
			Media      []cssText `json:"media"`
			Containers []cssText `json:"containerQueries"`
			Layers     []cssText `json:"layers"`
		} `json:"rule"`
	} `json:"matchedCSSRules"`
	Inherited []matchedStyles `json:"inherited"`
}

type styleReader struct {
	*attachment
	known map[string]*engine.Sheet
}

func (t *tab) Styles(ctx context.Context, in engine.Document) (engine.StyleReader, error) {
	reader := &styleReader{known: map[string]*engine.Sheet{}}
	t.browser.mu.Lock()
	if d, ok := in.(*document); ok && t.browser.targets[d.session.ID] != nil {
		if reader.attachment = t.browser.targets[d.session.ID]; reader.counted == nil {
			reader.sheets = map[string]*sheetHeader{}
		}
	}
	t.browser.mu.Unlock()
	if reader.attachment == nil {
		return nil, engine.ErrDocumentGone
	}
	err := t.race(ctx, func(ctx context.Context) error {
		return cdp.WaitAll(ctx,
			tell(reader.session, "DOM.getDocument", fields{"depth": 0}), tell(reader.session, "CSS.enable", nil))
	})
	if err != nil {
		reader.Close()
		return nil, err
	}
	return reader, nil
}

func (r *styleReader) Close() {
	if r.counted != nil {
		return
	}
	tell(r.session, "CSS.disable", nil)
	tell(r.session, "DOM.disable", nil)
	r.browser.mu.Lock()
	defer r.browser.mu.Unlock()
	r.sheets = nil
}

func (r *styleReader) Declarations(ctx context.Context, node engine.Node) (levels [][]engine.Declaration, _ error) {
	_, id, err := backendID(ctx, node)
	if err != nil {
		return nil, err
	}
	pushed, err := query[struct {
		IDs []int64 `json:"nodeIds"`
	}](ctx, r.tab, r.session, "DOM.pushNodesByBackendIdsToFrontend", fields{"backendNodeIds": []int64{id}})
	if err != nil || len(pushed.IDs) == 0 {
		return nil, errors.Join(err, engine.ErrDocumentGone)
	}
	own, err := query[matchedStyles](ctx, r.tab, r.session, "CSS.getMatchedStylesForNode", fields{"nodeId": pushed.IDs[0]})
	for _, matched := range append([]matchedStyles{own}, own.Inherited...) {
		var level []engine.Declaration
		for _, each := range matched.Rules {
			rule := each.Rule
			slices.Reverse(rule.Outer)
			like := engine.Declaration{Origin: "browser", Selector: strings.Join(append(rule.Outer, rule.Selectors.Text), " ")}
			if rule.Origin != "user-agent" {
				like.Origin, like.Sheet = "author", r.sheet(ctx, rule.Style.Sheet)
			}
			for _, layer := range rule.Layers {
				like.Layer += "." + layer.Text
			}
			like.Conditions = slices.Concat(
				atRules("@layer ", rule.Layers), atRules("@media ", rule.Media), atRules("@container ", rule.Containers))
			level = append(level, rule.Style.declarations(like)...)
		}
		levels = append(levels, slices.Concat(matched.Attributes.declarations(engine.Declaration{Origin: "attribute"}),
			level, matched.Inline.declarations(engine.Declaration{Origin: "style"})))
	}
	return levels, err
}

func atRules(keyword string, rules []cssText) (texts []string) {
	for _, each := range rules {
		texts = append(texts, keyword+each.Text)
	}
	return texts
}

// declarations leaves out the longhands that Chrome lists after what was written.
func (s cssStyle) declarations(like engine.Declaration) (list []engine.Declaration) {
	if s.Range != nil {
		like.BlockLine, like.BlockColumn = s.Range.Line, max(s.Range.Column-1, 0)
	}
	for _, each := range s.Properties {
		if each.Disabled || each.Parsed != nil && !*each.Parsed || each.Range == nil && s.Range != nil {
			continue
		}
		like.Name, like.Important = each.Name, each.Important
		if like.Value = strings.TrimSpace(strings.TrimSuffix(each.Value, "!important")); each.Range != nil {
			like.Line, like.Column = each.Range.Line, each.Range.Column
		}
		list = append(list, like)
	}
	return list
}

func (r *styleReader) sheet(ctx context.Context, id string) *engine.Sheet {
	r.browser.mu.Lock()
	header := r.sheets[id]
	r.browser.mu.Unlock()
	if header == nil || r.known[id] != nil {
		return r.known[id]
	}
	sheet := &engine.Sheet{Script: r.scriptOfSheet(header)}
	if header.Owner != 0 {
		// A sheet whose element has gone has no labels.
		owner, _ := query[struct {
			Node struct {
				Attributes []string `json:"attributes"`
			} `json:"node"`
		}](ctx, r.tab, r.session, "DOM.describeNode", fields{"backendNodeId": header.Owner})
		sheet.Labels = owner.Node.Attributes
	}
	r.known[id] = sheet
	return sheet
}

func (a *attachment) scriptOfSheet(header *sheetHeader) engine.Script {
	sheet := engine.Script{MapURL: header.MapURL, Text: a.textOf("CSS.getStyleSheetText",
		fields{"styleSheetId": header.ID})}
	// A sheet that a script made or changed has its document's address, and lines that are in no file.
	if header.Named || !header.Made && !header.Mutable {
		sheet.URL = header.URL
	}
	if header.Inline && !header.Named {
		sheet.Line, sheet.Column = int(header.Line), int(header.Column)
	}
	return sheet
}

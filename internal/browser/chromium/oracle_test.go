package chromium_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"github.com/reins/reins/internal/app/demo"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/chromium"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/page/script"
	"github.com/reins/reins/internal/page/snapshot"
)

// Chrome's accessibility tree is the oracle for the page script's roles and names.
func TestControlsAgreeWithChromeOnTheFixtures(t *testing.T) {
	site, shop := testkit.NewSite("../../../testdata/pages"), httptest.NewServer(demo.Handler())
	defer site.Close()
	defer shop.Close()
	newOracle(t).judge(site.Base+"/names.html", shop.URL, shop.URL+"/login", shop.URL+"/help")
}

type oracle struct {
	*testing.T
	ctx context.Context
	tab engine.Tab
}

func newOracle(t *testing.T) *oracle {
	browser, err := launch.Start(t.Context(), testkit.Launch(t),
		engine.Setup{Script: script.Main, Hook: script.Hook, Listen: func(engine.Event) {}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(browser.Close)
	o := &oracle{T: t, ctx: t.Context()}
	o.tab, err = browser.NewTab(o.ctx)
	o.must(err)
	return o
}

func (o *oracle) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o *oracle) open(url string) engine.Document {
	o.must(o.tab.Navigate(o.ctx, url))
	testkit.Eventually(func() bool {
		state, _ := o.tab.State()
		return !state.Navigating
	})
	documents, err := o.tab.Documents(o.ctx)
	o.must(err)
	o.must(documents[0].Call(o.ctx, "settle", map[string]any{"capMs": 5000}, nil))
	return documents[0]
}

type control struct{ role, name string }

const numberElements = `globalThis.numbered = [];
	(function number(root) {
		for (const element of root.querySelectorAll('*')) {
			element.setAttribute('data-oracle', numbered.push(element) - 1);
			if (element.shadowRoot) number(element.shadowRoot);
		}
	})(document)`

// Chrome also lists controls that are clipped away or covered. This judges that without the page script.
const canBePressed = `(element => {
		element.scrollIntoView({ block: 'center', behavior: 'instant' });
		return [...element.getClientRects()].some(box => box.width > 2 && box.height > 2 &&
			element.contains(element.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)));
	})(numbered[%s])`

func (o *oracle) judge(urls ...string) {
	total, agreed := 0, 0
	for _, url := range urls {
		document := o.open(url)
		_, err := document.Eval(o.ctx, numberElements)
		o.must(err)
		ours := o.scriptsControls(document)
		for number, theirs := range o.chromesControls() {
			own, offered := ours[number]
			if !offered {
				if pressable, err := document.Eval(o.ctx, fmt.Sprintf(canBePressed, number)); err != nil ||
					string(pressable) == "true" {
					o.Errorf("%s: %s %q is missing (%v)", url, theirs.role, theirs.name, err)
				}
				continue
			}
			total++
			if cut, long := strings.CutSuffix(own.name, "…"); own == theirs ||
				long && own.role == theirs.role && strings.HasPrefix(theirs.name, cut) {
				agreed++
			} else {
				o.Logf("%s: Chrome has %s %q, reins %s %q", url, theirs.role, theirs.name, own.role, own.name)
			}
		}
	}
	o.Logf("%d of %d controls on %d pages agree with Chrome on role and name: %.2f%%", agreed, total, len(urls),
		100*float64(agreed)/float64(total))
	if total == 0 || agreed*100 < total*99 {
		o.Error("fewer than 99% agree")
	}
}

func (o *oracle) scriptsControls(document engine.Document) map[string]control {
	var capture struct {
		Value snapshot.Capture `json:"value"`
	}
	o.must(document.Load(o.ctx, script.Part("readElement")))
	o.must(document.Call(o.ctx, "capture", map[string]any{"budget": 0}, &capture))
	controls := map[string]control{}
	for _, node := range capture.Value.Nodes {
		if !node.Operable {
			continue
		}
		var number struct {
			Value string `json:"value"`
		}
		o.must(
			document.Call(o.ctx, "readElement",
				map[string]any{"record": node.Record, "what": "attr", "names": []string{"data-oracle"}}, &number),
		)
		controls[number.Value] = control{node.Role, node.Name}
	}
	return controls
}

// Chrome has roles of its own for what ARIA has none; reins prints the nearest, with the type.
var chromesOwnRoles = map[string]string{
	"DisclosureTriangle": "button", "DisclosureTriangleGrouped": "button", "Date": "textbox", "DateTime": "textbox",
	"InputTime": "textbox", "ColorWell": "textbox", "doc-noteref": "link", "doc-backlink": "link", "doc-biblioref": "link",
}

var controlRoles = strings.Fields(
	"button link textbox searchbox combobox listbox spinbutton slider checkbox radio switch option tab treeitem " +
		"menuitem menuitemcheckbox menuitemradio",
)

func (o *oracle) chromesControls() map[string]control {
	session := chromium.SessionOf(o.tab)
	whole, err := cdp.Call(o.ctx, session, dom.GetDocument,
		dom.GetDocumentParams{Depth: new(int64(-1)), Pierce: new(true)})
	o.must(err)
	numbers := map[protocol.BackendNodeID]string{}
	for queue := []*protocol.Node{whole.Root}; len(queue) > 0; queue = queue[1:] {
		// A native list's options are printed on its own line.
		node := queue[0]
		if at := slices.Index(node.Attributes, "data-oracle"); at >= 0 && node.LocalName != "option" {
			numbers[node.BackendNodeID] = node.Attributes[at+1]
		}
		queue = append(append(queue, node.Children...), node.ShadowRoots...)
	}
	tree, err := cdp.Call(o.ctx, session, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	o.must(err)
	controls := map[string]control{}
	for _, node := range tree.Nodes {
		role := textOf(node.Role)
		if nearest, own := chromesOwnRoles[role]; own {
			role = nearest
		}
		if number := numbers[node.BackendDOMNodeID]; number != "" && !node.Ignored && slices.Contains(controlRoles, role) {
			// The private-use characters of icon fonts say nothing as text.
			words := strings.Map(func(r rune) rune {
				if r >= 0xe000 && r <= 0xf8ff {
					return -1
				}
				return r
			}, textOf(node.Name))
			controls[number] = control{role, strings.Join(strings.Fields(words), " ")}
		}
	}
	return controls
}

func textOf(value *accessibility.Value) (text string) {
	if value != nil {
		_ = json.Unmarshal(value.Value, &text)
	}
	return text
}

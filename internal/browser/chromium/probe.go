package chromium

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// This file finds the functions that a page has attached to an element.

const (
	probeGroup    = "reins-probe"
	mostListeners = 300
)

// remote is an object of the page.
type remote struct {
	session cdp.Session
	id      runtime.RemoteObjectID
}

type property struct {
	Name  string               `json:"name"`
	Value runtime.RemoteObject `json:"value"`
}

type properties struct {
	Own      []property `json:"result"`
	Internal []property `json:"internalProperties"`
}

// backendID gives the id by which every world and domain knows a node.
func backendID(ctx context.Context, node engine.Node) (*document, int64, error) {
	d, ok := node.Document.(*document)
	if !ok {
		return nil, 0, engine.ErrDocumentGone
	}
	element, err := d.invoke(ctx, "async (method, args) => (await reins.call(method, args)).value", node.Method, node.Args)
	if err != nil {
		return nil, 0, err
	} else if element.ObjectID == "" {
		return nil, 0, engine.ErrDocumentGone
	}
	defer d.release(element)
	described, err := query[struct {
		Node struct {
			ID int64 `json:"backendNodeId"`
		} `json:"node"`
	}](ctx, d.tab, d.session, "DOM.describeNode", fields{"objectId": element.ObjectID})
	return d, described.Node.ID, err
}

func (d *debugger) Probe(
	ctx context.Context, node engine.Node, function string,
) (facts json.RawMessage, found [][]engine.Function, err error) {
	in, id, err := backendID(ctx, node)
	if err != nil {
		return nil, nil, err
	}
	resolved, err := query[struct {
		Object runtime.RemoteObject `json:"object"`
	}](ctx, d.tab, in.session, "DOM.resolveNode", fields{"backendNodeId": id, "objectGroup": probeGroup})
	if err != nil {
		return nil, nil, err
	}
	answer, err := query[runtime.CallFunctionOnResult](ctx, d.tab, in.session, "Runtime.callFunctionOn",
		fields{"objectId": resolved.Object.ObjectID, "functionDeclaration": function, "silent": true})
	if err != nil {
		return nil, nil, err
	} else if answer.ExceptionDetails != nil {
		return nil, nil, &engine.ScriptError{Message: exceptionText(answer.ExceptionDetails)}
	}
	items, err := d.propertiesOf(ctx, remote{in.session, answer.Result.ObjectID})
	for _, item := range items.Own {
		var text string
		switch index, notIndex := strconv.Atoi(item.Name); {
		case notIndex != nil || err != nil:
		case index == 0:
			err = cdp.Decode(item.Value.Value, &text)
			facts = json.RawMessage(text)
		case item.Value.Type == runtime.RemoteObjectTypeFunction:
			found = append(found, d.define(ctx, remote{in.session, item.Value.ObjectID}))
		default:
			found = append(found, d.listenersOf(ctx, remote{in.session, item.Value.ObjectID}))
		}
	}
	return facts, found, err
}

func (d *debugger) propertiesOf(ctx context.Context, object remote) (properties, error) {
	return query[properties](ctx, d.tab, object.session, "Runtime.getProperties",
		fields{"objectId": object.id, "ownProperties": true})
}

// define places a function, or what it was bound from. One of the browser's or of reins's has no place.
func (d *debugger) define(ctx context.Context, function remote) []engine.Function {
	described, _ := d.propertiesOf(ctx, function)
	var name string
	for _, each := range described.Own {
		if each.Name == "name" {
			_ = cdp.Decode(each.Value.Value, &name) // A name that is no text is none.
		}
	}
	for _, each := range described.Internal {
		var at position
		if each.Name == "[[TargetFunction]]" {
			return d.define(ctx, remote{function.session, each.Value.ObjectID})
		} else if each.Name == "[[FunctionLocation]]" && cdp.Decode(each.Value.Value, &at) == nil {
			return d.placed(function, name, at)
		}
	}
	return nil
}

func (d *debugger) placed(function remote, name string, at position) []engine.Function {
	d.tab.browser.mu.Lock()
	defer d.tab.browser.mu.Unlock()
	if in := d.tab.browser.targets[function.session.ID]; in != nil && in.scriptOf(at.Script).URL != "" {
		return []engine.Function{{CallSite: in.siteOf(name, at), Handle: function}}
	}
	return nil
}

func (d *debugger) listenersOf(ctx context.Context, target remote) (found []engine.Function) {
	listed, _ := query[struct {
		Listeners []struct {
			At      position             `json:",inline"`
			Type    string               `json:"type"`
			Handler runtime.RemoteObject `json:"handler"`
		} `json:"listeners"`
	}](ctx, d.tab, target.session, "DOMDebugger.getEventListeners", fields{"objectId": target.id})
	// A framework's root has one function for a hundred events.
	known := map[position][]engine.Function{}
	for _, each := range listed.Listeners[:min(len(listed.Listeners), mostListeners)] {
		if _, seen := known[each.At]; !seen {
			known[each.At] = d.define(ctx, remote{target.session, each.Handler.ObjectID})
		}
		for _, function := range known[each.At] {
			function.Event = each.Type
			found = append(found, function)
		}
	}
	return found
}

func (d *debugger) Enclosed(ctx context.Context, wrapper engine.Function) (found []engine.Function) {
	const most = 12
	object, _ := wrapper.Handle.(remote)
	var list []property
	// The innermost scope comes first. What cannot be read has no properties.
	for _, name := range []string{"[[Scopes]]", "0", ""} {
		described, _ := d.propertiesOf(ctx, object)
		list = slices.Concat(described.Own, described.Internal)
		at := slices.IndexFunc(list, func(each property) bool { return each.Name == name })
		if name == "" {
			break
		} else if at < 0 || name == "0" && !strings.HasPrefix(list[at].Value.Description, "Closure") {
			return nil
		}
		object.id = list[at].Value.ObjectID
	}
	list = slices.DeleteFunc(list, func(each property) bool { return each.Value.Type != runtime.RemoteObjectTypeFunction })
	for i := 0; i < len(list) && len(list) <= most; i++ {
		found = append(found, d.define(ctx, remote{object.session, list[i].Value.ObjectID})...)
	}
	return found
}

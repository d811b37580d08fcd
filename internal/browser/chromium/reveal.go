package chromium

import (
	"context"
	"errors"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// This file hands the page script the nodes that no script can find for itself.

// bestEffort runs such work in a document. It ignores a document that has gone, and an inner one that is stuck.
func (d *document) bestEffort(ctx context.Context, work func(context.Context) error) error {
	limited := ctx
	if d.parent != nil {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, 500*time.Millisecond)
		defer cancel()
	}
	if err := documentError(work(limited)); !errors.Is(err, engine.ErrDocumentGone) &&
		(limited.Err() == nil || ctx.Err() != nil) {
		return err
	}
	return nil
}

// handOver calls a function of the isolated world on a node.
func (d *document) handOver(ctx context.Context, node protocol.BackendNodeID, function string, args ...any) error {
	resolved, err := ask(ctx, d.tab, d.session, dom.ResolveNode,
		dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: d.context})
	if err != nil {
		return err
	}
	defer d.release(resolved.Object)
	_, err = ask(ctx, d.tab, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function, ObjectID: resolved.Object.ObjectID, Arguments: arguments(args...),
	})
	return err
}

// introduce tells the parent's script which of its elements holds this document's frame.
func (d *document) introduce(ctx context.Context) error {
	owner, err := ask(ctx, d.tab, d.parent.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: d.frame.id})
	if err == nil {
		err = d.parent.handOver(ctx, owner.BackendNodeID, "function (id) { reins.introduce(this, id) }", d.frame.id)
	}
	d.tab.browser.mu.Lock()
	defer d.tab.browser.mu.Unlock()
	d.frame.introduced = err == nil
	return err
}

func (d *document) revealRootsOnce(ctx context.Context) error {
	if d.rootsRevealed.Load() {
		return nil
	}
	if d.tab.browser.dialect != nil {
		return d.bestEffort(ctx, d.install)
	}
	return d.bestEffort(ctx, d.revealRoots)
}

// revealRoots finds the closed shadow roots that the parser made, which the hook never saw being attached.
func (d *document) revealRoots(ctx context.Context) error {
	const deepestNesting = 8
	for range deepestNesting {
		answer, err := ask(ctx, d.tab, d.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: "reins.possibleHosts()", UniqueContextID: d.world,
			SerializationOptions: &runtime.SerializationOptions{
				Serialization: "deep", MaxDepth: new(int64(2)),
				AdditionalParameters: []byte(`{"includeShadowTree":"all","maxNodeDepth":0}`),
			},
		})
		if err != nil {
			return err
		}
		d.release(answer.Result)
		if answer.Result.Type == runtime.RemoteObjectTypeBoolean {
			break
		}
		var hosts []struct {
			Value struct {
				Root *struct {
					Value struct {
						ID protocol.BackendNodeID `json:"backendNodeId"`
					} `json:"value"`
				} `json:"shadowRoot"`
			} `json:"value"`
		}
		if deep := answer.Result.DeepSerializedValue; deep == nil || deep.Type != "array" ||
			cdp.Decode(deep.Value, &hosts) != nil {
			return nil
		}
		found := false
		for _, host := range hosts {
			if root := host.Value.Root; root != nil {
				if found, err = true, d.handOver(ctx, root.Value.ID, "function () { reins.watchRoot(this) }"); err != nil {
					return err
				}
			}
		}
		if !found {
			break
		}
	}
	d.rootsRevealed.Store(true)
	return nil
}

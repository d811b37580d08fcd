package chromium

import (
	"context"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// dispatchMouse is Input.dispatchMouseEvent with both wheel deltas always present, as Chrome demands.
var dispatchMouse = protocol.Command[mouseParams, protocol.Empty]{Method: input.DispatchMouseEvent.Method}

type mouseParams struct {
	Type       input.DispatchMouseEventType `json:"type"`
	X          float64                      `json:"x"`
	Y          float64                      `json:"y"`
	Button     string                       `json:"button,omitempty"`
	Buttons    int                          `json:"buttons"`
	ClickCount int                          `json:"clickCount"`
	Force      float64                      `json:"force"`
	Modifiers  engine.Modifiers             `json:"modifiers"`
	DeltaX     float64                      `json:"deltaX"`
	DeltaY     float64                      `json:"deltaY"`
}

func mouseEvent(event engine.PointerEvent) mouseParams {
	types := [...]input.DispatchMouseEventType{
		engine.Move: "mouseMoved", engine.Press: "mousePressed", engine.Release: "mouseReleased", engine.Wheel: "mouseWheel",
	}
	params := mouseParams{
		Type: types[event.Action], X: event.At.X, Y: event.At.Y, Button: event.Button, ClickCount: event.Clicks,
		Modifiers: event.Modifiers, DeltaX: event.Delta.X, DeltaY: event.Delta.Y,
	}
	if event.Button != "" && event.Action != engine.Release {
		params.Buttons, params.Force = map[string]int{"left": 1, "right": 2, "middle": 4}[event.Button], 0.5
	}
	return params
}

// Pointer sends its events without waiting between them: Chrome holds a lone mouse move
// until the next frame, but a press behind it flushes both.
func (t *tab) Pointer(ctx context.Context, events ...engine.PointerEvent) error {
	return pacing(ctx, t, events, t.pointer)
}

func (t *tab) pointer(ctx context.Context, events ...engine.PointerEvent) error {
	t.browser.lastInput.Store(time.Now().UnixMilli())
	return t.race(ctx, func(ctx context.Context) error {
		pan, err := t.pan(ctx)
		if err != nil {
			return err
		}
		calls := make([]cdp.Waiter, len(events))
		for i, event := range events {
			event.At.X, event.At.Y = event.At.X-pan.X, event.At.Y-pan.Y
			if t.recordingVideo.Load() {
				t.browser.options.Listen(engine.Pointed{PointerEvent: event})
			}
			t.pressed.Store(event.Button != "" && event.Action != engine.Release)
			calls[i] = cdp.Send(t.session, dispatchMouse, mouseEvent(event))
		}
		return cdp.WaitAll(ctx, calls...)
	})
}

func (t *tab) Keys(ctx context.Context, events ...engine.KeyEvent) error {
	return pacing(ctx, t, events, t.keys)
}

func (t *tab) keys(ctx context.Context, events ...engine.KeyEvent) error {
	t.browser.lastInput.Store(time.Now().UnixMilli())
	return t.race(ctx, func(ctx context.Context) error {
		var calls []cdp.Waiter
		for _, event := range events {
			// The window system ends a native drag on Escape, and these keys do not pass through it.
			if event.Down && event.Key == "Escape" && t.pressed.Load() {
				calls = append(calls, cdp.Send(t.session, input.CancelDragging, none))
			}
			params := keyEvent(event)
			t.plainKey(ctx, &params)
			calls = append(calls, cdp.Send(t.session, input.DispatchKeyEvent, params))
		}
		return cdp.WaitAll(ctx, calls...)
	})
}

// On macOS these shortcuts belong to the menu bar, which synthetic keys never reach.
var editingCommands = map[string]string{
	"KeyA": "selectAll", "KeyC": "copy", "KeyV": "paste", "KeyX": "cut", "KeyZ": "undo",
}

func keyEvent(event engine.KeyEvent) input.DispatchKeyEventParams {
	params := input.DispatchKeyEventParams{
		Type: "keyUp", Key: event.Key, Code: event.Code,
		WindowsVirtualKeyCode: int64(event.KeyCode), Modifiers: int64(event.Modifiers),
	}
	switch {
	case event.Code == event.Key+"Left":
		params.Location = 1
	case event.Code == event.Key+"Right":
		params.Location = 2
	case strings.HasPrefix(event.Code, "Numpad"):
		params.IsKeypad = new(true)
	}
	if event.Repeat {
		params.AutoRepeat = new(true)
	}
	switch {
	case !event.Down:
	case event.Text != "":
		params.Type, params.Text, params.UnmodifiedText = "keyDown", event.Text, event.Text
	default:
		params.Type = "rawKeyDown"
		if command, ok := editingCommands[event.Code]; ok && event.Modifiers == engine.Meta {
			params.Commands = []string{command}
		}
	}
	return params
}

func (t *tab) InsertText(ctx context.Context, text string) error {
	if dialect := t.browser.dialect; dialect != nil && !dialect.has(input.InsertText.Method) {
		return t.insertByKeys(ctx, text)
	}
	_, err := ask(ctx, t, t.session, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

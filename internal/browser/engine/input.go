package engine

// Modifiers is a set of held modifier keys.
type Modifiers int

// The modifier keys.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

// Point is a place in a viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// PointerAction is what the mouse does.
type PointerAction int

// The mouse's actions.
const (
	Move PointerAction = iota
	Press
	Release
	Wheel
)

// PointerEvent is one real mouse event in the top viewport.
type PointerEvent struct {
	Action PointerAction
	At     Point
	// Button is left, right or middle. On a move it is the button being held, if any.
	Button    string
	Clicks    int
	Modifiers Modifiers
	// Delta is how far a wheel turns.
	Delta Point
}

// KeyEvent is one real key going down or up.
type KeyEvent struct {
	Down bool
	// Repeat is true if the key was down already.
	Repeat    bool
	Key, Code string
	KeyCode   int
	// Text is what the key types, if anything.
	Text      string
	Modifiers Modifiers
}

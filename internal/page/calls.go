package page

import (
	"maps"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// ScriptCall is a call of one of the page script's methods, whose answer is an R. Only this file spells their names.
// A call about an element gets that element's record from ask.
type ScriptCall[R any] struct {
	Method string
	With   Args
}

// Args are the named arguments of a script call.
type Args = map[string]any

type focused struct {
	Empty bool `json:"empty"`
}

// Plus returns the call with one more argument.
func (c ScriptCall[R]) Plus(name string, value any) ScriptCall[R] {
	with := Args{}
	maps.Copy(with, c.With)
	with[name] = value
	return ScriptCall[R]{c.Method, with}
}

func jsPing() ScriptCall[any] { return ScriptCall[any]{"about", Args{}} }

func jsAbout() ScriptCall[About] { return ScriptCall[About]{"about", Args{}} }

func jsAim(with Args) ScriptCall[aimed] { return ScriptCall[aimed]{"aim", with} }

func jsAimThrough(frame string, point engine.Point, unchecked bool, scroll int) ScriptCall[engine.Point] {
	return ScriptCall[engine.Point]{"aimThrough", Args{"frame": frame, "point": point, "unchecked": unchecked,
		"scroll": scroll}}
}

func jsArm(with Args) ScriptCall[armedFrame] { return ScriptCall[armedFrame]{"arm", with} }

func jsArmWithoutTarget(serial int) ScriptCall[any] {
	return ScriptCall[any]{"arm", Args{"serial": serial}}
}

func jsCapture(with Args) ScriptCall[*frameCapture] {
	return ScriptCall[*frameCapture]{"capture", with}
}

func jsCaretOf() ScriptCall[*caret] { return ScriptCall[*caret]{"caretOf", Args{}} }

func jsCheck() ScriptCall[any] { return ScriptCall[any]{"check", Args{}} }

func jsFindNativeOption(values []string) ScriptCall[string] {
	return ScriptCall[string]{"chooseNative", Args{"values": values}}
}

func jsChooseNative(values []string, apply bool) ScriptCall[string] {
	return ScriptCall[string]{"chooseNative", Args{"values": values, "apply": apply}}
}

func jsCommitText() ScriptCall[any] { return ScriptCall[any]{"commitText", Args{}} }

func jsCopySelection() ScriptCall[string] { return ScriptCall[string]{"copySelection", Args{}} }

func jsCornersOf() ScriptCall[[]engine.Point] { return ScriptCall[[]engine.Point]{"cornersOf", Args{}} }

func jsDragState[R any]() ScriptCall[R] { return ScriptCall[R]{"dragState", Args{}} }

func jsDropGesture() ScriptCall[any] { return ScriptCall[any]{"dropGesture", Args{}} }

func jsEnclose(first, last int) ScriptCall[int] {
	return ScriptCall[int]{"enclose", Args{"first": first, "last": last}}
}

func jsEnterWasTaken(value string) ScriptCall[bool] {
	return ScriptCall[bool]{"enterWasTaken", Args{"value": value}}
}

func jsFileKinds() ScriptCall[engine.FileKinds] {
	return ScriptCall[engine.FileKinds]{"fileKinds", Args{}}
}

func jsFindLines[R any](text string) ScriptCall[R] {
	return ScriptCall[R]{"findLines", Args{"text": text}}
}

func jsFindOption(wanted string) ScriptCall[option] {
	return ScriptCall[option]{"findOption", Args{"wanted": wanted}}
}

func jsFindTargets(with Args) ScriptCall[frameMatches] {
	if query, _ := with["query"].(locator.Query); query.Outer != nil || query.Position != 0 || query.Kind == "any" ||
		query.Kind == "beside" {
		return ScriptCall[frameMatches]{"findNarrowed", with}
	}
	return ScriptCall[frameMatches]{"findTargets", with}
}

func jsDisarm() ScriptCall[any] { return ScriptCall[any]{"finish", Args{}} }

func jsFinish(report Args) ScriptCall[frameEnd] {
	return ScriptCall[frameEnd]{"finish", Args{"report": report}}
}

func jsFocusOn() ScriptCall[any] { return ScriptCall[any]{"focusOn", Args{}} }

func jsFocusAndSelect(what string) ScriptCall[focused] {
	return ScriptCall[focused]{"focusOn", Args{"select": what}}
}

func jsFocusedControl() ScriptCall[*snapshot.Node] {
	return ScriptCall[*snapshot.Node]{"focusedControl", Args{}}
}

func jsFrameIsInside(frame string) ScriptCall[bool] {
	return ScriptCall[bool]{"frameIsInside", Args{"frame": frame}}
}

func jsGestureOutcome() ScriptCall[string] { return ScriptCall[string]{"gestureOutcome", Args{}} }

func jsGuardTouches() ScriptCall[any] { return ScriptCall[any]{"guardTouches", Args{}} }

func jsIsDraggable(selector string) ScriptCall[bool] {
	return ScriptCall[bool]{"isDraggable", Args{"selector": selector}}
}

func jsIsDormant(forMs int64) ScriptCall[bool] {
	return ScriptCall[bool]{"isDormant", Args{"forMs": forMs}}
}

func jsOwnOrigin() ScriptCall[string] { return ScriptCall[string]{"ownOrigin", Args{}} }

// MetricsCall asks a document for its size and its scroll position.
func MetricsCall() ScriptCall[Metrics] { return ScriptCall[Metrics]{"pageMetrics", Args{}} }

func jsPaste(text string) ScriptCall[bool] { return ScriptCall[bool]{"paste", Args{"text": text}} }

func jsPickValue(text string) ScriptCall[string] {
	return ScriptCall[string]{"pickValue", Args{"text": text}}
}

// PointsThroughCall carries points from a frame into its parent's viewport.
func PointsThroughCall(frame string, points []engine.Point) ScriptCall[[]engine.Point] {
	return ScriptCall[[]engine.Point]{"pointsThrough", Args{"frame": frame, "points": points}}
}

func jsPrepareField(writes bool) ScriptCall[field] {
	return ScriptCall[field]{"prepareField", Args{"writes": writes}}
}

func jsPressByScript(button, count int, held Args) ScriptCall[any] {
	return ScriptCall[any]{"pressByScript", Args{"button": button, "count": count, "held": held}}
}

func jsRequireReachable() ScriptCall[any] { return ScriptCall[any]{"reach", Args{}} }

func jsReachFrame(frame string) ScriptCall[any] {
	return ScriptCall[any]{"reachFrame", Args{"frame": frame}}
}

func jsReadBack() ScriptCall[*reading] { return ScriptCall[*reading]{"readBack", Args{}} }

func jsReadElement[R any](what string, names []string) ScriptCall[R] {
	return ScriptCall[R]{"readElement", Args{"what": what, "names": names}}
}

func jsReadState(what string) ScriptCall[bool] {
	return ScriptCall[bool]{"readElement", Args{"what": what}}
}

func jsRemoveItems(area string, name *string) ScriptCall[int] {
	return ScriptCall[int]{"removeItems", Args{"area": area, "name": name}}
}

func jsReveal(centre bool) ScriptCall[any] { return ScriptCall[any]{"reveal", Args{"centre": centre}} }

func jsScrollPane(direction string, pixels int) ScriptCall[*scrolled] {
	return ScriptCall[*scrolled]{"scrollPane", Args{"direction": direction, "pixels": pixels}}
}

func jsSearchField() ScriptCall[*snapshot.Node] {
	return ScriptCall[*snapshot.Node]{"searchField", Args{}}
}

func jsFlush(capMs int) ScriptCall[any] { return ScriptCall[any]{"settle", Args{"capMs": capMs}} }

func jsSettle(capMs int64, frames int) ScriptCall[frameRest] {
	return ScriptCall[frameRest]{"settle", Args{"capMs": capMs, "frames": frames}}
}

func jsAwaitDrawn(capMs int64) ScriptCall[any] {
	return ScriptCall[any]{"awaitDrawn", Args{"capMs": capMs}}
}

func jsShowsWords(words string) ScriptCall[struct {
	Found bool   "json:\"found\""
	Shown string "json:\"shown\""
}] {
	return ScriptCall[struct {
		Found bool   "json:\"found\""
		Shown string "json:\"shown\""
	}]{"showsWords", Args{"words": words}}
}

func jsSignInButton() ScriptCall[*snapshot.Node] {
	return ScriptCall[*snapshot.Node]{"signInButton", Args{}}
}

func jsStoppedFields() ScriptCall[[]stoppedField] {
	return ScriptCall[[]stoppedField]{"stoppedFields", Args{}}
}

func jsStoreItem(area, name string, value string) ScriptCall[any] {
	return ScriptCall[any]{"storeItem", Args{"area": area, "name": name, "value": value}}
}

func jsStoredItems(area string) ScriptCall[[]engine.Item] {
	return ScriptCall[[]engine.Item]{"storedItems", Args{"area": area}}
}

func jsSubmitButton() ScriptCall[*snapshot.Node] {
	return ScriptCall[*snapshot.Node]{"submitButton", Args{}}
}

func jsTwoFrames() ScriptCall[any] { return ScriptCall[any]{"twoFrames", Args{}} }

func jsTypeConfined(text, origin string, masked, spread bool) ScriptCall[int] {
	return ScriptCall[int]{"typeConfined", Args{"text": text, "origin": origin, "masked": masked, "spread": spread}}
}

func jsVetPress() ScriptCall[snapshot.Node] { return ScriptCall[snapshot.Node]{"vetPress", Args{}} }

func jsVetText(text string) ScriptCall[any] { return ScriptCall[any]{"vetText", Args{"text": text}} }

func jsBeginChoice() ScriptCall[listStart] {
	return ScriptCall[listStart]{"beginChoice", Args{}}
}

func jsListState() ScriptCall[listState] {
	return ScriptCall[listState]{"listState", Args{}}
}

func jsBlurFocused() ScriptCall[any] {
	return ScriptCall[any]{"blurFocused", Args{}}
}

func jsFurtherOptions(option int) ScriptCall[[]string] {
	return ScriptCall[[]string]{"furtherOptions", Args{"option": option}}
}

func jsSurplusOption(kept []string) ScriptCall[*snapshot.Node] {
	return ScriptCall[*snapshot.Node]{"surplusOption", Args{"kept": kept}}
}

func jsScrollToOption(wanted string, capMs int64) ScriptCall[any] {
	return ScriptCall[any]{"scrollToOption", Args{"wanted": wanted, "capMs": capMs}}
}

func jsChoiceShown(labels []string) ScriptCall[choiceShown] {
	return ScriptCall[choiceShown]{"choiceShown", Args{"labels": labels}}
}

func jsSuggestionState() ScriptCall[suggestions] {
	return ScriptCall[suggestions]{"suggestionState", Args{}}
}

func jsLeavePicker() ScriptCall[bool] {
	return ScriptCall[bool]{"leavePicker", Args{}}
}

func jsTrackOf(goal float64) ScriptCall[*track] {
	return ScriptCall[*track]{"trackOf", Args{"goal": goal}}
}

func jsPartsOf(text string) ScriptCall[[]part] {
	return ScriptCall[[]part]{"partsOf", Args{"text": text}}
}

func jsSelectWords(words string) ScriptCall[any] {
	return ScriptCall[any]{"selectWords", Args{"words": words}}
}

func jsCurrentSelection() ScriptCall[string] {
	return ScriptCall[string]{"currentSelection", Args{}}
}

func jsGripOf() ScriptCall[snapshot.Node] {
	return ScriptCall[snapshot.Node]{"gripOf", Args{}}
}

func jsNoteHeld() ScriptCall[any] {
	return ScriptCall[any]{"noteHeld", Args{}}
}

func jsDropPlace(side string) ScriptCall[dropPlace] {
	return ScriptCall[dropPlace]{"dropPlace", Args{"side": side}}
}

func jsHasMoved(inside bool) ScriptCall[bool] {
	return ScriptCall[bool]{"hasMoved", Args{"inside": inside}}
}

func jsStandsBeside(side string) ScriptCall[bool] {
	return ScriptCall[bool]{"standsBeside", Args{"side": side}}
}

func jsPickerNeedsEscape() ScriptCall[bool] { return ScriptCall[bool]{"pickerNeedsEscape", Args{}} }

func jsOnlyReordered() ScriptCall[bool] { return ScriptCall[bool]{"onlyReordered", Args{}} }

package page

import (
	"maps"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/snapshot"
)

// scriptCall is a call of one of the page script's methods, whose answer is an R. Only this file spells their names.
// A call about an element gets that element's record from ask.
type scriptCall[R any] struct {
	method string
	with   args
}

type args = map[string]any

type focused struct {
	Empty bool `json:"empty"`
}

// plus returns the call with one more argument.
func (c scriptCall[R]) plus(name string, value any) scriptCall[R] {
	with := args{}
	maps.Copy(with, c.with)
	with[name] = value
	return scriptCall[R]{c.method, with}
}

func jsPing() scriptCall[any] { return scriptCall[any]{"about", args{}} }

func jsAbout() scriptCall[About] { return scriptCall[About]{"about", args{}} }

func jsAim(with args) scriptCall[aimed] { return scriptCall[aimed]{"aim", with} }

func jsAimThrough(frame string, point engine.Point, unchecked bool, scroll int) scriptCall[engine.Point] {
	return scriptCall[engine.Point]{"aimThrough", args{"frame": frame, "point": point, "unchecked": unchecked, "scroll": scroll}}
}

func jsArm(with args) scriptCall[armedFrame] { return scriptCall[armedFrame]{"arm", with} }

func jsArmWithoutTarget(serial int) scriptCall[any] {
	return scriptCall[any]{"arm", args{"serial": serial}}
}

func jsCapture(with args) scriptCall[*frameCapture] {
	return scriptCall[*frameCapture]{"capture", with}
}

func jsCaretOf() scriptCall[*caret] { return scriptCall[*caret]{"caretOf", args{}} }

func jsCheck() scriptCall[any] { return scriptCall[any]{"check", args{}} }

func jsFindNativeOption(values []string) scriptCall[string] {
	return scriptCall[string]{"chooseNative", args{"values": values}}
}

func jsChooseNative(values []string, apply bool) scriptCall[string] {
	return scriptCall[string]{"chooseNative", args{"values": values, "apply": apply}}
}

func jsCommitText() scriptCall[any] { return scriptCall[any]{"commitText", args{}} }

func jsCopySelection() scriptCall[string] { return scriptCall[string]{"copySelection", args{}} }

func jsCornersOf() scriptCall[[]engine.Point] { return scriptCall[[]engine.Point]{"cornersOf", args{}} }

func jsDragState[R any]() scriptCall[R] { return scriptCall[R]{"dragState", args{}} }

func jsDropGesture() scriptCall[any] { return scriptCall[any]{"dropGesture", args{}} }

func jsEnclose(first, last int) scriptCall[int] {
	return scriptCall[int]{"enclose", args{"first": first, "last": last}}
}

func jsEnterWasTaken(value string) scriptCall[bool] {
	return scriptCall[bool]{"enterWasTaken", args{"value": value}}
}

func jsFileKinds() scriptCall[engine.FileKinds] {
	return scriptCall[engine.FileKinds]{"fileKinds", args{}}
}

func jsFindLines[R any](text string) scriptCall[R] {
	return scriptCall[R]{"findLines", args{"text": text}}
}

func jsFindOption(wanted string) scriptCall[option] {
	return scriptCall[option]{"findOption", args{"wanted": wanted}}
}

func jsFindOwnOption(wanted string, ownOnly bool) scriptCall[option] {
	return scriptCall[option]{"findOption", args{"wanted": wanted, "ownOnly": ownOnly}}
}

func jsFindTargets(with args) scriptCall[frameMatches] {
	return scriptCall[frameMatches]{"findTargets", with}
}

func jsDisarm() scriptCall[any] { return scriptCall[any]{"finish", args{}} }

func jsFinish(report args) scriptCall[frameEnd] {
	return scriptCall[frameEnd]{"finish", args{"report": report}}
}

func jsFocusOn() scriptCall[any] { return scriptCall[any]{"focusOn", args{}} }

func jsFocusAndSelect(what string) scriptCall[focused] {
	return scriptCall[focused]{"focusOn", args{"select": what}}
}

func jsFocusedControl() scriptCall[*snapshot.Node] {
	return scriptCall[*snapshot.Node]{"focusedControl", args{}}
}

func jsFormRedirects(address string) scriptCall[bool] {
	return scriptCall[bool]{"formRedirects", args{"address": address}}
}

func jsFrameIsInside(frame string) scriptCall[bool] {
	return scriptCall[bool]{"frameIsInside", args{"frame": frame}}
}

func jsGestureOutcome() scriptCall[string] { return scriptCall[string]{"gestureOutcome", args{}} }

func jsGuardTouches() scriptCall[any] { return scriptCall[any]{"guardTouches", args{}} }

func jsIsDraggable(selector string) scriptCall[bool] {
	return scriptCall[bool]{"isDraggable", args{"selector": selector}}
}

func jsIsListOpen() scriptCall[bool] { return scriptCall[bool]{"isListOpen", args{}} }

func jsLeaveList() scriptCall[bool] { return scriptCall[bool]{"leaveList", args{}} }

func jsNeedsEscape() scriptCall[bool] { return scriptCall[bool]{"needsEscape", args{}} }

func jsOwnOrigin() scriptCall[string] { return scriptCall[string]{"ownOrigin", args{}} }

func jsPageMetrics() scriptCall[metrics] { return scriptCall[metrics]{"pageMetrics", args{}} }

func jsPaste(text string) scriptCall[bool] { return scriptCall[bool]{"paste", args{"text": text}} }

func jsPickValue(text string) scriptCall[string] {
	return scriptCall[string]{"pickValue", args{"text": text}}
}

func jsPointsThrough(frame string, points []engine.Point) scriptCall[[]engine.Point] {
	return scriptCall[[]engine.Point]{"pointsThrough", args{"frame": frame, "points": points}}
}

func jsPrepareField(writes bool) scriptCall[field] {
	return scriptCall[field]{"prepareField", args{"writes": writes}}
}

func jsPressByScript(button, count int, held args) scriptCall[any] {
	return scriptCall[any]{"pressByScript", args{"button": button, "count": count, "held": held}}
}

func jsRequireReachable() scriptCall[any] { return scriptCall[any]{"reach", args{}} }

func jsReachFrame(frame string) scriptCall[any] {
	return scriptCall[any]{"reachFrame", args{"frame": frame}}
}

func jsReadBack() scriptCall[*reading] { return scriptCall[*reading]{"readBack", args{}} }

func jsReadElement[R any](what string, names []string) scriptCall[R] {
	return scriptCall[R]{"readElement", args{"what": what, "names": names}}
}

func jsReadState(what string) scriptCall[bool] {
	return scriptCall[bool]{"readElement", args{"what": what}}
}

func jsRemoveItems(area string, name *string) scriptCall[int] {
	return scriptCall[int]{"removeItems", args{"area": area, "name": name}}
}

func jsReveal(centre bool) scriptCall[any] { return scriptCall[any]{"reveal", args{"centre": centre}} }

func jsScrollPane(direction string, pixels int) scriptCall[*scrolled] {
	return scriptCall[*scrolled]{"scrollPane", args{"direction": direction, "pixels": pixels}}
}

func jsSearchField() scriptCall[*snapshot.Node] {
	return scriptCall[*snapshot.Node]{"searchField", args{}}
}

func jsFlush(capMs int) scriptCall[any] { return scriptCall[any]{"settle", args{"capMs": capMs}} }

func jsSettle(capMs int64, frames int) scriptCall[frameRest] {
	return scriptCall[frameRest]{"settle", args{"capMs": capMs, "frames": frames}}
}

func jsShownLines(origin string) scriptCall[[]string] {
	return scriptCall[[]string]{"shownLines", args{"origin": origin}}
}

func jsShowsChoice(option int, label string) scriptCall[bool] {
	return scriptCall[bool]{"showsChoice", args{"option": option, "label": label}}
}

func jsShowsWords(words string) scriptCall[struct {
	Found bool   "json:\"found\""
	Shown string "json:\"shown\""
}] {
	return scriptCall[struct {
		Found bool   "json:\"found\""
		Shown string "json:\"shown\""
	}]{"showsWords", args{"words": words}}
}

func jsFingerprintControls[R any](y int) scriptCall[R] {
	return scriptCall[R]{"sightControls", args{"y": y}}
}

func jsFingerprintElement(isField bool) scriptCall[Fingerprint] {
	return scriptCall[Fingerprint]{"sightElement", args{"isField": isField}}
}

func jsSignInButton() scriptCall[*snapshot.Node] {
	return scriptCall[*snapshot.Node]{"signInButton", args{}}
}

func jsSignInFields[R any]() scriptCall[R] { return scriptCall[R]{"signInFields", args{}} }

func jsStoppedFields() scriptCall[[]stoppedField] {
	return scriptCall[[]stoppedField]{"stoppedFields", args{}}
}

func jsStoreItem(area, name string, value string) scriptCall[any] {
	return scriptCall[any]{"storeItem", args{"area": area, "name": name, "value": value}}
}

func jsStoredItems(area string) scriptCall[[]engine.Item] {
	return scriptCall[[]engine.Item]{"storedItems", args{"area": area}}
}

func jsStoredTokens(origin string) scriptCall[[]token] {
	return scriptCall[[]token]{"storedTokens", args{"origin": origin}}
}

func jsSubmitButton() scriptCall[*snapshot.Node] {
	return scriptCall[*snapshot.Node]{"submitButton", args{}}
}

func jsTwoFrames() scriptCall[any] { return scriptCall[any]{"twoFrames", args{}} }

func jsTypeConfined(text, origin string, masked, spread bool) scriptCall[int] {
	return scriptCall[int]{"typeConfined", args{"text": text, "origin": origin, "masked": masked, "spread": spread}}
}

func jsVetPress() scriptCall[snapshot.Node] { return scriptCall[snapshot.Node]{"vetPress", args{}} }

func jsVetText(text string) scriptCall[any] { return scriptCall[any]{"vetText", args{"text": text}} }

func jsWordsFor(with args) scriptCall[*proposal] { return scriptCall[*proposal]{"wordsFor", with} }

func jsWordsForFocus(record int, sort string) scriptCall[*proposal] {
	return scriptCall[*proposal]{"wordsFor", args{"record": record, "sort": sort}}
}

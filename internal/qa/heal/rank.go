package heal

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/inspect/naming"
	"github.com/reins/reins/internal/qa/runner"
)

const (
	// likely is the score that a new control of the same role in the same place reaches, whatever its name.
	likely = 0.45
	// mostTried bounds the candidates that a case is run with for one step, and mostOffered those that a model sees.
	mostTried, mostOffered = 3, 10
)

// candidate is a control that might be the one that a step has lost.
type candidate struct {
	naming.Fingerprint
	naming.Locator `json:"-"`
	// at is its place among those present.
	at    int
	score float64
	// reasons say what it has in common with the lost control. It is kin if that is more than role and place.
	reasons []string
	isKin   bool
}

func describe(fingerprint naming.Fingerprint) string {
	text := display.Printable(fingerprint.Role) + " " + display.Quote(display.Shorten(fingerprint.Name, 60))
	if fingerprint.Row != "" {
		text += " in " + display.Quote(display.Shorten(fingerprint.Row, 40))
	}
	return text
}

func familyOf(role string) string {
	switch role {
	case "textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider":
		return "field"
	case "checkbox", "radio", "switch":
		return "tick"
	}
	return "press"
}

// likeness is from 0 to 1, by shared words or by spelling. Numbers must agree: Invoice 101 is not Invoice 102.
func likeness(a, b string) float64 {
	split := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !display.IsAlphanumeric(r) })
	}
	first, second, shared := split(a), split(b), 0.0
	for _, word := range first {
		if slices.Contains(second, word) {
			shared++
		} else if strings.ContainsAny(word, "0123456789") {
			return 0
		}
	}
	spelt := levenshtein.Similarity(strings.Join(first, ""), strings.Join(second, ""), nil)
	// Unrelated words share letters by chance, and a word within another, as in Unsubscribe, is often its opposite.
	if spelt < 0.6 || len(first) == 1 && len(second) == 1 && first[0] != second[0] &&
		(strings.HasSuffix(first[0], second[0]) || strings.HasSuffix(second[0], first[0])) {
		spelt = 0
	}
	if len(first) == 0 || len(second) == 0 {
		return 0
	}
	return max(spelt, 2*shared/float64(len(first)+len(second)))
}

// rank orders the controls that could be the lost one. A control that existed alongside the lost one is excluded,
// however alike they are.
func rank(lost naming.Fingerprint, present []naming.Fingerprint) (ranked []candidate) {
	const farAway = 300
	for at, fingerprint := range present {
		each := candidate{Fingerprint: fingerprint, at: at}
		sameName, sameRow := strings.EqualFold(fingerprint.Name, lost.Name), strings.EqualFold(fingerprint.Row, lost.Row)
		sharesMark := slices.ContainsFunc(fingerprint.Marks,
			func(mark string) bool { return slices.Contains(lost.Marks, mark) })
		sameID := slices.ContainsFunc(fingerprint.Marks,
			func(mark string) bool { return strings.HasPrefix(mark, "id=") && slices.Contains(lost.Marks, mark) })
		// Each row may have had a control of that name, and this is the lost one's own.
		isOwn := sameID || sameName && sameRow && (lost.Row != "" || sharesMark)
		wasThere := slices.Contains(lost.Others, runner.DigestOfName(fingerprint.Role+" "+fingerprint.Name))
		if familyOf(fingerprint.Role) != familyOf(lost.Role) || !sameRow && fingerprint.Row != "" && lost.Row != "" ||
			wasThere && !isOwn {
			continue
		}
		weigh := func(weight, share float64, reason string) {
			if each.score += weight * share; share >= 0.5 && reason != "" {
				each.reasons = append(each.reasons, reason)
			}
		}
		alike := likeness(lost.Name, fingerprint.Name)
		weigh(0.2, max(oneIf(fingerprint.Role == lost.Role), 0.49), "role")
		weigh(0.35, alike, "name")
		reason := ""
		if lost.Row != "" {
			reason = "row"
		}
		weigh(0.1, oneIf(sameRow), reason)
		weigh(0.2, max(1-math.Hypot(float64(fingerprint.X-lost.X), float64(fingerprint.Y-lost.Y))/farAway, 0), "place")
		weigh(0.3, oneIf(sharesMark), "attributes")
		each.isKin = sharesMark || alike >= 0.5
		ranked = append(ranked, each)
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return ranked[:min(len(ranked), mostOffered)]
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

package qa

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/page"
)

const (
	// likely is reached by a new control of the same role in the same place, whatever it is called.
	likely = 0.45
	// mostTried bounds the candidates that a case is run with for one step, and mostOffered those that a model sees.
	mostTried, mostOffered = 3, 10
)

// candidate is a control that might be the one that a step has lost.
type candidate struct {
	page.Sight
	page.Wording `json:"-"`
	// at is its place among those present.
	at    int
	score float64
	// reasons say what it has in common with the lost one. It is kin if that is more than role and place.
	reasons []string
	isKin   bool
}

func describe(sight page.Sight) string {
	text := display.Printable(sight.Role) + " " + display.Quote(display.Shorten(sight.Name, 60))
	if sight.Row != "" {
		text += " in " + display.Quote(display.Shorten(sight.Row, 40))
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
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordly(r) })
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
	if spelt < 0.6 || len(first) == 1 && len(second) == 1 && first[0] != second[0] && (strings.HasSuffix(first[0], second[0]) || strings.HasSuffix(second[0], first[0])) {
		spelt = 0
	}
	if len(first) == 0 || len(second) == 0 {
		return 0
	}
	return max(spelt, 2*shared/float64(len(first)+len(second)))
}

// rank orders the controls that could be a lost one. One that was there beside it then is something else, however alike.
func rank(lost page.Sight, present []page.Sight) (ranked []candidate) {
	const farAway = 300
	for at, sight := range present {
		each := candidate{Sight: sight, at: at}
		sameName, sameRow := strings.EqualFold(sight.Name, lost.Name), strings.EqualFold(sight.Row, lost.Row)
		sharesMark := slices.ContainsFunc(sight.Marks, func(mark string) bool { return slices.Contains(lost.Marks, mark) })
		sameID := slices.ContainsFunc(sight.Marks, func(mark string) bool { return strings.HasPrefix(mark, "id=") && slices.Contains(lost.Marks, mark) })
		// Each row may have had a control of that name, and this is the lost one's own.
		isOwn := sameID || sameName && sameRow && (lost.Row != "" || sharesMark)
		wasThere := slices.Contains(lost.Others, digestOfName(sight.Role+" "+sight.Name))
		if familyOf(sight.Role) != familyOf(lost.Role) || !sameRow && sight.Row != "" && lost.Row != "" || wasThere && !isOwn {
			continue
		}
		weigh := func(weight, share float64, reason string) {
			if each.score += weight * share; share >= 0.5 && reason != "" {
				each.reasons = append(each.reasons, reason)
			}
		}
		yes, alike := map[bool]float64{true: 1}, likeness(lost.Name, sight.Name)
		weigh(0.2, max(yes[sight.Role == lost.Role], 0.49), "role")
		weigh(0.35, alike, "name")
		weigh(0.1, yes[sameRow], map[bool]string{true: "row"}[lost.Row != ""])
		weigh(0.2, max(1-math.Hypot(float64(sight.X-lost.X), float64(sight.Y-lost.Y))/farAway, 0), "place")
		weigh(0.3, yes[sharesMark], "attributes")
		each.isKin = sharesMark || alike >= 0.5
		ranked = append(ranked, each)
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return ranked[:min(len(ranked), mostOffered)]
}

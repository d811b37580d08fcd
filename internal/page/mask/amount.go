package mask

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// amountPattern has the groups: what stands before the digits, the digits with their marks, and what follows.
var amountPattern = sync.OnceValue(func() *regexp.Regexp {
	const unit = `(?:[\pL]{0,3}\p{Sc}|%|[円元원]|\pL{2,3}\.?)?\pZ*`
	return regexp.MustCompile(`^([-−]?\pZ*` + unit + `[-−]?)([.,]?\d(?:[\d.,'’\pZ]*\d)?[.,]?)(\pZ*` + unit + `)$`)
})

// amount is a number as a field shows it.
type amount struct {
	negative bool
	// digits still has its decimal and group marks.
	digits string
	// unit is the currency or the like, if it has one.
	unit string
}

func readAmount(text string) (amount, bool) {
	match := amountPattern().FindStringSubmatch(text)
	// A leading zero makes it a code, as 007 is.
	if match == nil || len(match[2]) > 1 && match[2][0] == '0' && unicode.IsDigit(rune(match[2][1])) {
		return amount{}, false
	}
	return amount{strings.ContainsAny(match[1], "-−"), match[2], string(lettersOf(match[1] + match[3]))}, true
}

// value spells the number plainly, or is empty if it cannot be read with that decimal mark.
func (a amount) value(decimal byte) string {
	whole, fraction, _ := strings.Cut(a.digits, string(decimal))
	groups := strings.FieldsFunc(whole, func(r rune) bool { return !unicode.IsDigit(r) })
	if strings.Trim(fraction, "0123456789") != "" || strings.Trim(whole, ".,") != whole {
		return ""
	}
	for i, group := range groups {
		// India groups by two, but for the last three digits.
		isLast := i == len(groups)-1
		if i == 0 && !isLast && (len(group) > 3 || group == "0") || i > 0 && len(group) != 3 && (isLast || len(group) != 2) {
			return ""
		}
	}
	plain := strings.TrimLeft(strings.Join(groups, ""), "0") + "." + strings.TrimRight(fraction, "0")
	if a.negative && plain != "." {
		return "-" + plain
	}
	return plain
}

// Number reads an amount such as "$1,200.50" or "8,5 kg". A point is the decimal mark unless only a comma can be.
func Number(text string) (float64, bool) {
	found, ok := readAmount(strings.TrimSpace(text))
	plain := cmp.Or(found.value('.'), found.value(','))
	number, err := strconv.ParseFloat(plain+"0", 64)
	return number, ok && plain != "" && err == nil
}

func otherMark(decimal byte) byte {
	if decimal == ',' {
		return '.'
	}
	return ','
}

// sameAmount compares two texts as numbers, if both are. Where 1.234 can be read in two ways, the field's
// own format decides, and else the decimal mark of the page's language.
func sameAmount(wanted, got string, decimal byte) (same, areAmounts bool) {
	want, isAmount := readAmount(wanted)
	have, hasAmount := readAmount(got)
	if !isAmount || !hasAmount || want.unit != "" && want.unit != have.unit {
		return false, false
	}
	// Money seldom has three decimals, so the mark in 2.500 € groups.
	isMoney := strings.ContainsFunc(got, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	if other := have.value(otherMark(decimal)); other != "" && (have.value(decimal) == "" ||
		isMoney && strings.IndexByte(have.digits, decimal) >= 0) {
		decimal = otherMark(decimal)
	}
	value, shown := cmp.Or(want.value(decimal), want.value(otherMark(decimal))), have.value(decimal)
	return value == shown, value != "" && shown != ""
}

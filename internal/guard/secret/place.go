package secret

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
)

// Place is where in a text a secret is hidden.
type Place int

const (
	// Anywhere includes the inside of a longer word.
	Anywhere Place = iota
	// AsWord is a whole word that is neither a field's name nor a part of a path, a host or an e-mail address.
	AsWord
	// AsValue is the whole value after an equals sign, as in a query.
	AsValue
	// alone is wherever no letter or digit touches it.
	alone
)

func placeFor(password string, ordinary Place) Place {
	const shortestWord, shortestRare, longestOrdinary = 4, 6, 13
	length := utf8.RuneCountInString(password)
	_, first := utf8.DecodeRuneInString(password)
	isWord := !strings.ContainsFunc(password, func(r rune) bool { return !unicode.IsLetter(r) }) &&
		(password[first:] == strings.ToLower(password[first:]) || password == strings.ToUpper(password))
	isNumber := strings.Trim(password, "0123456789") == ""
	switch {
	case length < shortestWord:
		return AsValue
	case length < shortestRare, (isWord || isNumber) && length <= longestOrdinary:
		return ordinary
	}
	return Anywhere
}

func (p Place) holds(before, after string) bool {
	if p == Anywhere {
		return true
	}
	previous, _ := utf8.DecodeLastRuneInString(before)
	if following, _ := utf8.DecodeRuneInString(after); p == alone {
		return !display.IsAlphanumeric(previous) && !display.IsAlphanumeric(following)
	}
	// A full stop joins only if more follows, as in a file's name.
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, "."))
	joins := func(r rune) bool { return display.IsAlphanumeric(r) || strings.ContainsRune("/_-@", r) }
	if joins(next) || next == '=' || strings.HasPrefix(after, `":`) {
		return false
	}
	isValue := previous == '=' || len(before) >= 3 && strings.EqualFold(before[len(before)-3:], "%3d")
	return isValue || p == AsWord && !joins(previous) && previous != '.' && previous != '\\'
}

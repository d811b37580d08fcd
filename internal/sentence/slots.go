package sentence

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/config"
	"github.com/reins/reins/internal/page"
)

// readSlot reads the words of a slot as a kind of value, or else as an element of that sort.
func readSlot(kind string, words phrase) (value any, nth int, ok bool) {
	switch kind {
	case "value":
		value, ok = words.value()
	case "quoted":
		value, ok = words[0].text, words.isQuoted()
	case "name":
		value, ok = words.name()
	case "values":
		value, ok = readList(words)
	case "address", "path":
		value, ok = readAddress(words, kind == "path")
	case "time":
		value, ok = readTime(words)
	case "key":
		key, named := words.name()
		key = strings.ReplaceAll(key, " ", "")
		value, ok = key, named && page.IsKey(key)
	case "scroll":
		value, ok = readScroll(words)
	case "tab":
		value, ok = readTab(words)
	case "text", "textTarget":
		text, isText := readText(words)
		if value, ok = text, isText; kind == "textTarget" {
			value = string(page.TextTarget(text))
		}
	default:
		return readElementSlot(kind, words)
	}
	return value, 0, ok
}

// readElementSlot takes a sort, which a mark may follow: ! asks for a noun, " for a noun or quotes, and - for no quotes.
func readElementSlot(kind string, words phrase) (value any, nth int, ok bool) {
	found, ok := readElement(words, strings.TrimRight(kind, `!"-`))
	switch kind[len(kind)-1] {
	case '!':
		ok = ok && !found.plain && !isVague(words)
	case '"':
		ok = ok && (words.isQuoted() || !found.plain && !isVague(words))
	case '-':
		ok = ok && !words.isQuoted()
	}
	return string(found.target), found.nth, ok
}

func readText(words phrase) (string, bool) {
	if rest, _ := words.without("the|a|an"); len(rest) == 2 && rest[0].is("text|message") && rest[1].quoted {
		return rest[1:].name()
	}
	text, ok := words.name()
	return text, ok && !isVague(words) && words[0].text != "the"
}

// readList reads one value, or quotations joined by commas and "and".
func readList(words phrase) ([]string, bool) {
	if single, ok := words.value(); ok {
		return []string{single}, true
	}
	var values []string
	for i, each := range words {
		if each.quoted {
			values = append(values, each.text)
		} else if !each.is("and") || i == 0 || i == len(words)-1 {
			return nil, false
		}
	}
	return values, true
}

// readAddress refuses "the dashboard". What the page must be at has to show by a slash that it is an address.
func readAddress(words phrase, strict bool) (string, bool) {
	text, ok := words.name()
	marks := map[bool]string{true: "/$", false: "/.:$?#"}[strict]
	return text, ok && len(words) == 1 && (strings.ContainsAny(text, marks) || !strict && words.isQuoted())
}

func readTime(words phrase) (string, bool) {
	text, _ := words.name()
	text = strings.NewReplacer("milliseconds", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s", "minutes", "m", "minute", "m").Replace(strings.ToLower(text))
	duration, err := config.ParseDuration(text)
	// "Wait 2" might be seconds or milliseconds.
	return duration.String(), err == nil && !words[0].quoted && strings.ContainsAny(text, "sm")
}

func readScroll(words phrase) ([]string, bool) {
	words = slices.DeleteFunc(slices.Clone(words), func(each token) bool { return each.is("to|the|by|of|page|px|pixels") })
	if len(words) == 0 || len(words) > 2 || !words[0].is("up|down|left|right|top|bottom") {
		return nil, false
	}
	how := []string{words[0].word()}
	if len(words) == 1 {
		return how, true
	}
	if words[1].is("top|bottom") {
		return []string{words[1].word()}, true
	}
	pixels, err := strconv.Atoi(strings.TrimSuffix(words[1].word(), "px"))
	return append(how, strconv.Itoa(pixels)), err == nil && pixels > 0
}

// What the id of a "tab" step may be, beside an id. Whoever runs the step finds the tab.
const (
	NewestTab = "newest"
	OtherTab  = "other"
	// TitledTab is followed by a part of the tab's title.
	TitledTab = "title="
)

func readTab(words phrase) (string, bool) {
	name, ok := words.name()
	number, err := strconv.Atoi(strings.TrimPrefix(words[0].word(), "t"))
	switch {
	case len(words) > 1 || words[0].quoted:
	case err == nil:
		return "t" + strconv.Itoa(number), number > 0
	case ordinal(words[0]) > 0:
		return "t" + strconv.Itoa(ordinal(words[0])), true
	case words[0].is("original|main"):
		return "t1", true
	case words[0].is("new|newest|last|latest|popup"):
		return NewestTab, true
	case words[0].is("other|next|previous"):
		return OtherTab, true
	}
	return TitledTab + name, ok
}

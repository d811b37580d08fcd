package sentence

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/locator"
)

// readSlot reads the words of a slot as a kind of value, or else as an element of that kind.
func readSlot(kind string, words locator.Phrase) (value any, nth int, ok bool) {
	switch kind {
	case "value":
		value, ok = words.Value()
	case "quoted":
		value, ok = words[0].Text, words.IsQuoted()
	case "name":
		value, ok = words.Name()
	case "values":
		value, ok = readList(words)
	case "address", "path":
		value, ok = readAddress(words, kind == "path")
	case "time":
		value, ok = readTime(words)
	case "key":
		key, named := words.Name()
		key = strings.ReplaceAll(key, " ", "")
		value, ok = key, named && keyboard.IsKey(key)
	case "scroll":
		value, ok = readScroll(words)
	case "tab":
		value, ok = readTab(words)
	case "text", "textTarget":
		text, isText := readText(words)
		if value, ok = text, isText; kind == "textTarget" {
			value = string(locator.TextTarget(text))
		}
	default:
		return readElementSlot(kind, words)
	}
	return value, 0, ok
}

// readElementSlot reads an element of a kind. A mark may follow the kind: ! requires a noun, " a noun or quotes,
// and - no quotes.
func readElementSlot(kind string, words locator.Phrase) (value any, nth int, ok bool) {
	found, ok := locator.ReadElement(words, strings.TrimRight(kind, `!"-`))
	switch kind[len(kind)-1] {
	case '!':
		ok = ok && !found.Plain && !locator.IsVague(words)
	case '"':
		ok = ok && (words.IsQuoted() || !found.Plain && !locator.IsVague(words))
	case '-':
		ok = ok && !words.IsQuoted()
	}
	return string(found.Target), found.Nth, ok
}

func readText(words locator.Phrase) (string, bool) {
	if rest, _ := words.Without("the|a|an"); len(rest) == 2 && rest[0].Is("text|message") && rest[1].Quoted {
		return rest[1:].Name()
	}
	text, ok := words.Name()
	return text, ok && !locator.IsVague(words) && words[0].Text != "the"
}

// readList reads one value, or quotations joined by commas and "and".
func readList(words locator.Phrase) ([]string, bool) {
	if single, ok := words.Value(); ok {
		return []string{single}, true
	}
	var values []string
	for i, each := range words {
		if each.Quoted {
			values = append(values, each.Text)
		} else if !each.Is("and") || i == 0 || i == len(words)-1 {
			return nil, false
		}
	}
	return values, true
}

// readAddress reads a URL, and refuses prose such as "the dashboard". If strict is set,
// the URL must hold a slash or a variable.
func readAddress(words locator.Phrase, strict bool) (string, bool) {
	text, ok := words.Name()
	marks := "/.:$?#"
	if strict {
		marks = "/$"
	}
	return text, ok && len(words) == 1 && (strings.ContainsAny(text, marks) || !strict && words.IsQuoted())
}

func readTime(words locator.Phrase) (string, bool) {
	text, _ := words.Name()
	text = strings.NewReplacer("milliseconds", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s", "minutes",
		"m", "minute", "m").Replace(strings.ToLower(text))
	duration, err := config.ParseDuration(text)
	// "Wait 2" might be seconds or milliseconds.
	return duration.String(), err == nil && !words[0].Quoted && strings.ContainsAny(text, "sm")
}

func readScroll(words locator.Phrase) ([]string, bool) {
	words = slices.DeleteFunc(slices.Clone(words),
		func(each locator.Token) bool { return each.Is("to|the|by|of|page|px|pixels") })
	if len(words) == 0 || len(words) > 2 || !words[0].Is("up|down|left|right|top|bottom") {
		return nil, false
	}
	how := []string{words[0].Word()}
	if len(words) == 1 {
		return how, true
	}
	if words[1].Is("top|bottom") {
		return []string{words[1].Word()}, true
	}
	pixels, err := strconv.Atoi(strings.TrimSuffix(words[1].Word(), "px"))
	return append(how, strconv.Itoa(pixels)), err == nil && pixels > 0
}

// These are the values that a "tab" step takes besides an id. The runner of the step finds the tab.
const (
	NewestTab = "newest"
	OtherTab  = "other"
	// TitledTab is followed by a part of the tab's title.
	TitledTab = "title="
)

func readTab(words locator.Phrase) (string, bool) {
	name, ok := words.Name()
	number, err := strconv.Atoi(strings.TrimPrefix(words[0].Word(), "t"))
	switch {
	case len(words) > 1 || words[0].Quoted:
	case err == nil:
		return "t" + strconv.Itoa(number), number > 0
	case locator.Ordinal(words[0]) > 0:
		return "t" + strconv.Itoa(locator.Ordinal(words[0])), true
	case words[0].Is("original|main"):
		return "t1", true
	case words[0].Is("new|newest|last|latest|popup"):
		return NewestTab, true
	case words[0].Is("other|next|previous"):
		return OtherTab, true
	}
	return TitledTab + name, ok
}

package sentence

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/locator"
)

// readSlot reads the words of a slot as a kind of value. Any other kind is that of an element.
func readSlot(kind string, words locator.Phrase) (values []string, ok, isValue bool) {
	switch kind {
	case "values":
		values, ok = readList(words)
	case "proper":
		values, ok = readList(words)
		ok = ok && isProper(words[0])
	case "quotes":
		values, ok = readList(words)
		ok = ok && words[0].Quoted
	case "scroll":
		values, ok = readScroll(words)
	case "menu-path":
		values, ok = readMenuPath(words)
	default:
		reader := wordReaders()[kind]
		if reader == nil {
			return nil, false, false
		}
		value, isRead := reader(words)
		values, ok = []string{value}, isRead
	}
	return values, ok, true
}

type wordReader = func(words locator.Phrase) (string, bool)

// matching reads one word or quotation of some shape.
func matching(shape string) wordReader {
	pattern := regexp.MustCompile(`(?s)^(?:` + shape + `)$`)
	return func(words locator.Phrase) (string, bool) {
		text, ok := words.Name()
		return text, ok && len(words) == 1 && pattern.MatchString(text)
	}
}

// changed rewrites what a reader has read.
func changed(read wordReader, change func(string) string) wordReader {
	return func(words locator.Phrase) (string, bool) {
		text, ok := read(words)
		return change(text), ok
	}
}

const variable = `\$\{\w+\}`

var wordReaders = sync.OnceValue(func() map[string]wordReader {
	name := func(words locator.Phrase) (string, bool) {
		text, ok := words.Name()
		return text, ok && !runsOn(words)
	}
	header := func(words locator.Phrase) (string, bool) {
		text, ok := name(words)
		return text, ok && (words.IsQuoted() || !has(words, "ascending|descending|order|in|column|first|last|second|third"))
	}
	amount := matching(variable + `|[-+$€£]?\d[\d.,]*%?|true|false|null`)
	return map[string]wordReader{
		"value": readValue, "name": name, "header": header, "time": readTime, "tab": readTab, "text": readText,
		"count": readCount, "times": readTimes, "plural": readPlural, "said": readSaid, "today": readToday,
		"quoted": func(words locator.Phrase) (string, bool) { return words[0].Text, words.IsQuoted() },
		"amount": amount,
		"bound": func(words locator.Phrase) (string, bool) {
			sign, ok := readSign(words)
			number, isAmount := amount(words[len(words)-1:])
			return sign + number, ok && isAmount && sign != ""
		},
		"least": changed(amount, func(number string) string { return ">=" + number }),
		"most":  changed(amount, func(number string) string { return "<=" + number }),
		"above": changed(amount, func(number string) string { return ">" + number }),
		"page": func(words locator.Phrase) (string, bool) {
			text, ok := name(words)
			return text, ok && !has(words, "same|previous|next|current|correct|right|new|first|last|another|other|error|"+
				"whole|entire|blank|home|main")
		},
		"extension": changed(matching(`(?i)csv|pdf|json|zip|xlsx`),
			func(kind string) string { return "*." + strings.ToLower(kind) }),
		"literal": func(words locator.Phrase) (string, bool) {
			if words.IsQuoted() {
				return words[0].Text, true
			}
			return amount(words)
		},
		"message": func(words locator.Phrase) (string, bool) {
			text, ok := readText(words)
			return text, ok && locator.HasQuotes(words)
		},
		"key": func(words locator.Phrase) (string, bool) {
			key, ok := words.Name()
			if len(words) == 2 && words[1].Is("arrow") {
				key = "Arrow" + words[0].Text
			}
			key = strings.ReplaceAll(key, " ", "")
			return key, ok && keyboard.IsKey(key)
		},
		"address": func(words locator.Phrase) (string, bool) { return readAddress(words, false) },
		"path":    func(words locator.Phrase) (string, bool) { return readAddress(words, true) },
		"any":     func(locator.Phrase) (string, bool) { return "", true },
		"lower": func(words locator.Phrase) (string, bool) {
			return "", !slices.ContainsFunc(words, isProper) && !has(words, "and|then")
		},
		"textTarget": changed(readText, func(text string) string { return string(locator.TextTarget(text)) }),
		"sorter":     changed(header, func(text string) string { return string(locator.NamedTarget("column", text)) }),
		"ending":     changed(matching(`/.+`), func(path string) string { return "**" + path }),
		"method":     changed(matching(`(?i)get|post|put|patch|delete|head`), strings.ToUpper),
		"area":       changed(matching(`(?i)local|session`), strings.ToLower),
		"popup":      changed(matching(`popup`), func(string) string { return NewestTab }),
		"variable":   changed(matching(`\w+|`+variable), func(name string) string { return strings.Trim(name, "${}") }),
		"word":       matching(`.+`), "route": matching(`.*[/*$].*|re:.+`), "status": matching(`[1-5][\dx]{2}|` + variable),
		"file-name": matching(`.+\.\w{2,5}`), "offset": matching(`-?\d+,-?\d+`),
	}
})

func readToday(words locator.Phrase) (string, bool) {
	return "${today}", len(words) == 2 && words[0].Is("today's") && words[1].Is("date")
}

// isPlaceholder tells a word that stands for a value, as in: Enter text in the search box.
func isPlaceholder(words locator.Phrase) bool {
	return len(words) == 1 && has(words, "text|value|data|name|username|email|password|date|number|file|"+
		"any|all|first|second|third|last|another|it")
}

// readValue reads what is typed. Words without quotes may not run on into more of the sentence.
func readValue(words locator.Phrase) (string, bool) {
	if today, ok := readToday(words); ok {
		return today, true
	}
	text, ok := words.Value()
	return text, ok && !isPlaceholder(words) && (len(words) == 1 ||
		!has(words[1:], "twice|then|unless|slowly|instead|field|box|row|dropdown|button") &&
			(!words[0].Is("the") || !words[1].Is("text|value|word|term|string|number|amount|date|name") ||
				!isLower(words[1]) || len(words) == 2))
}

// readSaid reads a message by its words, as in: a success toast saying "Saved", or: the "Saved" banner.
func readSaid(words locator.Phrase) (string, bool) {
	const (
		nouns   = "text|message|toast|notification|banner|error|warning|snackbar|tooltip|words"
		fillers = "the|a|an|success|validation|confirmation|info|saying|reading|that|says|with|containing|" + nouns
	)
	at := slices.IndexFunc(words, func(word locator.Token) bool { return word.Quoted })
	if at < 0 || !slices.ContainsFunc(words, func(word locator.Token) bool { return word.Is(nouns) }) {
		return "", false
	}
	text, ok := words[at : at+1].Name()
	return text, ok && !slices.ContainsFunc(slices.Concat(words[:at], words[at+1:]),
		func(word locator.Token) bool { return !word.Is(fillers) })
}

func readText(words locator.Phrase) (string, bool) {
	if text, ok := readSaid(words); ok {
		return text, true
	}
	text, ok := words.Name()
	_, isCounted := readTimes(words[max(len(words)-2, 0):])
	return text, ok && !locator.IsVague(words) && words[0].Text != "the" && !isCounted &&
		(words.IsQuoted() || !runsOn(words) && !has(words[:1], "exactly|at|only|more|fewer|less") &&
			!has(words, "validation"))
}

// readSign reads the words before a number as a comparison.
func readSign(words locator.Phrase) (string, bool) {
	var lead []string
	for _, word := range words[:len(words)-1] {
		lead = append(lead, cmp.Or(word.Word(), "?"))
	}
	text, orEqual := strings.CutSuffix(strings.Join(lead, " "), " or equal to")
	text, isDenied := strings.CutPrefix(text, "no ")
	sign, ok := map[string]string{
		"": "", "exactly": "", "only": "", "just": "", "equal to": "", "at least": ">=", "at most": "<=",
		"more than": ">", "greater than": ">", "higher than": ">", "larger than": ">", "over": ">", "above": ">",
		"fewer than": "<", "less than": "<", "lower than": "<", "smaller than": "<", "under": "<", "below": "<",
	}[text]
	if ok = ok && (len(sign) == 1 || !orEqual && !isDenied); orEqual {
		sign += "="
	}
	if isDenied {
		sign, _ = opposite(sign)
	}
	return sign, ok
}

// opposite turns a bound round, so that >3 becomes <=3.
func opposite(bound string) (string, bool) {
	number := strings.TrimLeft(bound, "<>=")
	sign, ok := map[string]string{">": "<=", ">=": "<", "<": ">=", "<=": ">"}[strings.TrimSuffix(bound, number)]
	return sign + number, ok
}

// readCount reads "3", "no", "exactly two" or "at least 3".
func readCount(words locator.Phrase) (string, bool) {
	sign, ok := readSign(words)
	last := words[len(words)-1]
	number, err := strconv.Atoi(last.Word())
	if last.Is("no") {
		return "0", ok && sign == ""
	} else if at := slices.IndexFunc(strings.Fields("zero one two three four five six seven eight nine ten"),
		last.Is); at >= 0 {
		return sign + strconv.Itoa(at), ok
	} else if !last.Quoted && strings.HasPrefix(last.Text, "${") {
		return sign + last.Text, ok
	}
	return sign + strconv.Itoa(number), ok && err == nil && number >= 0
}

// readTimes reads "once", "exactly twice" or "at least 3 times".
func readTimes(words locator.Phrase) (string, bool) {
	rest, last := words[:len(words)-1], words[len(words)-1]
	if number := map[string]string{"once": "1", "twice": "2"}[last.Word()]; number != "" {
		return readCount(append(slices.Clone(rest), locator.Token{Text: number}))
	} else if !last.Is("time|times") || len(rest) == 0 {
		return "", false
	}
	return readCount(rest)
}

// readPlural reads `"Remove" buttons` or `checkboxes`.
func readPlural(words locator.Phrase) (string, bool) {
	last := len(words) - 1
	if !isWord(words[last], "button+|link+|checkbox|checkboxes|field+|image+") &&
		(last == 0 || !isWord(words[last], "row+|card+|tab+")) {
		return "", false
	}
	noun := singular(words[last])
	found, ok := readCore(slices.Concat(locator.Phrase{{Text: "the"}}, words[:last], locator.Phrase{noun}), "named", true)
	return string(found.target), ok && found.nth == 0 &&
		(last == 0 || words[0].Quoted || unicode.IsUpper(rune(words[0].Text[0])))
}

// readMenuPath reads File > Export.
func readMenuPath(words locator.Phrase) (path []string, ok bool) {
	for len(words) > 0 {
		end := slices.IndexFunc(words, func(word locator.Token) bool { return word.Is(">|→|->") })
		if end < 0 {
			end = len(words)
		}
		name, isName := words[:end].Name()
		if !isName || !isProper(words[0]) || runsOn(words[:end]) || !words[0].Quoted && strings.ContainsAny(name, "=#[") ||
			!words[0].Quoted && name[0] == '.' || end == len(words)-1 {
			return nil, false
		}
		path, words = append(path, name), words[min(end+1, len(words)):]
	}
	return path, len(path) > 1
}

// readList reads one value, or quotations joined by commas and "and".
func readList(words locator.Phrase) ([]string, bool) {
	if single, ok := words.Value(); ok {
		return []string{single}, words.IsQuoted() || !runsOn(words) && !has(words[len(words)-1:], "option|options") &&
			!isPlaceholder(words)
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
	return text, ok && len(words) == 1 &&
		(strings.ContainsAny(text, marks) || !strict && words.IsQuoted() && text == strings.ToLower(text) &&
			!strings.Contains(text, " "))
}

func readTime(words locator.Phrase) (string, bool) {
	text, _ := words.Name()
	text = strings.NewReplacer("milliseconds", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s", "minutes",
		"m", "minute", "m").Replace(strings.ToLower(text))
	if count, unit, _ := strings.Cut(text, " "); slices.Contains([]string{"hour", "hours", "day", "days"}, unit) {
		hours, err := strconv.Atoi(count)
		if unit[0] == 'd' {
			hours *= 24
		}
		return strconv.Itoa(hours) + "h", err == nil && hours > 0
	}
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

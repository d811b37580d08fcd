package state

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/reins/reins/internal/base/fault"
)

func isPowerShell(text string) bool {
	return regexp.MustCompile(`(?i)^(\$session\s*=\s*New-Object|Invoke-WebRequest)\s`).MatchString(text)
}

// fromPowerShell reads DevTools' "Copy as PowerShell", which gives each cookie's name, value, path and domain.
func fromPowerShell(name, text string) (cookies []looseCookie, err error) {
	const quoted = "\\s*\"((?:[^\"`]|`.)*)\"\\s*"
	start := `(?i)^\s*\$session\.Cookies\.Add\(`
	adding := regexp.MustCompile(start)
	whole := regexp.MustCompile(
		start + `\(New-Object System\.Net\.Cookie\(` + strings.Repeat(quoted+",", 3) + quoted + `\)`)
	escape := regexp.MustCompile("`.|(?:\\$\\(\\[char]\\d+\\))+")
	for i, line := range strings.Split(text, "\n") {
		parts := whole.FindStringSubmatch(line)
		if parts == nil && adding.MatchString(line) {
			return nil, fault.New(fault.Invalid, "%s:%d: this cookie lacks its name, value, path or domain", name, i+1).
				WithHint("copy it again, whole")
		} else if parts == nil {
			continue
		}
		for at := range parts {
			parts[at] = escape.ReplaceAllStringFunc(parts[at], unescapePowerShell)
		}
		cookies = append(cookies,
			looseCookie{Name: &parts[1], Value: parts[2], Path: parts[3], Domain: parts[4], line: i + 1})
	}
	return cookies, nil
}

func unescapePowerShell(escaped string) string {
	if escaped[0] == '`' {
		return escaped[1:]
	}
	var units []uint16
	for digits := range strings.FieldsFuncSeq(escaped, func(r rune) bool { return r < '0' || r > '9' }) {
		unit, _ := strconv.ParseUint(digits, 10, 16) // One that is too large becomes U+FFFF.
		units = append(units, uint16(unit))
	}
	return string(utf16.Decode(units))
}

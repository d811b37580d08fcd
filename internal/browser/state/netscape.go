package state

import (
	"regexp"
	"strings"
	"sync"

	"github.com/reins/reins/internal/base/fault"
)

// cookieRow also takes spaces, which a terminal or an editor makes of tabs. A name is empty only between tabs.
var cookieRow = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`(?i)^(\S+)\s+(true|false)\s+(/\S*)\s+(true|false)(?:\t| +)(-?[\d.]*)(?:\t| +)(\S*)(?:\s+(.*))?$`)
})

func fromNetscape(name, text string) (cookies []looseCookie, err error) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		line, httpOnly := strings.CutPrefix(strings.TrimSpace(line), "#HttpOnly_")
		if line == "" || line[0] == '#' {
			continue
		}
		fields := cookieRow().FindStringSubmatch(line)
		if fields == nil {
			return nil, fault.New(fault.Invalid, "%s:%d: this is not a line of cookies.txt", name, number).
				WithHint(
					"it has seven fields between tabs: domain, TRUE or FALSE for subdomains, path, TRUE or FALSE for secure, " +
						"expiry, name, value",
				)
		}
		cookies = append(cookies, looseCookie{
			Domain: fields[1], HostOnly: new(strings.EqualFold(fields[2], "false")), Path: fields[3],
			Secure: strings.EqualFold(fields[4], "true"), Expires: fields[5], Name: &fields[6], Value: fields[7],
			HTTPOnly: httpOnly, line: number,
		})
	}
	return cookies, nil
}

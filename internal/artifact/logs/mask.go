package logs

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/secret"
)

// isSensitive goes by the last word of a name: access_token is sensitive, but token_type and author are not.
func isSensitive(name string) bool {
	var words []string
	previous := ' '
	for _, r := range name {
		if unicode.IsLetter(r) && (!unicode.IsLetter(previous) || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			words = append(words, "")
		}
		if previous = r; unicode.IsLetter(r) {
			words[len(words)-1] += string(unicode.ToLower(r))
		}
	}
	if len(words) == 0 {
		return false
	}
	whole := strings.Join(words, "")
	endings := []string{
		"token", "secret", "authorization", "credential", "credentials", "signature", "csrf", "xsrf", "passphrase",
		"passcode", "apikey", "accesskey", "privatekey", "secretkey", "authkey", "subscriptionkey", "sessionid", "sessid",
		"cardnumber", "codeverifier",
	}
	return strings.Contains(whole, "password") || strings.Contains(whole, "passwd") ||
		slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(whole, ending) }) ||
		slices.Contains([]string{"pass", "pwd", "auth", "session", "sid", "sig", "otp", "jwt", "cookie", "cvv", "cvc"},
			words[len(words)-1])
}

// Each pattern has a name and then a value as its groups. They are compiled on first use, since every
// command pays for init.
var (
	formField = pattern(`(?:^|[?&#;])([^?&#;=\s]{1,100})=([^&#\s]+)`)
	jsonField = pattern(`"([^"\\\n]{1,100})"\s*:\s*"((?:[^"\\]|\\.)+)`)
	jsonDigit = pattern(`"([^"\\\n]{1,100})"\s*:\s*(\d[\d.]*)`)
	partField = pattern(`(?i)\bname="([^"\r\n]{1,100})"\r\n\r\n([^\r\n]+)`)
	htmlField = pattern(`\bname=["']([^"'\n]{1,100})["'][^<>]*?\s(?:value|content)=["']([^"'<>]+)`)
	cookie    = pattern(`(?:^|;\s*)([^=;]*)=([^;]+)`)
	userInfo  = pattern(`^([a-z]+://[^/?#:@]*:)[^/?#]*@`)
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// masker hides the values under sensitive names. It remembers them, so that they can also be
// hidden where the same exchange repeats them under another name.
type masker struct {
	found secret.Set
	count int
}

func (m *masker) remember(value string) {
	const shortest, longest, most = 6, 4096, 20
	if len(value) < shortest || len(value) > longest || m.count == most {
		return
	}
	m.count++
	m.found.Keep(value)
	if plain, err := url.QueryUnescape(value); err == nil {
		m.found.Keep(plain)
	}
}

func (m *masker) fields(text string, field *regexp.Regexp, standIn string) string {
	var masked strings.Builder
	copied := 0
	for _, match := range field.FindAllStringSubmatchIndex(text, -1) {
		name, value := text[match[2]:match[3]], text[match[4]:match[5]]
		if plain, err := url.QueryUnescape(name); err == nil {
			name = plain
		}
		if isSensitive(name) && value != secret.Hidden {
			m.remember(value)
			masked.WriteString(text[copied:match[4]] + standIn)
			copied = match[5]
		}
	}
	return masked.String() + text[copied:]
}

func (m *masker) url(address string) string {
	return m.fields(userInfo().ReplaceAllString(address, "${1}"+secret.Hidden+"@"), formField(), secret.Hidden)
}

// MaskURL hides an address's password, and the parameters whose names tell of credentials.
func MaskURL(address string) string { return new(masker).url(address) }

func (m *masker) header(header engine.Header) string {
	switch name, value := strings.ToLower(header.Name), header.Value; {
	case name == "cookie":
		m.fields(value, cookie(), "")
		return hideCookies(value)
	case name == "set-cookie":
		pair, _, _ := strings.Cut(value, ";")
		m.fields(pair, cookie(), "")
		return hideCookies(pair) + value[len(pair):]
	case name == "referer", name == "location", name == ":path":
		return m.url(value)
	case strings.HasPrefix(name, "access-control-") || !isSensitive(name):
		return value
	default:
		scheme, token, _ := strings.Cut(value, " ")
		if !strings.HasSuffix(name, "authorization") || token == "" {
			m.remember(value)
			return secret.Hidden
		}
		m.remember(token)
		return scheme + " " + secret.Hidden
	}
}

// hideCookies keeps only the names, since any cookie may be the one that signs a person in.
func hideCookies(line string) string {
	pairs := strings.Split(line, ";")
	for i, pair := range pairs {
		if value := strings.IndexByte(pair, '=') + 1; value < len(pair) {
			pairs[i] = pair[:value] + secret.Hidden
		}
	}
	return strings.Join(pairs, ";")
}

func (m *masker) body(text, contentType string) string {
	switch start := strings.TrimSpace(text); {
	case strings.Contains(contentType, "multipart"):
		return m.fields(text, partField(), secret.Hidden)
	case strings.Contains(contentType, "json") || strings.HasPrefix(start, "{") || strings.HasPrefix(start, "["):
		return m.fields(m.fields(text, jsonField(), secret.Hidden), jsonDigit(), `"`+secret.Hidden+`"`)
	case strings.Contains(contentType, "html"):
		return m.fields(text, htmlField(), secret.Hidden)
	case strings.Contains(contentType, "urlencoded") ||
		!strings.ContainsAny(start, " \n") && !strings.Contains(contentType, "script"):
		return m.fields(text, formField(), secret.Hidden)
	default:
		return text
	}
}

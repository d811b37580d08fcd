// Package secret keeps passwords and tokens out of text, however a page has encoded them.
package secret

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Hidden stands in the place of a secret.
const Hidden = "[hidden]"

// Set is the secrets of one session. The zero value is empty, and safe for concurrent use.
type Set struct {
	mu     sync.RWMutex
	values []string
}

// Keep adds a secret. The newest 500 are kept.
func (s *Set) Keep(value string) {
	const most = 500 * 4
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range append(inBase64(value), value) {
		if spelling != "" && !slices.Contains(s.values, spelling) {
			s.values = append(s.values[max(len(s.values)+1-most, 0):], spelling)
		}
	}
}

// KeepAll adds the secrets of another set.
func (s *Set) KeepAll(other *Set) {
	other.mu.RLock()
	values := slices.Clone(other.values)
	other.mu.RUnlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = append(s.values, values...)
}

// inBase64 returns the part of an encoding that depends on the value alone, at each of the
// three offsets that it may have in a longer text, as in a Basic Authorization header.
func inBase64(value string) (spellings []string) {
	const shortest = 8
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte(strings.Repeat("\x00", offset) + value))
		if from, to := (offset*8+5)/6, (offset+len(value))*8/6; to-from >= shortest {
			spellings = append(spellings, encoded[from:to])
		}
	}
	return spellings
}

// Empty tells that there is nothing to hide.
func (s *Set) Empty() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.values) == 0
}

// Hide replaces each secret: plain, in base64, escaped for a URL, JSON or HTML in any mixture,
// or cut short with an ellipsis.
func (s *Set) Hide(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var hidden strings.Builder
	copied := 0
	for at := 0; at < len(text) && len(s.values) > 0; {
		longest := 0
		for _, value := range s.values {
			if text[at] == value[0] || startsEscape(text[at]) {
				longest = max(longest, match(text[at:], value))
			}
		}
		if longest == 0 {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
			continue
		}
		hidden.WriteString(text[copied:at] + Hidden)
		at += longest
		copied = at
	}
	if copied == 0 {
		return text
	}
	return hidden.String() + text[copied:]
}

// HideJSON hides the secrets in the strings of valid JSON, which stays valid.
func (s *Set) HideJSON(encoded []byte) []byte {
	if s.Empty() {
		return encoded
	}
	var hidden bytes.Buffer
	encoder := json.NewEncoder(&hidden)
	encoder.SetEscapeHTML(false)
	for {
		before, rest, found := bytes.Cut(encoded, []byte(`"`))
		hidden.Write(before)
		if !found {
			return hidden.Bytes()
		}
		end := 0
		for ; end < len(rest)-1 && rest[end] != '"'; end++ {
			if rest[end] == '\\' {
				end++
			}
		}
		quoted := encoded[len(before):min(len(before)+end+2, len(encoded))]
		encoded = encoded[len(before)+len(quoted):]
		var text string
		_ = json.Unmarshal(quoted, &text) // It is a string of valid JSON.
		// A field's name is ours, and a password may well be "password".
		if clean := s.Hide(text); clean == text || bytes.HasPrefix(encoded, []byte(":")) && isPlainName(text) {
			hidden.Write(quoted)
		} else {
			_ = encoder.Encode(clean) // A string always encodes.
			hidden.Truncate(hidden.Len() - 1)
		}
	}
}

func isPlainName(text string) bool { return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz_") == "" }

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
	mu      sync.RWMutex
	entries []entry
	// spared are texts that stay as they are, whatever they hold.
	spared []string
}

// entry is one spelling of a secret.
type entry struct {
	value, spelling string
	place           Place
	// name is the variable that holds the value, if one does.
	name string
	// keepers counts the times that the secret was added and not yet dropped.
	keepers int
}

func (e *entry) mark() string {
	if e.name != "" {
		return "${" + e.name + "}"
	}
	return Hidden
}

// at returns how many bytes at an offset of a text spell the secret, or 0.
func (e *entry) at(text string, offset int) (length int) {
	rest, isNamed := text[offset:], e.name != ""
	if isNamed || rest[0] == e.spelling[0] || startsEscape(rest[0]) {
		length = match(rest, e.spelling, isNamed)
	}
	if isNamed {
		length = max(length, matchRegrouped(rest, e.spelling))
	}
	if length == 0 || !e.place.holds(text[:offset], rest[length:]) {
		return 0
	}
	return length
}

// Keep adds a secret, which is hidden wherever it stands. The newest 500 are kept.
func (s *Set) Keep(value string) { s.keep(value, Anywhere, 1) }

// KeepPassword is like Keep, but hides a password that could be an ordinary word or number only in the given place.
// Elsewhere it is more likely the page's own word, and hiding that would reveal the password.
func (s *Set) KeepPassword(value string, ordinary Place) { s.keep(value, placeFor(value, ordinary), 1) }

// DropPassword takes back one KeepPassword.
func (s *Set) DropPassword(value string, ordinary Place) {
	s.keep(value, placeFor(value, ordinary), -1)
}

func (s *Set) keep(value string, place Place, change int) {
	const most = 500 * 4
	spellings := []string{value}
	if place != AsValue {
		spellings = append(spellings, inBase64(value)...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range spellings {
		added := entry{value, spelling, place, "", change}
		if spelling != value {
			added.place = Anywhere
		}
		isSame := func(each entry) bool {
			return each.value == value && each.spelling == spelling && each.place == added.place
		}
		if at := slices.IndexFunc(s.entries, isSame); at >= 0 {
			s.entries[at].keepers += change
		} else if spelling != "" {
			s.entries = append(s.entries[max(len(s.entries)+1-most, 0):], added)
		}
	}
	s.entries = slices.DeleteFunc(s.entries, func(each entry) bool { return each.keepers <= 0 })
}

// KeepAll adds the secrets of another set.
func (s *Set) KeepAll(other *Set) {
	other.mu.RLock()
	entries, spared := slices.Clone(other.entries), slices.Clone(other.spared)
	other.mu.RUnlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, each := range spared {
		if !slices.Contains(s.spared, each) {
			s.spared = append(s.spared, each)
		}
	}
	for _, each := range entries {
		if !slices.Contains(s.entries, each) {
			s.entries = append(s.entries, each)
		}
	}
}

// Spare leaves some texts alone, such as the path of a file that the reader is to open.
func (s *Set) Spare(texts ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, text := range texts {
		if text != "" {
			s.spared = append(s.spared, text)
		}
	}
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

// Empty is true if there is nothing to hide.
func (s *Set) Empty() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.entries) == 0
}

// Hide replaces each secret: plain, in base64, escaped for a URL, JSON or HTML in any mixture,
// or cut short with an ellipsis.
func (s *Set) Hide(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var hidden strings.Builder
	copied := 0
	for at := 0; at < len(text) && len(s.entries) > 0; {
		longest, spared, mark := 0, 0, Hidden
		for i := range s.entries {
			if length := s.entries[i].at(text, at); length > longest {
				longest, mark = length, s.entries[i].mark()
			}
		}
		for _, each := range s.spared {
			if strings.HasPrefix(text[at:], each) {
				spared = max(spared, len(each))
			}
		}
		if longest <= spared {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += max(size, spared)
			continue
		}
		hidden.WriteString(text[copied:at] + mark)
		at += longest
		copied = at
	}
	if copied == 0 {
		return text
	}
	return hidden.String() + text[copied:]
}

// HideAll returns the lines with their secrets hidden.
func (s *Set) HideAll(lines []string) []string {
	hidden := make([]string, len(lines))
	for i, line := range lines {
		hidden[i] = s.Hide(line)
	}
	return hidden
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

package session

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/secret"
)

// auditLine is version 1 of the log's format.
type auditLine struct {
	Version int              `json:"version"`
	Time    string           `json:"time"`
	Session string           `json:"session"`
	Command string           `json:"command"`
	Args    map[string]any   `json:"args"`
	Effects []command.Effect `json:"effects,omitempty"`
	Origin  string           `json:"origin"`
	OK      bool             `json:"ok"`
	Error   fault.Code       `json:"error,omitempty"`
	// Held is the id under which the command waits, or was answered.
	Held     string `json:"held,omitempty"`
	Answer   Choice `json:"answer,omitempty"`
	Duration int64  `json:"duration_ms"`
}

// auditLog is shared by a session and its children. Without a path it does nothing.
type auditLog struct {
	path string
	mu   sync.Mutex
	// unwritten holds a line that failed. No command runs until it has been written.
	unwritten []byte
}

// append opens the file each time, so that it may be rotated, and writes once, so that sessions may share it.
func (l *auditLog) append(line []byte) error {
	if l.path == "" {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	const mostUnwritten = 1 << 20
	if len(l.unwritten) < mostUnwritten {
		l.unwritten = append(l.unwritten, line...)
	}
	_ = os.MkdirAll(filepath.Dir(l.path), 0o700) // Opening the file reports it.
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		var written int
		written, err = file.Write(l.unwritten)
		l.unwritten, err = l.unwritten[written:], cmp.Or(err, file.Close())
	}
	if err != nil {
		return fault.New(fault.Denied, "the audit log %s cannot be written: %s", l.path, files.Cause(err)).
			WithHint("no command runs until it can")
	}
	return nil
}

// entry is what the audit log needs to know of a command.
type entry struct {
	session string
	began   time.Time
	// startedOn is the origin of the page when the command began.
	startedOn string
	request   command.Request
	declared  *command.Command
	access    command.Access
	// answer is set if a person has answered the command, which was held.
	answer *Answer
}

func (l *auditLog) record(e entry, response command.Response, credentials *secret.Set) {
	if l.path == "" || e.answer != nil && e.answer.Choice == Show {
		return
	}
	line := auditLine{
		Version: 1, Time: e.began.UTC().Format("2006-01-02T15:04:05.000Z"), Session: e.session,
		Command: display.Shorten(e.request.Command, 100), Args: e.args(credentials), Effects: e.access.Effects,
		Origin: e.startedOn, OK: response.Error == nil, Duration: time.Since(e.began).Milliseconds(),
	}
	if response.Error != nil {
		line.Error, line.Held = response.Error.Code, response.Error.ID
	}
	if e.answer != nil {
		line.Held, line.Answer = display.Shorten(e.answer.ID, 40), e.answer.Choice
	}
	encoded, _ := command.Marshal(line) // It holds only plain values.
	// If the write fails, the next command reports it.
	_ = l.append([]byte(display.Printable(string(credentials.HideJSON(encoded))) + "\n"))
}

// args gives only the length of free text, since any of it may be a password.
func (e entry) args(credentials *secret.Set) map[string]any {
	audited := map[string]any{}
	var args map[string]any
	if e.declared == nil || json.Unmarshal(e.request.Args, &args) != nil {
		return audited
	}
	for _, param := range e.declared.Params() {
		var spell func(value any) any
		spell = func(value any) any {
			const longest, most = 2000, 100
			switch typed := value.(type) {
			case []any:
				list := make([]any, min(len(typed), most))
				for i := range list {
					list[i] = spell(typed[i])
				}
				return list
			case string:
				if param.IsURL() {
					return display.Shorten(withoutTokens(credentials.Hide(typed)), longest)
				} else if param.IsPublic() {
					return display.Shorten(credentials.Hide(typed), longest)
				}
				return fmt.Sprintf("[%d bytes]", len(typed))
			case bool, float64:
				return value
			default:
				return nil
			}
		}
		if value, given := args[param.Name]; given {
			audited[param.Name] = spell(value)
		}
	}
	return audited
}

var tokenPlaces = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^(data:).*|^([a-z]+://)[^/?#]*(@)|([?&#][^=&#]*=)[^&#]+`)
})

// withoutTokens hides an address's password and the values in its query and fragment.
func withoutTokens(address string) string {
	return tokenPlaces().ReplaceAllString(address, "$1$2$4…$3")
}

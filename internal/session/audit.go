package session

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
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
	Held     string       `json:"held,omitempty"`
	Answer   command.Step `json:"answer,omitempty"`
	Duration int64        `json:"duration_ms"`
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
		return fault.New(fault.Denied, "the audit log %s cannot be written: %s", l.path, files.Cause(err)).WithHint("no command runs until it can")
	}
	return nil
}

func (p *passage) record(began time.Time, origin string, answer *command.Answer, response command.Response) {
	if p.audit.path == "" || answer != nil && answer.Step == command.Show {
		return
	}
	line := auditLine{
		Version: 1, Time: began.UTC().Format("2006-01-02T15:04:05.000Z"), Session: p.config.Name, Command: display.Shorten(cmp.Or(p.request.Command, "confirm"), 100),
		Args: p.auditedArgs(), Effects: p.reach.Effects, Origin: origin, OK: response.Error == nil, Duration: time.Since(began).Milliseconds(),
	}
	if response.Error != nil {
		line.Error, line.Held = response.Error.Code, response.Error.ID
	}
	if answer != nil {
		line.Held, line.Answer = display.Shorten(answer.ID, 40), answer.Step
	}
	encoded, _ := command.Marshal(line) // It holds only plain values.
	encoded = p.pages.Page(page.Defaults).Credentials().HideJSON(encoded)
	_ = p.audit.append([]byte(display.Printable(string(encoded)) + "\n")) // The next command reports it.
}

// auditedArgs gives only the length of free text, since any of it may be a password.
func (p *passage) auditedArgs() map[string]any {
	audited := map[string]any{}
	var args map[string]any
	if p.declared == nil || json.Unmarshal(p.request.Args, &args) != nil {
		return audited
	}
	credentials := p.pages.Page(page.Defaults).Credentials()
	for _, param := range p.declared.Params() {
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
				if param.Element() == reflect.TypeFor[command.URL]() {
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

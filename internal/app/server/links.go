package server

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

type link struct {
	token, path string
	expires     time.Time
	// own is true if the screenshot was made for the link, and is deleted with it.
	own bool
}

// links are in the order of their expiry.
type links struct {
	mu   sync.Mutex
	list []link
}

const mostLinks = 5000

// sweep drops the links that have expired by a time, and the oldest of too many.
func (l *links) sweep(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.list) > 0 && (!l.list[0].expires.After(now) || len(l.list) > mostLinks) {
		if gone := l.list[0]; gone.own && os.Remove(gone.path) == nil {
			_ = os.Remove(filepath.Dir(gone.path)) // It fails unless it is empty.
		}
		l.list = l.list[1:]
	}
}

// Link gives a screenshot an address that needs no key, cannot be guessed, and expires.
func (s *Server) Link(path string) string { return s.link(path, false) }

func (s *Server) link(path string, own bool) string {
	next := link{
		token: strings.ToLower(rand.Text()) + filepath.Ext(path), path: path, expires: time.Now().Add(s.LinkLife), own: own,
	}
	s.links.mu.Lock()
	defer s.links.mu.Unlock()
	s.links.list = append(s.links.list, next)
	return s.PublicURL + "/pictures/" + next.token
}

// linked returns the file of a link, given the whole link or its token.
func (s *Server) linked(link string) string {
	s.links.mu.Lock()
	defer s.links.mu.Unlock()
	for _, each := range s.links.list {
		if each.token == strings.TrimPrefix(link, s.PublicURL+"/pictures/") && time.Now().Before(each.expires) {
			return each.path
		}
	}
	return ""
}

func (s *Server) screenshot(w http.ResponseWriter, r *http.Request) {
	path := s.linked(r.PathValue("token"))
	file, err := os.Open(path)
	if err != nil {
		Fail(w, http.StatusNotFound,
			fault.New(fault.NotFound, "this link has expired, or never was one").WithHint("ask for the picture again"))
		return
	}
	defer file.Close()
	http.ServeContent(w, r, path, time.Time{}, file)
}

// withLinks puts a link in the place of each screenshot that a session has written into its own folder.
func (s *Server) withLinks(response command.Response, folder string) command.Response {
	inJSON := func(text string) string {
		encoded, _ := command.Marshal(text) // A string always encodes.
		return strings.Trim(string(encoded), `"`)
	}
	made := map[string]string{}
	replace := func(text, prefix string) string {
		if !strings.Contains(text, prefix) {
			return text
		}
		pattern := regexp.MustCompile(`("path":")?` + regexp.QuoteMeta(prefix) + `([\w.-]+\.(?:png|jpg|webp))`)
		return pattern.ReplaceAllStringFunc(text, func(found string) string {
			parts := pattern.FindStringSubmatch(found)
			if made[parts[2]] == "" {
				made[parts[2]] = s.link(filepath.Join(folder, parts[2]), true)
			}
			return strings.Replace(parts[1], "path", "url", 1) + made[parts[2]]
		})
	}
	prefix := folder + string(filepath.Separator)
	if response.Text = replace(response.Text, prefix); response.Data != nil {
		response.Data = []byte(replace(string(response.Data), inJSON(prefix)))
	}
	response.Files = slices.Clone(response.Files)
	for i, file := range response.Files {
		response.Files[i].Path = replace(file.Path, prefix)
	}
	if response.Error != nil {
		failure := *response.Error
		failure.Message, failure.Hint = replace(failure.Message, prefix), replace(failure.Hint, prefix)
		response.Error = &failure
	}
	return response
}

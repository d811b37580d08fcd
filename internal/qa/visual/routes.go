package visual

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/reins/reins/internal/app/server"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
)

var pictureTypes = map[string]string{".png": "image/png", ".jpeg": "image/jpeg", ".webp": "image/webp"}

type listed struct {
	ID      int            `json:"id"`
	Started time.Time      `json:"started"`
	Suites  []string       `json:"suites"`
	Counts  map[string]int `json:"counts"`
}

// overview is all that the review page shows.
type overview struct {
	Reviewer  string   `json:"reviewer"`
	Builds    []listed `json:"builds"`
	Build     *Build   `json:"build"`
	Decisions []logged `json:"decisions"`
	// Superseded has, by check, the later build that has another picture of it.
	Superseded map[string]int `json:"superseded"`
}

func (overview) Text() string { return "" }

func (s Store) overview(id int, reviewer string) command.Response {
	const mostDecisions, mostBuilds = 200, 100
	shown, ids := overview{Reviewer: reviewer, Builds: []listed{}}, s.finished()
	for _, each := range ids[:min(len(ids), mostBuilds)] {
		build, err := s.Read(each)
		if err != nil {
			continue
		}
		shown.Builds = append(shown.Builds, listed{each, build.Started, build.Suites, build.counts()})
	}
	// A link to a build that is gone still leads to the page, which says so and shows no other in its place.
	if build, err := s.Read(id); err == nil {
		shown.Build, shown.Superseded = build, s.supersededBy(build)
	} else if !fault.Is(err, fault.NotFound) {
		return command.Failure(err)
	}
	var err error
	if shown.Decisions, err = s.latestDecisions(mostDecisions); err != nil {
		return command.Failure(err)
	}
	return command.Success(shown, true)
}

// Serve adds the review page's routes, all of which are for reviewers alone.
func (s Store) Serve(on *server.Server) {
	withRuling := func(answer func(r *http.Request, ruling Ruling, key keys.Key) command.Response) server.Handler {
		return func(w http.ResponseWriter, r *http.Request, key keys.Key) {
			var ruling Ruling
			if err := json.NewDecoder(r.Body).Decode(&ruling); err != nil {
				server.Reply(w, command.Failure(fault.New(fault.Usage, "the body is not what the review page sends: %s", err)))
				return
			}
			server.Reply(w, answer(r, ruling, key))
		}
	}
	on.HandleReviewer("POST /review/show", withRuling(func(_ *http.Request, asked Ruling, key keys.Key) command.Response {
		return s.overview(asked.Build, key.Name)
	}))
	on.HandleReviewer("POST /review/decide", withRuling(func(r *http.Request, ruling Ruling, key keys.Key) command.Response {
		build, err := s.Decide(r.Context(), ruling, key.Name, "review page")
		if err != nil {
			return command.Failure(err)
		}
		return s.overview(build.ID, key.Name)
	}))
	on.HandleReviewer("GET /review/pictures/{build}/{name}", s.servePicture)
}

func (s Store) servePicture(w http.ResponseWriter, r *http.Request, _ keys.Key) {
	id, _ := strconv.Atoi(r.PathValue("build")) // No build has the number 0.
	name := r.PathValue("name")
	file, err := os.OpenInRoot(s.file(id, ""), name)
	if err == nil {
		defer file.Close()
	}
	if err != nil || pictureTypes[filepath.Ext(name)] == "" {
		server.Fail(w, http.StatusNotFound, fault.New(fault.NotFound, "the build has no such picture").WithHint("only the latest builds are kept"))
		return
	}
	w.Header().Set("Content-Type", pictureTypes[filepath.Ext(name)])
	http.ServeContent(w, r, name, time.Time{}, file)
}

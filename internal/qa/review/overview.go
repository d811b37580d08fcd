package review

import (
	"os"
	"path/filepath"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

var screenshotTypes = map[string]string{".png": "image/png", ".jpeg": "image/jpeg", ".webp": "image/webp"}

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
	// Superseded has, by check, the later build that has another screenshot of it.
	Superseded map[string]int `json:"superseded"`
}

func (overview) Text() string { return "" }

// Overview is what the review page shows of a build, or for 0 of the latest.
func (s Store) Overview(id int, reviewer string) command.Response {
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

// OpenScreenshot opens one of a build's screenshots, and returns its media type.
func (s Store) OpenScreenshot(build int, name string) (*os.File, string, error) {
	if mediaType := screenshotTypes[filepath.Ext(name)]; mediaType != "" {
		if file, err := os.OpenInRoot(s.file(build, ""), name); err == nil {
			return file, mediaType, nil
		}
	}
	return nil, "", fault.New(fault.NotFound, "the build has no such picture").WithHint("only the latest builds are kept")
}

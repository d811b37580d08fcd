package server

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/qa/review"
)

// serveReview adds the review page's routes, all of which are for reviewers alone.
func (s *Server) serveReview(store review.Store) {
	withRuling := func(answer func(r *http.Request, ruling review.Ruling, key keys.Key) command.Response) Handler {
		return func(w http.ResponseWriter, r *http.Request, key keys.Key) {
			var ruling review.Ruling
			if err := json.NewDecoder(r.Body).Decode(&ruling); err != nil {
				Reply(w, command.Failure(fault.New(fault.Usage, "the body is not what the review page sends: %s", err)))
				return
			}
			Reply(w, answer(r, ruling, key))
		}
	}
	s.HandleReviewer(
		"POST /review/show",
		withRuling(func(_ *http.Request, asked review.Ruling, key keys.Key) command.Response {
			return store.Overview(asked.Build, key.Name)
		}),
	)
	s.HandleReviewer(
		"POST /review/decide",
		withRuling(func(r *http.Request, ruling review.Ruling, key keys.Key) command.Response {
			build, err := store.Decide(r.Context(), ruling, key.Name, "review page")
			if err != nil {
				return command.Failure(err)
			}
			return store.Overview(build.ID, key.Name)
		}),
	)
	s.HandleReviewer("GET /review/pictures/{build}/{name}", func(w http.ResponseWriter, r *http.Request, _ keys.Key) {
		id, _ := strconv.Atoi(r.PathValue("build")) // No build has the number 0.
		file, mediaType, err := store.OpenScreenshot(id, r.PathValue("name"))
		if err != nil {
			Fail(w, http.StatusNotFound, err)
			return
		}
		defer file.Close()
		w.Header().Set("Content-Type", mediaType)
		http.ServeContent(w, r, "", time.Time{}, file)
	})
}

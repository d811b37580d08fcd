package journal

import (
	"slices"

	"github.com/reins/reins/internal/sentence"
)

// Corrected is the entries without the attempts that later ones replaced: a value that the very next step
// overwrote, a submit that was stopped and not checked, and a password that the page refused. Both
// passwords would be one variable, and so both be right.
func (r Record) Corrected() (kept []Entry) {
	dropped := make([]bool, len(r.Entries))
	for i, entry := range r.Entries {
		rest := r.Entries[i+1:]
		if len(rest) > 0 && entry.isUndoneBy(rest[0]) {
			dropped[i] = true
		} else if again := entry.retriedIn(rest); again >= 0 {
			dropped[i] = true
			for j, between := range rest[:again] {
				dropped[i+1+j] = dropped[i+1+j] || between.sends() && between.Command != "fill"
			}
		}
		if !dropped[i] {
			kept = append(kept, entry)
		}
	}
	return kept
}

func (e Entry) isUndoneBy(next Entry) bool {
	if e.Command == "fill" {
		return e.refilledBy(next) && !e.sends()
	}
	return e.Stopped && e.sends() && !sentence.IsCheck(next.Command)
}

func (e Entry) refilledBy(next Entry) bool {
	return e.Command == "fill" && next.Command == "fill" && e.In == next.In && e.Text("target") == next.Text("target")
}

func (e Entry) sends() bool {
	return e.Command == "click" || e.Command == "press" || e.Args["submit"] == true
}

// retriedIn finds where a password was given again on the same page, after nothing but filling in its form and sending it once.
func (e Entry) retriedIn(rest []Entry) int {
	sent := e.sends()
	for i, next := range rest {
		switch {
		case e.PasswordOn == "":
			return -1
		case e.refilledBy(next) && next.PasswordOn == e.PasswordOn:
			return i
		case next.sends() && sent, !next.sends() && !slices.Contains([]string{"fill", "check", "uncheck", "select"}, next.Command):
			return -1
		}
		sent = sent || next.sends()
	}
	return -1
}

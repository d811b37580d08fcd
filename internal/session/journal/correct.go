package journal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reins/reins/internal/command/sentence"
)

// Corrected is the entries without the attempts that later ones replaced: a value that the very next step
// overwrote, a submit that was stopped and not checked, and a password that the page refused.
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
	numberPasswords(kept)
	return kept
}

// numberPasswords gives a second password for a field of the same name a variable of its own, as ${PASSWORD_2}.
func numberPasswords(entries []Entry) {
	known := map[string][]int{}
	for i := range entries {
		for _, argument := range []string{"value", "text"} {
			variable, id := entries[i].Text(argument), entries[i].PasswordID
			if id == 0 || variable == "" {
				continue
			} else if !slices.Contains(known[variable], id) {
				known[variable] = append(known[variable], id)
			}
			if nth := slices.Index(known[variable], id) + 1; nth > 1 {
				entries[i].Args = maps.Clone(entries[i].Args)
				entries[i].Args[argument] = fmt.Sprintf("%s_%d}", strings.TrimSuffix(variable, "}"), nth)
			}
		}
	}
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

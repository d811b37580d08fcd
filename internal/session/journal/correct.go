package journal

import (
	"fmt"
	"slices"
	"strings"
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
				dropped[i+1+j] = dropped[i+1+j] || between.recording().Presses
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
		variable, id := entries[i].Text(entries[i].Typed()), entries[i].PasswordID
		if id == 0 {
			continue
		} else if !slices.Contains(known[variable], id) {
			known[variable] = append(known[variable], id)
		}
		if nth := slices.Index(known[variable], id) + 1; nth > 1 {
			numbered := fmt.Sprintf("%s_%d}", strings.TrimSuffix(variable, "}"), nth)
			entries[i].Invocation = entries[i].With(entries[i].Typed(), numbered)
		}
	}
}

// replacesText reports whether the step gives a field a whole new text.
func (e Entry) replacesText() bool { return e.recording().Sets && e.Typed() != "" }

func (e Entry) isUndoneBy(next Entry) bool {
	if e.replacesText() {
		return e.refilledBy(next) && !e.sends()
	}
	return e.Stopped && e.sends() && !next.IsCheck()
}

func (e Entry) refilledBy(next Entry) bool {
	return e.replacesText() && next.replacesText() && e.Text("in") == next.Text("in") &&
		e.Text("target") == next.Text("target")
}

func (e Entry) sends() bool {
	return e.recording().Presses || e.Switch("submit")
}

// retriedIn finds where a password was given again on the same page, after nothing but filling in its form and sending
// it once.
func (e Entry) retriedIn(rest []Entry) int {
	sent := e.sends()
	for i, next := range rest {
		switch {
		case e.PasswordOn == "":
			return -1
		case e.refilledBy(next) && next.PasswordOn == e.PasswordOn:
			return i
		case next.sends() && sent, !next.sends() && !next.recording().Sets:
			return -1
		}
		sent = sent || next.sends()
	}
	return -1
}

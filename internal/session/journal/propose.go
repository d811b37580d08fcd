package journal

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/snapshot"
)

// propose makes checks of what the last action showed: where it led, and the most telling of the texts that it brought.
func propose(ctx context.Context, current *page.Page, shown page.Acted) (checks []Entry) {
	address, err := current.URL(ctx)
	if err != nil {
		return nil
	}
	if shown.Snapshot == "" && len(shown.Changes) == 0 {
		now, _ := current.Snapshot(ctx, page.SnapshotOptions{})
		shown.Snapshot = now.Text()
	}
	if path := PathOf(address); path != "" {
		check := command.Invoke("expect url_matches", "pattern", path, "path", "true")
		// A record's number is another on the next run.
		if glob := regexp.MustCompile(`/(\d+|[0-9a-f-]{16,})(/|$)`).ReplaceAllString(path, "/*$2"); glob != path {
			check = check.With("pattern", "**"+glob).With("path")
		}
		checks = append(checks, Entry{Invocation: escaped(check)})
	}
	const mostTried = 10
	texts := tellingTexts(slices.Concat(shown.Changes, strings.Split(shown.Snapshot, "\n")))
	for _, text := range texts[:min(len(texts), mostTried)] {
		if current.Shows(ctx, text) {
			return append(checks, Entry{Invocation: escaped(command.Invoke("expect text_contains", "target", text))})
		}
	}
	return checks
}

// tellingTexts puts messages before headings and those before other text, and last what has digits, which tend to
// change.
func tellingTexts(lines []string) []string {
	const shortest, longest = 3, 120
	outcome := regexp.MustCompile(`(?i)\b(has been|have been|success\w*|saved|created|deleted|updated|thank you)\b`)
	var ranked [6][]string
	inMessage := false
	for _, line := range lines {
		role, text := snapshot.ReadLine(line)
		isMessage := role == "alert" || role == "status" || role == "" && inMessage
		inMessage = isMessage && text == ""
		rank := 2
		if isMessage || role == "" && outcome.MatchString(text) {
			rank = 0
		} else if role == "heading" || role == "dialog" {
			rank = 1
		}
		if strings.ContainsAny(text, "0123456789") {
			rank += 3
		}
		if role != "page" && len(text) >= shortest && len(text) <= longest {
			ranked[rank] = append(ranked[rank], text)
		}
	}
	return slices.Concat(ranked[:]...)
}

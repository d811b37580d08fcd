package runner

import (
	"regexp"
	"strings"

	"github.com/reins/reins/internal/guard/secret"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/suite"
)

// notePassword recognises a password by its field's name, since the step may never run. For steps that do run, the
// session recognises password fields itself.
func (p *Plan) notePassword(step suite.Step) {
	declared := step.Declared()
	if declared == nil || declared.Record == nil || declared.Record.Kind != "field" {
		return
	}
	isPassword := regexp.MustCompile(`(?i)pass(wor[dt]|code|phrase)`).MatchString(step.Invocation.Text("target"))
	if value := step.Invocation.Text(declared.Record.Types); isPassword && !strings.Contains(value, "${") {
		p.passwords.KeepPassword(value, secret.AsWord)
	}
}

// hidePasswords leaves a finding's names and paths alone, since programs go by those.
func (p *Plan) hidePasswords(finding *report.Finding) {
	texts := []*string{&finding.Detail, &finding.Snapshot, &finding.Expected, &finding.Note}
	for i := range finding.Steps {
		step := &finding.Steps[i]
		texts = append(texts, &step.Text, &step.Output, &step.Context, &step.Snapshot)
		step.Requests, step.Console = p.passwords.HideAll(step.Requests), p.passwords.HideAll(step.Console)
	}
	for i := range finding.Attempts {
		p.hidePasswords(&finding.Attempts[i])
	}
	for _, lines := range [][]string{finding.ConsoleErrors, finding.FailedRequests, finding.EarlierFailures,
		finding.Evidence} {
		for i := range lines {
			texts = append(texts, &lines[i])
		}
	}
	for _, text := range texts {
		*text = hideAfterFileName(finding.File, *text,
			func(text string) string { return p.passwords.Hide(p.secrets.Hide(text)) })
	}
}

// hideAfterFileName hides passwords in a message except in its leading file name, which an editor or
// a CI system follows.
func hideAfterFileName(file, message string, hide func(string) string) string {
	if rest, found := strings.CutPrefix(message, file+":"); found {
		return file + ":" + hide(rest)
	}
	return hide(message)
}

// isHiddenFrom reports whether hidden equals text apart from the passwords that were hidden in it.
func isHiddenFrom(hidden, text string) bool {
	if !strings.Contains(hidden, secret.Hidden) {
		return hidden == text
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(hidden), regexp.QuoteMeta(secret.Hidden), ".+")
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(text)
}

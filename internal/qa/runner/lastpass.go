package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect/naming"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/suite"
)

var lastPassFormat = files.Format{What: "a record of a passing run", Version: 1}

// lastPass is what the last run in which a case passed saw of its steps' targets.
type lastPass struct {
	Version int            `json:"version"`
	Steps   []lastPassStep `json:"steps"`
}

type lastPassStep struct {
	Step string `json:"step"`
	// Repeat counts the steps of the same text before it.
	Repeat int `json:"repeat,omitempty"`
	// Saw is by the command's argument. The names of the other controls are only digests.
	Saw map[string]naming.Fingerprint `json:"saw"`
}

// lastPassPath returns the file of a case's last pass. An empty caseName means the setup.
func lastPassPath(source *suite.Suite, caseName string) string {
	// The digest tells apart the names that differ only in what a file's name cannot hold.
	name := fmt.Sprintf("%.60s-%.4x.json", baseline.Slug(cmp.Or(caseName, "setup")), sha256.Sum256([]byte(caseName)))
	return filepath.Join(source.Path+suite.LastPassSuffix, name)
}

// lastPassOf reads a case's record. Until the case passes again, that may be one that the released version stored
// in the cache folder.
func lastPassOf(source *suite.Suite, caseName string) lastPass {
	if record := readLastPass(lastPassPath(source, caseName)); record.Version != 0 {
		return record
	}
	absolute, _ := filepath.Abs(source.Path) // The current folder is known to exist.
	name := fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(absolute+"\x00"+caseName)))
	return readLastPass(filepath.Join(config.CacheFolder(), "green", name))
}

// readLastPass gives nothing for a record that cannot be used, since the next pass replaces it.
func readLastPass(path string) (record lastPass) {
	if _, err := lastPassFormat.Read(path, &record); err != nil {
		return lastPass{}
	}
	return record
}

func repeatOf(steps []suite.Step, at int) (repeat int) {
	for _, before := range steps[:at] {
		if before.Value == steps[at].Value {
			repeat++
		}
	}
	return repeat
}

func (g lastPass) of(steps []suite.Step, at int) map[string]naming.Fingerprint {
	for _, each := range g.Steps {
		if isHiddenFrom(each.Step, steps[at].Value) && each.Repeat == repeatOf(steps, at) {
			return each.Saw
		}
	}
	return nil
}

// DigestOfName is how a stored fingerprint lists the other controls, whose names may be private.
func DigestOfName(name string) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(strings.ToLower(name))))
}

// redact makes a text the same in every run, and free of secrets.
func (a *attempt) redact(text string) string {
	if a.unique != "" {
		text = strings.ReplaceAll(text, a.unique, "${"+suite.UniqueName+"}")
	}
	return a.session.Credentials().Hide(a.secrets.Hide(text))
}

// targetsOf lists the elements that a request names, by their arguments.
func targetsOf(request command.Request) map[locator.Target]string {
	invocation, targets := request.Invocation(), map[locator.Target]string{}
	for _, name := range invocation.Targets() {
		targets[locator.Target(invocation.Text(name))] = name
	}
	return targets
}

// observerFor returns nil for a step that checks or waits, so that healing can never change one.
func (a *attempt) observerFor(step suite.Step, request command.Request) *naming.Observer {
	kind := cmp.Or(command.Find(request.Command).Record, command.AsGiven).Kind
	if kind == "" || a.isTeardown || step.Hook >= suite.AfterCase || step.Place != a.steps[a.at].Place {
		return nil
	}
	observer := &naming.Observer{Kind: kind, Seen: map[locator.Target]naming.Fingerprint{}}
	if probe := a.config.Probe; probe != nil {
		observer.OnLoss = func(ctx context.Context, p *page.Page, target locator.Target) {
			if argument := targetsOf(request)[target]; argument != "" {
				probe.OnLoss(ctx, p, a.loss(step, argument, kind))
			}
		}
	}
	return observer
}

func (a *attempt) noteFingerprints(step suite.Step, request command.Request, observer *naming.Observer) {
	seen := lastPassStep{Step: step.Value, Repeat: repeatOf(a.steps, a.at), Saw: map[string]naming.Fingerprint{}}
	for target, argument := range targetsOf(request) {
		if fingerprint, ok := observer.Seen[target]; ok {
			fingerprint.Rewrite(a.redact)
			for i, name := range fingerprint.Others {
				fingerprint.Others[i] = DigestOfName(name)
			}
			seen.Saw[argument] = fingerprint
		}
	}
	a.seen = append(a.seen, seen)
}

func (a *attempt) lastPassName() string {
	if a.isSetup {
		return ""
	}
	return a.Name
}

func (a *attempt) saveLastPass() {
	if a.finding.Status == report.Pass && len(a.seen) > 0 && a.config.Probe == nil && a.config.Confined == nil {
		hidden := a.session.Credentials()
		for i := range a.seen {
			a.seen[i].Step = hidden.Hide(a.seen[i].Step)
		}
		path := lastPassPath(a.Suite, a.lastPassName())
		// The file is committed, so it changes only when a step or its target does.
		if !slices.EqualFunc(readLastPass(path).Steps, a.seen, lastPassStep.isLike) {
			// A checkout that cannot be written to fails no run.
			_ = files.Write(path, lastPassFormat.Encode(&lastPass{Steps: a.seen}), files.Ordinary)
		}
	}
}

func (s lastPassStep) isLike(other lastPassStep) bool {
	return s.Step == other.Step && maps.EqualFunc(s.Saw, other.Saw, func(a, b naming.Fingerprint) bool {
		return a.Role == b.Role && a.Name == b.Name
	})
}

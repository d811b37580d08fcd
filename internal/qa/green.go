package qa

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

const (
	greenVersion = 1
	largestGreen = 32 << 20
	greenLife    = 90 * 24 * time.Hour
)

// green is what the last run in which a case passed saw of its steps' targets.
type green struct {
	Version int         `json:"version"`
	Steps   []greenStep `json:"steps"`
}

type greenStep struct {
	Step string `json:"step"`
	// Repeat counts the steps of the same text before it.
	Repeat int `json:"repeat,omitempty"`
	// Saw is by the command's argument. The names of the other controls are only digests.
	Saw map[string]page.Sight `json:"saw"`
}

// greenPath takes no name for the setup.
func (c *Config) greenPath(suite *Suite, caseName string) string {
	absolute, _ := filepath.Abs(suite.Path) // The current folder is known to exist.
	return filepath.Join(c.GreenFolder, fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(absolute+"\x00"+caseName))))
}

// readGreen gives nothing for a record that cannot be used, since the next pass replaces it.
func readGreen(path string) (record green) {
	if text, err := files.ReadFile(path, largestGreen); err != nil || json.Unmarshal([]byte(text), &record) != nil || record.Version != greenVersion {
		return green{}
	}
	return record
}

func repeatOf(steps []Step, at int) (repeat int) {
	for _, before := range steps[:at] {
		if before.Value == steps[at].Value {
			repeat++
		}
	}
	return repeat
}

func (g green) of(steps []Step, at int) map[string]page.Sight {
	for _, each := range g.Steps {
		if isHiddenFrom(each.Step, steps[at].Value) && each.Repeat == repeatOf(steps, at) {
			return each.Saw
		}
	}
	return nil
}

func digestOfName(name string) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(strings.ToLower(name))))
}

// veiled makes a sight the same in every run, and free of secrets.
func (a *attempt) veiled(sight page.Sight) page.Sight {
	sight.Rewrite(func(text string) string {
		if a.unique != "" {
			text = strings.ReplaceAll(text, a.unique, "${"+uniqueName+"}")
		}
		return a.session.Credentials().Hide(a.secrets.hide(text))
	})
	return sight
}

// targetsOf lists the elements that a request names, by their arguments.
func targetsOf(request command.Request) map[locator.Target]string {
	invocation, targets := request.Invocation(), map[locator.Target]string{}
	for _, name := range invocation.Targets() {
		targets[locator.Target(invocation.Text(name))] = name
	}
	return targets
}

// witnessFor gives none for a step that checks or waits, so that healing can never touch one.
func (a *attempt) witnessFor(step Step, request command.Request) *page.Witness {
	sort := cmp.Or(command.Find(request.Command).Record, command.AsGiven).Kind
	if sort == "" || a.config.GreenFolder == "" || step.Place != a.steps[a.at].Place {
		return nil
	}
	witness := &page.Witness{Sort: sort, Seen: map[locator.Target]page.Sight{}}
	if a.config.trial != nil {
		a.config.trial.prepare(a, witness, request)
	}
	return witness
}

func (a *attempt) noteSights(step Step, request command.Request, witness *page.Witness) {
	if witness == nil {
		return
	} else if a.config.trial != nil {
		a.config.trial.noteLoss(a, step, request, witness)
	}
	seen := greenStep{Step: step.Value, Repeat: repeatOf(a.steps, a.at), Saw: map[string]page.Sight{}}
	for target, argument := range targetsOf(request) {
		if sight, ok := witness.Seen[target]; ok {
			sight = a.veiled(sight)
			for i, name := range sight.Others {
				sight.Others[i] = digestOfName(name)
			}
			seen.Saw[argument] = sight
		}
	}
	a.seen = append(a.seen, seen)
}

func (a *attempt) greenName() string {
	if a.isSetup {
		return ""
	}
	return a.Name
}

func (a *attempt) saveGreen() {
	if a.finding.Status == Pass && len(a.seen) > 0 && a.config.trial == nil {
		hidden := a.session.Credentials()
		for i := range a.seen {
			a.seen[i].Step = hidden.Hide(a.seen[i].Step)
		}
		encoded, _ := json.Marshal(green{greenVersion, a.seen})                             // It holds only plain values.
		_ = files.Write(a.config.greenPath(a.Suite, a.greenName()), encoded, files.Private) // A run does not fail for want of a cache.
	}
}

func sweepGreen(folder string) {
	entries, _ := os.ReadDir(folder) // There may be none yet.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > greenLife {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

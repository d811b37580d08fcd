package verify

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// The files of coverage in a report's folder.
const (
	RecordFile = "coverage.json"
	LCOVFile   = "lcov.info"
)

const largestRecord = 128 << 20

var recordFormat = files.Format{
	What: "a record of coverage", Repair: "delete it, and run the suites with --coverage", Version: 1,
}

// Record is what each case ran. Its paths start from the checkout's root.
type Record struct {
	Version int `json:"version"`
	Tree
	// Stale lists the files of which the browser had another version than the tree.
	Stale []string `json:"stale,omitempty"`
	// Files has the lines that can be counted, for each file that was loaded.
	Files map[string]Lines `json:"files"`
	Cases []*CaseRecord    `json:"cases"`
}

// CaseRecord is one case, or with no name the setup and the teardown of its suite.
type CaseRecord struct {
	Suite string `json:"suite"`
	Name  string `json:"name"`
	// Failed is true if an attempt ended early, so that the case may reach more than this.
	Failed bool `json:"failed,omitempty"`
	// Ran has every file that it loaded. Touched has the lines of which only a part ran.
	Ran     map[string]Lines `json:"ran"`
	Touched map[string]Lines `json:"touched,omitempty"`
}

// Lines is a set of line numbers, written as 1-4,7.
type Lines string

func linesFrom(numbers []int) Lines {
	var parts []string
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	for to := 0; to < len(numbers); to++ {
		from := to
		for to+1 < len(numbers) && numbers[to+1] == numbers[to]+1 {
			to++
		}
		if parts = append(parts, strconv.Itoa(numbers[from])); to > from {
			parts[len(parts)-1] += fmt.Sprint("-", numbers[to])
		}
	}
	return Lines(strings.Join(parts, ","))
}

func (l Lines) numbers() (numbers []int) {
	const mostLines = 1 << 20
	for part := range strings.SplitSeq(string(l), ",") {
		first, last, _ := strings.Cut(part, "-")
		from, _ := strconv.Atoi(first)
		to, _ := strconv.Atoi(cmp.Or(last, first))
		for line := from; line > 0 && line <= to && len(numbers) < mostLines; line++ {
			numbers = append(numbers, line)
		}
	}
	return numbers
}

func join(into, from map[string]Lines) {
	for file, lines := range from {
		if known, has := into[file]; has && known != lines {
			lines = linesFrom(append(known.numbers(), lines.numbers()...))
		}
		into[file] = lines
	}
}

// Recorder gathers the evidence of a run's cases, from several goroutines.
type Recorder struct {
	change *Change

	mu       sync.Mutex
	record   Record
	versions map[string]version
	// All, if it is set, gathers the evidence of all cases.
	All *coverage.Evidence
}

// NewRecorder notes the state of the checkout, before any case runs.
func (c *Change) NewRecorder(ctx context.Context) (*Recorder, error) {
	tree, err := c.workingTree(ctx)
	return &Recorder{change: c, record: Record{Tree: tree, Files: map[string]Lines{}}, versions: map[string]version{}}, err
}

// fromRoot spells a suite's path as a record has it.
func (p *Project) fromRoot(file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(p.folder, file)
	}
	inner, err := filepath.Rel(p.root, file)
	if err != nil {
		return file
	}
	return filepath.ToSlash(inner)
}

// Add takes the evidence of one browser context of a case.
func (r *Recorder) Add(suite, name string, passed bool, evidence *coverage.Evidence) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.All != nil {
		r.All.Add(evidence)
	}
	added := Record{Stale: evidence.Outdated, Files: map[string]Lines{}, Cases: []*CaseRecord{{
		Suite: r.change.fromRoot(suite), Name: name, Failed: !passed, Ran: map[string]Lines{}, Touched: map[string]Lines{},
	}}}
	for file, has := range r.change.resolve(evidence) {
		var counted, ran, touched []int
		if has.stale {
			added.Stale = append(added.Stale, file)
		}
		if has.current != nil && !isSheet(file) {
			if _, known := r.versions[file]; !known {
				r.versions[file] = versionOf(file, has.current.Text)
			}
			now, isStyle := r.versions[file], holds(styles(file, has.current.Text))
			for line := 1; line <= len(now.lines); line++ {
				points := now.pointsOn(has.current, line)
				if len(points) == 0 || now.isFiller(line) || isStyle(line) {
					continue
				}
				if counted = append(counted, line); outcomeOf(points, 0, wholeLine) >= partlyRun {
					ran = append(ran, line)
				} else if slices.ContainsFunc(points, func(each coverage.Point) bool { return each.State == coverage.Ran }) {
					touched = append(touched, line)
				}
			}
		}
		if added.Files[file], added.Cases[0].Ran[file] = linesFrom(counted), linesFrom(ran); len(touched) > 0 {
			added.Cases[0].Touched[file] = linesFrom(touched)
		}
	}
	r.record.add(&added)
}

func (r *Record) find(suite, name string) *CaseRecord {
	at := slices.IndexFunc(r.Cases, func(each *CaseRecord) bool { return each.Suite == suite && each.Name == name })
	if at < 0 {
		return nil
	}
	return r.Cases[at]
}

func (r *Record) add(other *Record) {
	r.Stale = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Stale, other.Stale))))
	join(r.Files, other.Files)
	for _, each := range other.Cases {
		known := r.find(each.Suite, each.Name)
		if known == nil {
			known = &CaseRecord{Suite: each.Suite, Name: each.Name, Ran: map[string]Lines{}, Touched: map[string]Lines{}}
			r.Cases = append(r.Cases, known)
		}
		known.Failed = known.Failed || each.Failed
		join(known.Ran, each.Ran)
		join(known.Touched, each.Touched)
	}
}

func (t Tree) equals(other Tree) bool {
	return t.Commit == other.Commit && maps.Equal(t.Edited, other.Edited)
}

// Write writes the record and the LCOV file. The record keeps the other cases of an earlier run of the same tree.
func (r *Recorder) Write(folder string) error {
	if err := r.record.writeLCOV(folder); err != nil {
		return err
	}
	if old, _ := readRecord(folder); old != nil && old.equals(r.record.Tree) && len(old.Stale) == 0 {
		old.Cases = slices.DeleteFunc(old.Cases, func(each *CaseRecord) bool {
			return r.record.find(each.Suite,
				each.Name) != nil
		})
		r.record.add(old)
	}
	return r.record.write(folder)
}

func (r *Record) write(folder string) error {
	slices.SortFunc(r.Cases, func(a, b *CaseRecord) int {
		return cmp.Or(cmp.Compare(a.Suite, b.Suite),
			cmp.Compare(a.Name, b.Name))
	})
	encoded := recordFormat.Encode(r)
	if len(encoded) > largestRecord {
		return fault.New(fault.TooLarge, "the record of coverage would be larger than %d MiB", largestRecord>>20).
			WithHint("run the suites apart, each with an --out of its own")
	}
	return files.Write(filepath.Join(folder, RecordFile), encoded, files.Ordinary)
}

// writeLCOV gives each line the number of cases that ran it.
func (r *Record) writeLCOV(folder string) error {
	return files.WriteWith(filepath.Join(folder, LCOVFile), files.Ordinary, func(out io.Writer) error {
		for _, file := range slices.Sorted(maps.Keys(r.Files)) {
			counts, counted := map[int]int{}, r.Files[file].numbers()
			if len(counted) == 0 || strings.ContainsAny(file, "\r\n") {
				continue
			}
			for _, each := range r.Cases {
				for _, line := range each.Ran[file].numbers() {
					counts[line]++
				}
			}
			fmt.Fprintf(out, "TN:\nSF:%s\n", file)
			for _, line := range counted {
				fmt.Fprintf(out, "DA:%d,%d\n", line, counts[line])
			}
			if _, err := fmt.Fprintf(out, "LF:%d\nLH:%d\nend_of_record\n", len(counted), len(counts)); err != nil {
				return err
			}
		}
		return nil
	})
}

// readRecord gives nil if the folder has none.
func readRecord(folder string) (*Record, error) {
	path, record := filepath.Join(folder, RecordFile), &Record{}
	if !files.IsFile(path) {
		return nil, nil
	}
	text, err := files.ReadFile(path, largestRecord)
	if err == nil {
		err = recordFormat.Decode(path, []byte(text), record)
	}
	if err == nil && (record.Files == nil || slices.Contains(record.Cases, nil)) {
		err = recordFormat.Damaged(path, "it lacks its files or a case")
	}
	if err != nil {
		return nil, err
	}
	return record, nil
}

// Clear removes the LCOV file of an earlier run, which would be taken for this one's. The record stays for --changed.
// It refuses a folder in which a record would replace another program's file.
func Clear(folder string, willWrite bool) error {
	record, err := readRecord(folder)
	if record != nil {
		_ = os.Remove(filepath.Join(folder, LCOVFile)) // Most runs have left none.
	} else if path := filepath.Join(folder, LCOVFile); err == nil && files.IsFile(path) {
		err = fault.New(fault.Invalid, "%s is not from reins, and would be replaced", path).
			WithHint("choose another folder with --out")
	}
	if !willWrite {
		return nil
	}
	return err
}

// Merge joins the records in the folders of a run's shards, if they have any.
func Merge(folders []string, out string) error {
	var merged *Record
	var lacking string
	for _, folder := range folders {
		part, err := readRecord(folder)
		switch {
		case err != nil:
			return err
		// A record without its LCOV file is left from an earlier run.
		case part == nil || !files.IsFile(filepath.Join(folder, LCOVFile)):
			lacking = folder
		case merged == nil:
			merged = part
		case !merged.equals(part.Tree):
			return fault.New(fault.Invalid, "the coverage in %s is of other code than that of the other shards", folder).
				WithHint("run every shard on the same commit, with the same files")
		default:
			merged.add(part)
		}
	}
	if merged != nil && lacking != "" {
		return fault.New(fault.Invalid, "%s has no coverage, and other shards have", lacking).
			WithHint("run it with --coverage, and collect its %s and %s", RecordFile, LCOVFile)
	} else if err := Clear(out, merged != nil); merged == nil || err != nil {
		return err
	}
	return cmp.Or(merged.write(out), merged.writeLCOV(out))
}

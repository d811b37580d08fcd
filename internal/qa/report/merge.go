package report

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// Merge joins the reports of all shards of one run, and copies their screenshots to a folder.
// A path is a report.json, its folder, or a folder of such folders. Run, if given, is the only run that they may be of.
func Merge(paths []string, out, run string) (*Report, error) {
	sources, err := Files(paths, out)
	isOut := func(source string) bool {
		from, fromErr := os.Stat(filepath.Dir(source))
		to, toErr := os.Stat(out)
		return fromErr == nil && toErr == nil && os.SameFile(from, to)
	}
	if !slices.ContainsFunc(sources, isOut) {
		err = cmp.Or(Clear(out), err)
	}
	if err != nil {
		return nil, err
	}
	var parts []*Report
	given := map[int]string{}
	for _, source := range sources {
		part, err := Read(source)
		switch {
		case err != nil:
			return nil, err
		case part.Shard == nil || !part.Shard.isValid():
			return nil, fault.New(fault.Invalid, "%s is not the report of a shard", source).
				WithHint("run each part with --shard")
		case len(parts) > 0 && (part.Shard.Total != parts[0].Shard.Total || part.Shard.Plan != parts[0].Shard.Plan):
			return nil, fault.New(fault.Invalid, "%s and %s are of different runs", sources[0], source).
				WithHint("give every shard the same suites, filters and total")
		case len(parts) > 0 && part.Shard.Run != parts[0].Shard.Run, part.Shard.Run != cmp.Or(run, part.Shard.Run):
			return nil, fault.New(fault.Invalid, "%s is of the run %.80q, and not of %.80q", source, part.Shard.Run,
				cmp.Or(run, append(parts, part)[0].Shard.Run)).
				WithHint("one of them is left from an earlier run; run that shard again")
		case given[part.Shard.Index] != "":
			return nil, fault.New(fault.Invalid, "%s and %s are both shard %s", given[part.Shard.Index], source,
				part.Shard.Shard).
				WithHint("keep the later one")
		}
		parts, given[part.Shard.Index] = append(parts, part), source
	}
	var missing []string
	for index := 1; index <= parts[0].Shard.Total; index++ {
		if given[index] == "" {
			missing = append(missing, Shard{index, parts[0].Shard.Total}.String())
		}
	}
	if len(missing) > 0 {
		return nil, fault.New(fault.Invalid, "the report of shard %s is missing", strings.Join(missing, ", ")).
			WithHint("run it again, or check that its --out folder was collected")
	}
	merged := &Report{Started: parts[0].Started, Findings: []Finding{}}
	for i, part := range parts {
		if err := part.copyScreenshots(filepath.Dir(sources[i]), out); err != nil {
			return nil, err
		}
		merged.add(part)
	}
	slices.SortStableFunc(merged.Findings, func(a, b Finding) int { return a.Order - b.Order })
	merged.Tally()
	return merged, nil
}

// add takes the time of the slowest shard, since they ran side by side.
func (r *Report) add(part *Report) {
	r.Findings = append(r.Findings, part.Findings...)
	r.DurationMS, r.Interrupted = max(r.DurationMS, part.DurationMS), r.Interrupted || part.Interrupted
	if r.URL == "" {
		r.URL = part.URL
	}
	if part.Started.Before(r.Started) {
		r.Started = part.Started
	}
}

func (r *Report) copyScreenshots(from, to string) error {
	for i := range r.Findings {
		for _, screenshot := range r.Findings[i].pictures() {
			// A job may have collected only its report.json.
			if info, err := os.Lstat(filepath.Join(from, *screenshot)); err != nil || !info.Mode().IsRegular() {
				*screenshot = ""
			} else if err := copyFile(filepath.Join(from, *screenshot), filepath.Join(to, *screenshot)); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", from, files.Cause(err))
	}
	defer source.Close()
	return files.WriteFrom(to, source, files.Ordinary)
}

// Files finds the report.json files that some paths name, as Merge takes them.
func Files(paths []string, out string) (found []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			found = append(found, path)
			continue
		}
		var inside []string
		entries, _ := os.ReadDir(path) // One that cannot be read holds no report.
		for _, entry := range entries {
			if folder := filepath.Join(path, entry.Name()); folder != filepath.Clean(out) &&
				files.IsFile(filepath.Join(folder, reportFile)) {
				inside = append(inside, filepath.Join(folder, reportFile))
			}
		}
		if len(inside) == 0 {
			inside = []string{filepath.Join(path, reportFile)}
		}
		found = append(found, inside...)
	}
	if len(found) > mostShards {
		return nil, fault.New(fault.TooLarge, "at most %d reports can be merged", mostShards).
			WithHint("run the suite in fewer shards")
	}
	return found, nil
}

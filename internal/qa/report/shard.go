package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

const mostShards = 1000

// Shard is one machine's part of a run. Its zero value is the whole run.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Total int `json:"total"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Total) }

// Holds reports whether a case belongs to the shard. Cases are dealt out in turn, which spreads neighbours, since
// they tend to be equally slow.
func (s Shard) Holds(order int) bool { return s.Total == 0 || (order-1)%s.Total == s.Index-1 }

// ParseShard reads 2/8, auto, or auto/8.
func ParseShard(text string, lookupEnv func(string) (string, bool)) (Shard, error) {
	if text == "" {
		return Shard{}, nil
	}
	index, total, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(text, " ", "")), "/")
	first, source := 1, "--shard "+text
	if index == "auto" {
		var known string
		if index, known, first, source = shardOfCI(lookupEnv); source == "" {
			return Shard{}, fault.New(fault.Usage,
				"--shard auto found no variable of GitLab, CircleCI, Buildkite or a Kubernetes Indexed Job").
				WithHint("give it as --shard 2/8")
		}
		total = cmp.Or(total, known)
		source = fmt.Sprintf("%s, which are %q and %q,", source, index, total)
	}
	number, indexErr := strconv.Atoi(index)
	count, totalErr := strconv.Atoi(total)
	shard := Shard{number + 1 - first, count}
	if indexErr != nil || totalErr != nil || !shard.isValid() {
		return Shard{}, fault.New(fault.Usage, "%s is not a shard", source).
			WithHint("write 2/8 for the second of eight, or auto/8; there may be up to %d", mostShards)
	}
	return shard, nil
}

func (s Shard) isValid() bool { return s.Index >= 1 && s.Index <= s.Total && s.Total <= mostShards }

func shardOfCI(lookupEnv func(string) (string, bool)) (index, total string, first int, source string) {
	for _, system := range []struct {
		index, total string
		first        int
	}{
		{"CI_NODE_INDEX", "CI_NODE_TOTAL", 1},
		{"CIRCLE_NODE_INDEX", "CIRCLE_NODE_TOTAL", 0},
		{"BUILDKITE_PARALLEL_JOB", "BUILDKITE_PARALLEL_JOB_COUNT", 0},
		// Kubernetes sets only the index.
		{"JOB_COMPLETION_INDEX", "JOB_COMPLETIONS", 0},
	} {
		if index, _ = lookupEnv(system.index); index != "" {
			total, _ = lookupEnv(system.total)
			return index, total, system.first, system.index + " and " + system.total
		}
	}
	// A GitLab job that is not parallel has a total and no index.
	if total, _ = lookupEnv("CI_NODE_TOTAL"); total == "1" {
		return "1", total, 1, "CI_NODE_TOTAL"
	}
	return "", "", 0, ""
}

// RunOfCI is the same for all shards of one run, and for a shard that is run again.
func RunOfCI(lookupEnv func(string) (string, bool)) string {
	for _, name := range []string{"REINS_RUN_ID", "GITHUB_RUN_ID", "CI_PIPELINE_ID", "CIRCLE_WORKFLOW_WORKSPACE_ID",
		"BUILDKITE_BUILD_ID"} {
		if id, _ := lookupEnv(name); id != "" {
			return id
		}
	}
	return ""
}

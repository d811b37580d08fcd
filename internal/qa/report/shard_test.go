package report

import (
	"strings"
	"testing"
)

func TestShards(t *testing.T) {
	for given, want := range map[string]string{
		"2/8": "2/8", "0/8": "", "9/8": "", "2": "", "auto": "",
		"auto CI_NODE_INDEX=2 CI_NODE_TOTAL=8": "2/8", "auto CI_NODE_TOTAL=1": "1/1", "auto CIRCLE_NODE_INDEX=0 CIRCLE_NODE_TOTAL=2": "1/2",
		"auto BUILDKITE_PARALLEL_JOB=2 BUILDKITE_PARALLEL_JOB_COUNT=3": "3/3",
		"auto JOB_COMPLETION_INDEX=0":                                  "", "auto/4 JOB_COMPLETION_INDEX=3": "4/4",
	} {
		words := strings.Fields(given)
		shard, err := ParseShard(words[0], func(name string) (string, bool) {
			for _, word := range words {
				if value, ok := strings.CutPrefix(word, name+"="); ok {
					return value, true
				}
			}
			return "", false
		})
		if (err == nil) != (want != "") || err == nil && shard.String() != want {
			t.Errorf("%s gave %s (%v)", given, shard, err)
		}
	}
}

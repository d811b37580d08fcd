package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"
)

// row is one comparison. A goal of 0 is none.
type row struct {
	work, unit   string
	ours, theirs float64
	goal         float64
}

type report struct {
	rows  []row
	notes []string
}

func (r *report) add(work, unit string, ours, theirs, goal float64) {
	r.rows = append(r.rows, row{work, unit, ours, theirs, goal})
}

func (r *report) note(format string, values ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, values...))
}

func (r *report) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "work\treins\tother\tratio\tgoal")
	for _, each := range r.rows {
		ratio, verdict := each.ours/each.theirs, ""
		if each.goal > 0 {
			word := "MISSED"
			if ratio <= each.goal {
				word = "met"
			}
			verdict = fmt.Sprintf("%.3f %s", each.goal, word)
		}
		fmt.Fprintf(table, "%s\t%.1f %s\t%.1f %[3]s\t%.3[5]f\t%s\n", each.work, each.ours, each.unit, each.theirs, ratio,
			verdict)
	}
	for _, note := range r.notes {
		fmt.Fprint(table, "\n", note, "\n")
	}
	return table.Flush()
}

// turnAbout times each piece of work in turn, after one round to warm up, and returns their medians in milliseconds.
func (b *bench) turnAbout(works ...func()) []float64 {
	times := make([][]float64, len(works))
	for round := range b.rounds + 1 {
		for i, work := range works {
			start := time.Now()
			if work(); round > 0 {
				times[i] = append(times[i], float64(time.Since(start).Microseconds())/1000)
			}
		}
	}
	medians := make([]float64, len(works))
	for i, each := range times {
		slices.Sort(each)
		medians[i] = each[len(each)/2]
	}
	return medians
}

// compare times one piece of work in both tools.
func (b *bench) compare(work string, goal float64, ours, theirs func()) {
	medians := b.turnAbout(ours, theirs)
	b.report.add(work, "ms", medians[0], medians[1], goal)
}

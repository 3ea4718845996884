package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store"
)

// usualFigures are drawn for a sweep that names none which this version knows.
var usualFigures = []string{"fps", "response_p95_ms", "late_frames_per_minute", "stalls_per_minute", "resimulation_ratio", "right_input_pct"}

func sweepSection(ctx context.Context, source *store.Source) (section, error) {
	sweep := source.Sweep
	shown := figures(sweep.Figures...)
	if len(shown) == 0 {
		shown = figures(usualFigures...)
	}
	needed := slices.Concat(sweep.Figures, usualFigures, []string{"input_lag_ms", "cpu_pct"})
	cells := cellFold{figures: figures(needed...)}
	var ends endings
	var warnings warningFold
	sessions, dropped := false, 0
	err := source.Each(ctx, func(run *store.Run) error {
		cells.add(run)
		ends.add(run)
		warnings.add(run.Warnings)
		if sessions = sessions || run.IsSession(); slices.ContainsFunc(playersAmong(run.Peers), wasDropped) {
			dropped++
		}
		return nil
	})
	if err != nil {
		return section{}, err
	}
	if ends.runs == 0 {
		return section{}, fmt.Errorf("%s has no runs to draw: it is an empty slice of its sweep", source.Name)
	}
	g := grid{cells: cells.finish()}
	for _, axis := range sweep.Axes {
		g.axes = append(g.axes, axis.Name)
	}
	var games []string
	for _, game := range sweep.Games {
		games = append(games, game.Title)
	}
	s := section{Kind: "Sweep", Title: cmp.Or(sweep.Title, source.Name), Lead: sweep.Description, Verdict: ends.verdict(), Facts: []fact{
		{Label: "authors", Value: strings.Join(source.About.Authors, ", ")}, {Label: "licence", Value: source.About.Licence},
		{Label: "games", Value: strings.Join(games, ", ")}, {Label: "settings", Value: fmt.Sprint(cells.count)}, {Label: "runs", Value: fmt.Sprint(ends.runs)},
	}}
	worst := "peer that did worse"
	if sessions {
		worst = "player that did worst"
	}
	s.Verdict.Lines = append(s.Verdict.Lines, "Means are of the completed runs, and take from each run the "+worst+".")
	if dropped > 0 {
		s.Verdict.Lines = append(s.Verdict.Lines, fmt.Sprintf("In %s the host dropped a player, and the others played on.", counted(dropped, "run")))
	}
	s.Verdict.Lines = append(s.Verdict.Lines, warnings.lines()...)
	if cells.count > maxCells {
		s.Verdict.Lines = append(s.Verdict.Lines, fmt.Sprintf("Only the first %d settings are drawn.", maxCells))
	}
	all := g.table(shown)
	all.More = cells.count - len(all.Rows)
	s.Blocks = append(g.comparisons(shown), g.tunings(), block{Title: "Every setting", Note: "Means with their 95% intervals. One seed gives none, and = marks a mean on which every seed agreed. For a deepest or a longest, it is the mean of each run's own.", Panels: []panel{{Table: all}}})
	return s, nil
}

// warningFold counts the runs that have each of the first few warnings.
type warningFold struct {
	texts []string
	runs  []int
	// others counts the runs that have any other.
	others int
}

func (w *warningFold) add(warnings []string) {
	const maxWarnings = 12
	other := false
	for n, text := range warnings {
		switch i := slices.Index(w.texts, text); {
		case slices.Contains(warnings[:n], text):
		case i >= 0:
			w.runs[i]++
		case len(w.texts) < maxWarnings:
			w.texts, w.runs = append(w.texts, text), append(w.runs, 1)
		default:
			other = true
		}
	}
	if other {
		w.others++
	}
}

func (w *warningFold) lines() (lines []string) {
	for i, text := range w.texts {
		lines = append(lines, fmt.Sprintf("Warning, in %s: %s", counted(w.runs[i], "run"), text))
	}
	if w.others > 0 {
		lines = append(lines, fmt.Sprintf("There are other warnings in %s: runs.jsonl has them all.", counted(w.others, "run")))
	}
	return lines
}

func (g grid) table(shown []figure.Figure) *table {
	shown = slices.DeleteFunc(slices.Clone(shown), func(f figure.Figure) bool { return g.means(f).empty() })
	t := &table{Words: len(g.axes)}
	for _, axis := range g.axes {
		t.Head = append(t.Head, spoken(axis))
	}
	t.Head = append(t.Head, "runs", "timed out", "desyncs")
	for _, f := range shown {
		t.Head = append(t.Head, f.Heading())
	}
	for _, c := range g.cells {
		var row []string
		for _, axis := range g.axes {
			row = append(row, orDash(c.Axes[axis]))
		}
		row = append(row, fmt.Sprint(c.Runs), fmt.Sprint(c.Timeouts), fmt.Sprint(c.Desyncs))
		for _, f := range shown {
			row = append(row, c.worse(f.Name).Format(max(f.Decimals, 1)))
		}
		t.add(row)
	}
	return t
}

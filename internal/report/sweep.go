package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/export/runset"
	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/sweep/stats"
	"github.com/snesbench/snesbench/internal/sweep/sweepdir"
)

const (
	profileAxis = "profile"
	delayAxis   = "input_delay"
	limitAxis   = "prediction_limit"

	// maxCells bounds the settings that are held for drawing.
	maxCells = 20_000
)

type cell = *sweepdir.Cell

// worse is the mean of each run's worse peer.
func worse(c cell, f string) stats.Estimate { return c.Figures[f].Worse }

// grid is a sweep's means.
type grid struct {
	axes  []sweepdir.Axis
	cells []cell
}

func sweepSection(ctx context.Context, source *runset.Source) (section, error) {
	sweep := source.Sweep
	shown := figures(sweep.Figures...)
	if len(shown) == 0 {
		shown = figures("fps", "stalls_per_minute", "resimulation_ratio", "right_input_pct")
	}
	needed := slices.Concat(sweep.Figures, []string{"fps", "stalls_per_minute", "resimulation_ratio", "right_input_pct", "input_lag_ms", "cpu_pct"})
	g := grid{axes: sweep.Axes}
	err := sweep.EachCell(figures(needed...), func(c cell) error {
		if len(g.cells) < maxCells {
			g.cells = append(g.cells, c)
		}
		return ctx.Err()
	})
	if err != nil {
		return section{}, err
	}
	var ends endings
	if err := source.Each(ctx, func(run *runset.Run) error { ends.add(run); return nil }); err != nil {
		return section{}, err
	}
	var games []string
	for _, game := range sweep.Games {
		games = append(games, game.Title)
	}
	s := section{Kind: "Sweep", Title: cmp.Or(sweep.Title, source.Name), Lead: sweep.Description, Verdict: ends.verdict(), Facts: []fact{
		{Label: "authors", Value: strings.Join(sweep.Authors, ", ")}, {Label: "licence", Value: sweep.Licence},
		{Label: "games", Value: strings.Join(games, ", ")}, {Label: "settings", Value: fmt.Sprint(sweep.Cells)}, {Label: "runs", Value: fmt.Sprint(sweep.Runs)},
	}}
	s.Verdict.Lines = append(s.Verdict.Lines, "Means are of the completed runs, and take from each run the peer that did worse.")
	if sweep.Cells > maxCells {
		s.Verdict.Lines = append(s.Verdict.Lines, fmt.Sprintf("Only the first %d settings are drawn.", maxCells))
	}
	all := g.table(shown)
	all.More = sweep.Cells - len(all.Rows)
	s.Blocks = []block{g.sideBySide(shown), g.tunings(), {Title: "Every setting", Note: "Means with their 95% intervals.", Panels: []panel{{Table: all}}}}
	return s, nil
}

func (g grid) table(shown []figure.Figure) *table {
	t := &table{Words: len(g.axes)}
	for _, axis := range g.axes {
		t.Head = append(t.Head, spoken(axis.Name))
	}
	t.Head = append(t.Head, "runs", "timed out", "desyncs")
	for _, f := range shown {
		t.Head = append(t.Head, f.Heading())
	}
	for _, c := range g.cells {
		var row []string
		for _, axis := range g.axes {
			row = append(row, orDash(c.Axes[axis.Name]))
		}
		row = append(row, fmt.Sprint(c.Runs), fmt.Sprint(c.Timeouts), fmt.Sprint(c.Desyncs))
		for _, f := range shown {
			row = append(row, worse(c, f.Name).Format(max(f.Decimals, 1)))
		}
		t.add(row)
	}
	return t
}

func spoken(axis string) string { return strings.ReplaceAll(axis, "_", " ") }

func (g grid) has(axis string) bool {
	return slices.ContainsFunc(g.axes, func(a sweepdir.Axis) bool { return a.Name == axis })
}

// group is the cells that are alike but for some axes.
type group struct {
	label string
	cells []cell
}

// groups never pools two settings into one mean: whatever else differs makes another group.
func (g grid) groups(varying ...string) (groups []group) {
	places := map[string]int{}
	for _, c := range g.cells {
		var words []string
		for _, axis := range g.axes {
			if value := c.Axes[axis.Name]; value != "" && len(axis.Values) > 1 && !slices.Contains(varying, axis.Name) {
				words = append(words, spoken(axis.Name)+" "+value)
			}
		}
		label := strings.Join(words, " · ")
		if _, ok := places[label]; !ok {
			places[label], groups = len(groups), append(groups, group{label: label})
		}
		groups[places[label]].cells = append(groups[places[label]].cells, c)
	}
	return groups
}

// rowAxis is the profile if that varies, and else the axis with the most values, tunings last.
func (g grid) rowAxis() sweepdir.Axis {
	rank := func(axis sweepdir.Axis) int {
		switch {
		case len(axis.Values) < 2:
			return 0
		case axis.Name == profileAxis:
			return 3
		case axis.Name == delayAxis, axis.Name == limitAxis:
			return 1
		}
		return 2
	}
	if len(g.axes) == 0 {
		return sweepdir.Axis{Name: "setting"}
	}
	return slices.MaxFunc(g.axes, func(a, b sweepdir.Axis) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(len(a.Values), len(b.Values)))
	})
}

func (g grid) sideBySide(shown []figure.Figure) block {
	const maxRows, maxPanels, seriesPerPanel = 40, 12, 4
	axis := g.rowAxis()
	b := block{Title: "Side by side, by " + spoken(axis.Name), Note: "A dot is a mean over the seeds, and its whisker the 95% interval, which is often narrower than the dot."}
	var rows []string
	for _, c := range g.cells {
		if value := orDash(c.Axes[axis.Name]); len(rows) <= maxRows && !slices.Contains(rows, value) {
			rows = append(rows, value)
		}
	}
	groups := g.groups(axis.Name)
	if len(rows) > maxRows || len(groups) > maxPanels*seriesPerPanel {
		rows, groups = rows[:min(len(rows), maxRows)], groups[:min(len(groups), maxPanels*seriesPerPanel)]
		b.Note += fmt.Sprintf(" The sweep is too large to draw whole: these are its first %d rows and %d series.", len(rows), len(groups))
	}
	for series := range slices.Chunk(groups, seriesPerPanel) {
		p := intervalPanel(shown, axis.Name, rows, series)
		if len(groups) > seriesPerPanel {
			p.Title, p.Open = series[0].label, len(b.Panels) == 0
			if len(series) > 1 {
				p.Hint = fmt.Sprintf("and the next %d", len(series)-1)
			}
		}
		b.Panels = append(b.Panels, p)
	}
	return b
}

func intervalPanel(shown []figure.Figure, axis string, rows []string, series []group) (p panel) {
	cells := make([]map[string]cell, len(series))
	var labels []string
	for i, one := range series {
		cells[i], labels = map[string]cell{}, append(labels, cmp.Or(one.label, "all runs"))
		for _, c := range one.cells {
			cells[i][orDash(c.Axes[axis])] = c
		}
	}
	p.Legend = legendOf(labels...)
	for _, f := range shown {
		p.Charts = append(p.Charts, intervalChart(f, rows, len(series), func(row, s int) mark {
			c, played := cells[s][rows[row]]
			if !played {
				return mark{}
			}
			return mark{worse(c, f.Name), c.Timeouts+c.Desyncs == c.Runs}
		}))
	}
	// Those with nothing to draw go last, where they leave no holes.
	slices.SortStableFunc(p.Charts, func(a, b chart) int { return cmp.Compare(min(len(a.Empty), 1), min(len(b.Empty), 1)) })
	return p
}

package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

const (
	profileAxis = "profile"
	delayAxis   = "input_delay"
	limitAxis   = "prediction_limit"
)

// grid is a sweep's means.
type grid struct {
	axes  []sweepdir.Axis
	cells []cell
}

func sweepSection(ctx context.Context, source *store.Source) (section, error) {
	sweep := source.Sweep
	shown := figures(sweep.Figures...)
	if len(shown) == 0 {
		shown = figures("fps", "stalls_per_minute", "resimulation_ratio", "right_input_pct")
	}
	needed := slices.Concat(sweep.Figures, []string{"fps", "stalls_per_minute", "resimulation_ratio", "right_input_pct", "input_lag_ms", "cpu_pct"})
	cells := cellFold{figures: figures(needed...)}
	var ends endings
	if err := source.Each(ctx, func(run *store.Run) error { cells.add(run); ends.add(run); return nil }); err != nil {
		return section{}, err
	}
	if ends.runs == 0 {
		return section{}, fmt.Errorf("%s has no runs to draw: it is an empty slice of its sweep", source.Name)
	}
	g := grid{axes: sweep.Axes, cells: cells.finish()}
	var games []string
	for _, game := range sweep.Games {
		games = append(games, game.Title)
	}
	s := section{Kind: "Sweep", Title: cmp.Or(sweep.Title, source.Name), Lead: sweep.Description, Verdict: ends.verdict(), Facts: []fact{
		{Label: "authors", Value: strings.Join(source.About.Authors, ", ")}, {Label: "licence", Value: source.About.Licence},
		{Label: "games", Value: strings.Join(games, ", ")}, {Label: "settings", Value: fmt.Sprint(cells.count)}, {Label: "runs", Value: fmt.Sprint(ends.runs)},
	}}
	s.Verdict.Lines = append(s.Verdict.Lines, "Means are of the completed runs, and take from each run the peer that did worse.")
	if cells.count > maxCells {
		s.Verdict.Lines = append(s.Verdict.Lines, fmt.Sprintf("Only the first %d settings are drawn.", maxCells))
	}
	all := g.table(shown)
	all.More = cells.count - len(all.Rows)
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

// meanFPS counts a setting that never completed as zero.
func (g group) meanFPS() (mean float64) {
	for _, c := range g.cells {
		mean += worse(c, "fps").Mean / float64(len(g.cells))
	}
	return mean
}

// groups never pools two settings into one mean: whatever else differs makes
// another group. A label leaves out what all the cells share.
func (g grid) groups(varying ...string) (groups []group) {
	axes := slices.DeleteFunc(slices.Clone(g.axes), func(axis sweepdir.Axis) bool {
		differs := func(c cell) bool { return c.Axes[axis.Name] != g.cells[0].Axes[axis.Name] }
		return slices.Contains(varying, axis.Name) || !slices.ContainsFunc(g.cells, differs)
	})
	places := map[string]int{}
	for _, c := range g.cells {
		var words []string
		for _, axis := range axes {
			if value := c.Axes[axis.Name]; value != "" {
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
	const maxRows, maxPanels = 40, 12
	axis := g.rowAxis()
	b := block{Title: "Side by side, by " + spoken(axis.Name), Note: "A dot is a mean over the seeds, and its whisker the 95% interval, which is often narrower than the dot."}
	var rows []string
	for _, c := range g.cells {
		if value := orDash(c.Axes[axis.Name]); len(rows) <= maxRows && !slices.Contains(rows, value) {
			rows = append(rows, value)
		}
	}
	cases := g.cases(axis.Name)
	if len(rows) > maxRows || len(cases) > maxPanels {
		b.Note += fmt.Sprintf(" The sweep is too large to draw whole: there is room for its first %d panels of %d rows.", maxPanels, maxRows)
	}
	rows, cases = rows[:min(len(rows), maxRows)], cases[:min(len(cases), maxPanels)]
	smoothest := slices.MaxFunc(cases, func(a, b group) int { return cmp.Compare(a.meanFPS(), b.meanFPS()) })
	for _, one := range cases {
		p := intervalPanel(shown, axis.Name, rows, grid{g.axes, one.cells}.groups(axis.Name))
		if len(cases) > 1 {
			p.Title, p.Open = cmp.Or(one.label, "the rest"), one.label == smoothest.label
		}
		b.Panels = append(b.Panels, p)
	}
	return b
}

// cases splits the cells into the fewest panels whose series each have an ink:
// those differ in every axis, in the tuning, or in one axis.
func (g grid) cases(rowAxis string) []group {
	var all []string
	choices := [][]string{nil, {delayAxis, limitAxis}}
	for _, axis := range g.axes {
		all = append(all, axis.Name)
		if axis.Name != rowAxis && len(axis.Values) > 1 {
			choices = append(choices, []string{axis.Name})
		}
	}
	choices[0] = all
	best := g.groups(rowAxis)
	for _, series := range choices {
		cases := g.groups(append(series, rowAxis)...)
		crowded := func(one group) bool { return len(grid{g.axes, one.cells}.groups(rowAxis)) > len(inks) }
		if len(cases) < len(best) && !slices.ContainsFunc(cases, crowded) {
			best = cases
		}
	}
	return best
}

func intervalPanel(shown []figure.Figure, axis string, rows []string, series []group) (p panel) {
	cells := make([]map[string]cell, len(series))
	var labels []string
	for i, one := range series {
		cells[i], labels = map[string]cell{}, append(labels, cmp.Or(one.label, "the rest"))
		for _, c := range one.cells {
			cells[i][orDash(c.Axes[axis])] = c
		}
	}
	if len(series) > 1 {
		p.Legend = legendOf(labels...)
	}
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

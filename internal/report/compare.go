package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
)

const (
	maxRows        = 40
	maxCurvePoints = 200
	maxPanels      = 12
	marksNote      = "A dot is a mean over the seeds, and its whisker the 95% interval. There is no whisker for one seed, or where the seeds changed nothing."
)

// curveAlong fails for an axis of names, and for one that changes together with another amount, which a curve would hide.
func (g grid) curveAlong(axis string) (numericAxis, bool) {
	along, ok := numeric(axis, g.values(axis))
	isSetting := func(other string) bool { return other != linkAxis && other != tuningAxis }
	return along, ok && !slices.Contains(linkAxes, axis) && !slices.ContainsFunc(g.companions(axis), isSetting)
}

// leading picks a link's name if it can, and else the axis with the most values, tunings last.
func (g grid) leading(axes []string) string {
	rank := func(axis string) int {
		switch {
		case slices.Contains(linkAxes, axis):
			return 2
		case axis == delayAxis, axis == limitAxis:
			return 0
		}
		return 1
	}
	return slices.MaxFunc(axes, func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(len(g.values(a)), len(g.values(b))))
	})
}

// comparisons sets the links side by side, and draws curves along the leading numeric axis.
// Other names get rows only where there is no curve for them to be the series of.
func (g grid) comparisons(shown []figure.Figure) (blocks []block) {
	var names, amounts []string
	for _, axis := range g.varying() {
		if _, ok := g.curveAlong(axis); ok {
			amounts = append(amounts, axis)
		} else {
			names = append(names, axis)
		}
	}
	if len(names) > 0 {
		if axis := g.leading(names); slices.Contains(linkAxes, axis) || len(amounts) == 0 || len(g.companions(axis)) > 0 {
			blocks = append(blocks, g.sideBySide(axis, shown))
			// The rows already show a step between two values.
			amounts = slices.DeleteFunc(amounts, func(axis string) bool { return len(g.values(axis)) == 2 })
		}
	}
	if len(amounts) > 0 {
		blocks = append(blocks, g.curves(g.leading(amounts), shown))
	}
	return blocks
}

func (g grid) sideBySide(axis string, shown []figure.Figure) block {
	b := block{Title: "Side by side, by " + spoken(axis), Note: marksNote}
	values := g.values(axis)
	if len(values) > maxRows {
		b.Note += fmt.Sprintf(" These are the first %d of %d rows.", maxRows, len(values))
		values = values[:maxRows]
	}
	rows, companions := slices.Clone(values), g.companions(axis)
	for i, value := range values {
		if rows[i] = orDash(value); value != "" && slices.Contains(linkAxes, axis) {
			continue
		}
		// Only a link's name stands for its other settings.
		c := g.cells[slices.IndexFunc(g.cells, func(c cell) bool { return c.Axes[axis] == value })]
		rows[i] = orDash(strings.Trim(value+" · "+describe(c, companions), " ·"))
	}
	g.fill(&b, axis, values, rows, shown, comparison.rows)
	return b
}

func (g grid) curves(axis string, shown []figure.Figure) block {
	b := block{Title: "Curves, along " + spoken(axis), Note: marksNote}
	along, _ := g.curveAlong(axis)
	if len(along.values) > maxCurvePoints {
		b.Note += fmt.Sprintf(" These are the first %d of %d values.", maxCurvePoints, len(along.values))
		along.values, along.numbers = along.values[:maxCurvePoints], along.numbers[:maxCurvePoints]
	}
	b.Note += " Where curves coincide, only the last shows."
	places := make([]string, len(along.values))
	for i, value := range along.values {
		places[i] = spoken(axis) + " " + value
	}
	g.fill(&b, axis, along.values, places, shown, func(c comparison, values span) *chart { return c.curves(values, along) })
	return b
}

// fill gives a block its panels, with a chart of each figure in each. All charts of one figure share one scale.
func (g grid) fill(b *block, axis string, values, places []string, shown []figure.Figure, draw func(comparison, span) *chart) {
	along := append(g.companions(axis), axis)
	cases := g.cases(along)
	if len(cases) > maxPanels {
		b.Note += fmt.Sprintf(" These are the first %d of %d cases.", maxPanels, len(cases))
		cases = cases[:maxPanels]
	}
	if slices.ContainsFunc(g.cells, func(c cell) bool { return c.failures() > 0 }) {
		b.Note += " A ring is a mean that leaves out runs that did not complete, and a cross at the worse edge marks a setting where none did."
	}
	if len(cases) > 1 {
		b.Note += " Every panel has the same scales."
	}
	open := mostTelling(cases)
	series := make([][]group, len(cases))
	for i, one := range cases {
		var p panel
		if len(cases) > 1 {
			p.Title, p.Open = cmp.Or(one.label, "the rest"), one.label == open.label
		}
		if series[i] = one.groups(along...); len(series[i]) > 1 {
			p.Legend = legendOf(labelsOf(series[i])...)
		}
		b.Panels = append(b.Panels, p)
	}
	var zeros []string
	for _, f := range shown {
		comparisons := make([]comparison, len(cases))
		for i := range cases {
			comparisons[i] = compare(f, axis, values, places, series[i])
		}
		scale := extent(comparisons...)
		if scale.high == 0 {
			zeros = append(zeros, f.Label)
			continue
		}
		for i, c := range comparisons {
			if !extent(c).empty() {
				b.Panels[i].Charts = append(b.Panels[i].Charts, draw(c, scale))
			}
		}
	}
	if len(zeros) > 0 {
		b.Note += " Zero in every completed run, and so not drawn: " + strings.Join(zeros, "; ") + "."
	}
}

func labelsOf(series []group) []string {
	if len(series) == 1 {
		return []string{""}
	}
	labels := make([]string, len(series))
	for i, one := range series {
		labels[i] = cmp.Or(one.label, "the rest")
	}
	return labels
}

func compare(f figure.Figure, axis string, values, places []string, series []group) comparison {
	c := comparison{figure: f, places: places, series: labelsOf(series)}
	for _, one := range series {
		marks := make([]mark, len(values))
		for _, setting := range one.cells {
			if i := slices.Index(values, setting.Axes[axis]); i >= 0 {
				marks[i] = mark{setting.worse(f.Name), setting.Runs, setting.failures()}
			}
		}
		c.marks = append(c.marks, marks)
	}
	return c
}

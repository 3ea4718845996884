package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
)

const (
	delayAxis = "input_delay"
	limitAxis = "prediction_limit"
	// These hold the names that a recipe gives to its tables of settings.
	linkAxis   = "link"
	tuningAxis = "tuning"
)

// linkAxes name a link, even where a name looks like a number.
var linkAxes = []string{linkAxis, "profile", "netem", "trace"}

// grid is a sweep's means, or some of them.
type grid struct {
	axes  []string
	cells []cell
}

func spoken(axis string) string { return strings.ReplaceAll(axis, "_", " ") }

// values lists those that the cells have on an axis, in the recipe's order. A cell without the axis has "".
func (g grid) values(axis string) (values []string) {
	seen := map[string]bool{}
	for _, c := range g.cells {
		if value := c.Axes[axis]; !seen[value] {
			seen[value], values = true, append(values, value)
		}
	}
	return values
}

// varying lists the axes on which the cells differ.
func (g grid) varying() []string {
	return slices.DeleteFunc(slices.Clone(g.axes), func(axis string) bool { return len(g.values(axis)) < 2 })
}

// companions are the other axes that change only when this one does, as a table in a recipe
// gives them: each link's own delay and loss. They are part of its values, and no further dimension.
func (g grid) companions(axis string) []string {
	return slices.DeleteFunc(g.varying(), func(other string) bool {
		beside := map[string]string{}
		return other == axis || slices.ContainsFunc(g.cells, func(c cell) bool {
			known, seen := beside[c.Axes[axis]]
			beside[c.Axes[axis]] = c.Axes[other]
			return seen && known != c.Axes[other]
		})
	})
}

// group is the cells that are alike but for some axes.
type group struct {
	label string
	grid
}

// groups never pools two settings into one mean: whatever else differs makes another
// group. A label leaves out what all the cells share, and what a link's name stands for.
func (g grid) groups(but ...string) (groups []group) {
	axes := slices.DeleteFunc(g.varying(), func(axis string) bool { return slices.Contains(but, axis) })
	for _, link := range linkAxes {
		if slices.Contains(axes, link) && !slices.Contains(g.values(link), "") {
			implied := g.companions(link)
			axes = slices.DeleteFunc(axes, func(axis string) bool { return slices.Contains(implied, axis) })
		}
	}
	places := map[string]int{}
	for _, c := range g.cells {
		label := describe(c, axes)
		if _, ok := places[label]; !ok {
			places[label], groups = len(groups), append(groups, group{label, grid{axes: g.axes}})
		}
		groups[places[label]].cells = append(groups[places[label]].cells, c)
	}
	return groups
}

// describe writes a cell's values on some axes, as in "protocol default · input delay 2".
func describe(c cell, axes []string) string {
	var words []string
	for _, axis := range axes {
		if value := c.Axes[axis]; value != "" {
			words = append(words, spoken(axis)+" "+value)
		}
	}
	return strings.Join(words, " · ")
}

// cases splits the cells into the fewest panels whose series each have an ink: those differ
// in every axis, in the tuning, or in one axis. The axes along a chart split nothing.
func (g grid) cases(along []string) []group {
	choices := [][]string{g.axes, {delayAxis, limitAxis}}
	for _, axis := range g.varying() {
		choices = append(choices, append(g.companions(axis), axis))
	}
	best := g.groups(along...)
	for _, series := range choices {
		cases := g.groups(slices.Concat(series, along)...)
		crowded := func(one group) bool { return len(one.groups(along...)) > len(inks) }
		if len(cases) < len(best) && !slices.ContainsFunc(cases, crowded) {
			best = cases
		}
	}
	return best
}

// means is the span of a figure's means, which is empty if no completed run measured it.
func (g grid) means(f figure.Figure) span {
	s := noSpan
	for _, c := range g.cells {
		if mean := c.worse(f.Name); mean.N > 0 {
			s.cover(mean.Mean)
		}
	}
	return s
}

// mostTelling is the case in which the settings matter most, and so the one whose panel lies open.
func mostTelling(cases []group) group {
	stalls := figures("stalls_per_minute")[0]
	return slices.MaxFunc(cases, func(a, b group) int {
		inA, inB := a.means(stalls), b.means(stalls)
		return cmp.Compare(inA.high-inA.low, inB.high-inB.low)
	})
}

func orDash(text string) string { return cmp.Or(text, "-") }

package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/figure"
)

const tuningHeight = 270

// tunings has a panel for each case in which the sweep tried several input delays or prediction limits.
// All panels share their colours and scales, so that one can be read against another.
func (g grid) tunings() block {
	const maxPanels, openPanels = 48, 3
	b := block{Title: "Input delay against prediction limit"}
	groups := slices.DeleteFunc(g.groups(delayAxis, limitAxis, tuningAxis), func(one group) bool { return !one.isTuning() })
	if len(groups) == 0 {
		return b
	}
	b.Note = fmt.Sprintf("More delay means fewer frames to re-run, and a higher limit fewer stalls. The frontier joins the settings that no other beats "+
		"in both lag and CPU, among those that always completed and came within %.0f%% of the best frame rate. "+
		"Rings mark the rest, and a star on a heat map marks a setting with runs that did not complete.", 100*(1-smoothShare))
	if len(groups) > maxPanels {
		b.Note += fmt.Sprintf(" These are the first %d of %d cases.", maxPanels, len(groups))
		groups = groups[:maxPanels]
	}
	var drawn grid
	for _, one := range groups {
		drawn.cells = append(drawn.cells, one.cells...)
	}
	stalls, cost := figures("stalls_per_minute")[0], costFigure(groups)
	heats := []heat{newHeat(stalls, drawn, orange), newHeat(cost, drawn, blue)}
	heats = slices.DeleteFunc(heats, func(h heat) bool { return h.high <= 0 })
	for _, h := range heats {
		b.Scales = append(b.Scales, h.key())
	}
	telling := mostTelling(groups)
	plane := newTradeOffs(drawn, cost)
	for _, one := range groups {
		p := panel{Title: one.label, Open: len(groups) <= openPanels || one.label == telling.label}
		for _, h := range heats {
			p.Charts = append(p.Charts, h.chart(one.grid))
		}
		var frontier *chart
		frontier, p.Hint = plane.chart(one.cells)
		p.Charts = drawable(append(p.Charts, frontier)...)
		b.Panels = append(b.Panels, p)
	}
	return b
}

// isTuning reports whether there are several cells, each with a delay and limit of its own.
func (g grid) isTuning() bool {
	tunings := map[string]bool{}
	for _, c := range g.cells {
		tunings[describe(c, []string{delayAxis, limitAxis})] = true
	}
	return len(g.cells) > 1 && len(tunings) == len(g.cells)
}

// costFigure is the modelled CPU load or, unless every case has a cost model, the work that rollbacks add.
func costFigure(groups []group) figure.Figure {
	load := figures("cpu_pct")[0]
	modelled := func(one group) bool { return one.means(load).high > 0 }
	unmodelled := func(one group) bool { return !modelled(one) && !one.means(figures("fps")[0]).empty() }
	if slices.ContainsFunc(groups, modelled) && !slices.ContainsFunc(groups, unmodelled) {
		return load
	}
	return figures("resimulation_ratio")[0]
}

// setting is a cell's value on a tuning's axis, which the sweep may not vary.
func setting(c cell, axis string) string { return cmp.Or(c.Axes[axis], "fixed") }

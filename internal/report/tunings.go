package report

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg/draw"

	"github.com/snesbench/snesbench/internal/figure"
)

const (
	tuningHeight = 270
	// smoothShare is how near to the best frame rate a setting must come to count.
	// Without it the frontier would go to those that save CPU by standing still.
	smoothShare = 0.99
)

func (g grid) tunings() block {
	const maxPanels, openPanels = 48, 3
	b := block{Title: "Input delay against prediction limit"}
	groups := slices.DeleteFunc(g.groups(delayAxis, limitAxis), func(one group) bool { return len(one.cells) < 2 })
	if len(groups) == 0 || !g.has(delayAxis) && !g.has(limitAxis) {
		const why = "The sweep varies neither input_delay nor prediction_limit: give them lists in the recipe."
		b.Panels = []panel{{Charts: []chart{
			{Title: "Heat map", Size: half(0), Empty: why}, {Title: "The frontier of lag against CPU", Size: half(0), Empty: why},
		}}}
		return b
	}
	b.Note = fmt.Sprintf("More delay means fewer frames to re-run, and a higher limit fewer stalls. The frontier joins the settings that no other beats "+
		"in both lag and CPU, among those that always completed and came within %.0f%% of the best frame rate. "+
		"Rings mark the rest, and a star on a heat map marks a setting with runs that did not complete.", 100*(1-smoothShare))
	if len(groups) > maxPanels {
		b.Note += fmt.Sprintf(" These are the first %d of %d cases.", maxPanels, len(groups))
		groups = groups[:maxPanels]
	}
	// The case where the settings matter most lies open.
	stallRange := func(one group) float64 {
		byStalls := func(a, b cell) int { return cmp.Compare(stalls(a), stalls(b)) }
		return stalls(slices.MaxFunc(one.cells, byStalls)) - stalls(slices.MinFunc(one.cells, byStalls))
	}
	telling := slices.MaxFunc(groups, func(a, b group) int { return cmp.Compare(stallRange(a), stallRange(b)) })
	for _, one := range groups {
		cost := costFigure(one.cells)
		frontier, best := frontierChart(one.cells, cost)
		b.Panels = append(b.Panels, panel{
			Title: one.label, Hint: best, Open: len(groups) <= openPanels || one.label == telling.label,
			Charts: []chart{heatMap(one.cells, figures("stalls_per_minute")[0], inks[1]), heatMap(one.cells, cost, inks[0]), frontier},
		})
	}
	return b
}

func stalls(c cell) float64 { return worse(c, "stalls_per_minute").Mean }

// costFigure is the modelled CPU load or, without a cost model, the work that rollbacks add.
func costFigure(cells []cell) figure.Figure {
	if slices.ContainsFunc(cells, func(c cell) bool { return worse(c, "cpu_pct").Mean > 0 }) {
		return figures("cpu_pct")[0]
	}
	return figures("resimulation_ratio")[0]
}

// setting is a cell's value on a tuning's axis, which the sweep may not vary.
func setting(c cell, axis string) string { return cmp.Or(c.Axes[axis], "fixed") }

// settingsOf lists an axis's values: the numbers in order, and then words such as auto.
func settingsOf(cells []cell, axis string) (values []string) {
	for _, c := range cells {
		values = append(values, setting(c, axis))
	}
	number := func(value string) int {
		if n, err := strconv.Atoi(value); err == nil {
			return n
		}
		return math.MaxInt
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(cmp.Compare(number(a), number(b)), cmp.Compare(a, b)) })
	return slices.Compact(values)
}

func heatMap(cells []cell, f figure.Figure, ink color.NRGBA) chart {
	const halfTile, maxLabelledColumns, maxLabelledRows, maxSide = 0.48, 8, 14, 32
	c := chart{Title: f.Heading(), Size: third(tuningHeight)}
	limits, delays := settingsOf(cells, limitAxis), settingsOf(cells, delayAxis)
	lowest, highest := math.Inf(1), 0.0
	for _, one := range cells {
		if mean := worse(one, f.Name); mean.N > 0 {
			lowest, highest = min(lowest, mean.Mean), max(highest, mean.Mean)
		}
	}
	switch {
	case lowest > highest:
		return c.empty("No run completed at any of these settings.")
	case highest == 0:
		return c.empty("This is zero at every one of these settings, in the runs that completed.")
	case len(limits) > maxSide || len(delays) > maxSide:
		return c.empty(fmt.Sprintf("There are more than %d values a side, too many to draw: see the table.", maxSide))
	}
	if f.Format(lowest) == f.Format(highest) {
		lowest = 0
	}
	c.Note = fmt.Sprintf("from white at %s to darkest at %s", f.Format(lowest), f.Format(highest))
	p, labels := newPlot("prediction limit", "input delay"), &plotter.Labels{}
	for _, one := range cells {
		x, y := float64(slices.Index(limits, setting(one, limitAxis))), float64(slices.Index(delays, setting(one, delayAxis)))
		mean := worse(one, f.Name)
		heat := max(0, mean.Mean-lowest) / (highest - lowest)
		tile, label, style := shade(ink, heat), strconv.FormatFloat(mean.Mean, 'f', tileDecimals(mean.Mean), 64), labelStyle(darkInk)
		if mean.N == 0 {
			tile, label = color.NRGBA{0xc4, 0xc9, 0xd4, 0xff}, ""
		}
		if one.Timeouts+one.Desyncs > 0 {
			label += "*"
		}
		if heat > 0.7 && ink == inks[0] {
			style.Color = color.White
		}
		style.XAlign, style.YAlign, style.Font.Size = text.XCenter, text.YCenter, 11
		p.Add(boxes{tile, []box{{x - halfTile, x + halfTile, y - halfTile, y + halfTile}}})
		if len(limits) <= maxLabelledColumns && len(delays) <= maxLabelledRows {
			addLabel(labels, plotter.XY{X: x, Y: y}, label, style)
		}
	}
	p.Add(labels)
	const maxRunes = 8
	name(&p.X, thinned(limits, 2*maxLabelledColumns), maxRunes)
	name(&p.Y, thinned(delays, maxLabelledRows), maxRunes)
	return c.drawn(p, 0)
}

// thinned blanks names so that at most room remain.
func thinned(names []string, room int) []string {
	kept := make([]string, len(names))
	for i := 0; i < len(names); i += (len(names) + room - 1) / room {
		kept[i] = names[i]
	}
	return kept
}

// tileDecimals leaves about three digits.
func tileDecimals(value float64) int {
	switch {
	case value == 0, value >= 100:
		return 0
	case value >= 1:
		return 1
	}
	return 2
}

// shade goes from nearly white at a heat of 0 to the ink at 1.
func shade(ink color.NRGBA, heat float64) color.NRGBA {
	mix := func(from, to uint8) uint8 { return uint8(float64(from) + heat*(float64(to)-float64(from))) }
	return color.NRGBA{mix(bandInk.R, ink.R), mix(bandInk.G, ink.G), mix(bandInk.B, ink.B), 0xff}
}

// frontierOf splits the cells that have means into the smooth and the rough, and finds the frontier of the smooth.
func frontierOf(cells []cell, cost figure.Figure) (frontier, smooth, rough []cell) {
	var bestFPS float64
	for _, c := range cells {
		bestFPS = max(bestFPS, worse(c, "fps").Mean)
	}
	for _, c := range cells {
		switch fps := worse(c, "fps"); {
		case fps.N == c.Runs && fps.Mean >= smoothShare*bestFPS:
			smooth = append(smooth, c)
		case fps.N > 0:
			rough = append(rough, c)
		}
	}
	return figure.Frontier(smooth, func(c cell) (float64, float64) { return tradeOff(c, cost) }), smooth, rough
}

func tradeOff(c cell, cost figure.Figure) (lag, cpu float64) {
	// Lag is a whole number of ticks, but for rounding.
	return math.Round(worse(c, "input_lag_ms").Mean*10) / 10, worse(c, cost.Name).Mean
}

// frontierChart also says in words which smooth setting has the least lag.
func frontierChart(cells []cell, cost figure.Figure) (c chart, best string) {
	c = chart{Title: "The frontier of lag against CPU", Note: "labels are delay/limit", Size: third(tuningHeight)}
	frontier, smooth, rough := frontierOf(cells, cost)
	if len(frontier) == 0 {
		return c.empty("No setting completed all its runs at close to the best frame rate."), "no setting is smooth"
	}
	var mostLag, mostCost float64
	points := func(cells []cell) (xys plotter.XYs) {
		for _, one := range cells {
			lag, cpu := tradeOff(one, cost)
			xys, mostLag, mostCost = append(xys, plotter.XY{X: lag, Y: cpu}), max(mostLag, lag), max(mostCost, cpu)
		}
		return xys
	}
	p, edge := newPlot("input lag (ms)", cost.Heading()), points(frontier)
	addGrid(p, true, true)
	labels := &plotter.Labels{}
	labels.Offset.X, labels.Offset.Y = 5, 5
	for i, one := range frontier {
		addLabel(labels, edge[i], strings.ReplaceAll(setting(one, delayAxis)+"/"+setting(one, limitAxis), "fixed", "-"), labelStyle(darkInk))
	}
	p.Add(dots(points(rough), inks[4], draw.RingGlyph{}), dots(points(smooth), inks[4], draw.CircleGlyph{}),
		line(edge, inks[2]), dots(edge, inks[2], draw.CircleGlyph{}), labels)
	scale(&p.X, 0, mostLag, 7, 1)
	scale(&p.Y, 0, mostCost, 5, 0.001)
	return c.drawn(p, 0), fmt.Sprintf("smooth with the least lag: delay %s, limit %s", setting(frontier[0], delayAxis), setting(frontier[0], limitAxis))
}

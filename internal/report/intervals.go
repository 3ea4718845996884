package report

import (
	"math"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg/draw"

	"github.com/snesbench/snesbench/internal/figure"
)

// leastSpan keeps an axis from magnifying a difference that nobody would notice.
const leastSpan = 0.05

// mark is a mean with its interval. With no values it is absent or, if runs were played, failed.
type mark struct {
	figure.Estimate
	failed bool
}

// intervalChart has a row for each name, and in it a dot with whiskers for each series.
func intervalChart(f figure.Figure, rows []string, series int, at func(row, series int) mark) chart {
	const axisHeight, rowPadding, seriesHeight, spread = 28, 12, 8, 0.8
	c := chart{Title: f.Heading(), Note: "lower is better", Size: half(axisHeight + len(rows)*(rowPadding+series*seriesHeight))}
	if f.HigherIsBetter {
		c.Note = "higher is better"
	}
	if f.Name == "rtt_ms" || f.Name == "loss_pct" { // the link's doing, not the settings'
		c.Note = ""
	}
	p := newPlot("", "")
	var marks []*plotter.Scatter
	var whiskers []*plotter.Line
	var failures []plotter.XY
	low, high := math.Inf(1), math.Inf(-1)
	for s := range series {
		var means plotter.XYs
		for row := range rows {
			m, y := at(row, s), float64(row)+spread*((float64(s)+0.5)/float64(series)-0.5)
			if m.N == 0 {
				if m.failed {
					failures = append(failures, plotter.XY{X: float64(s), Y: y})
				}
				continue
			}
			// No figure is below zero, nor a share above the whole, whatever a wide interval says.
			from, to := max(0, m.Mean-m.Margin), m.Mean+m.Margin
			if f.Unit == "%" {
				to = min(to, max(100, m.Mean))
			}
			if m.Margin > 0 {
				whiskers = append(whiskers, line(plotter.XYs{{X: from, Y: y}, {X: to, Y: y}}, inks[s]))
			}
			means, low, high = append(means, plotter.XY{X: m.Mean, Y: y}), min(low, from), max(high, to)
		}
		marks = append(marks, dots(means, inks[s], draw.CircleGlyph{}))
	}
	switch {
	case low > high && f.Visual:
		return c.empty("Pictures were not compared in these runs: set visual = true in the recipe.")
	case low > high:
		return c.empty("None of these runs completed, so there is nothing to average.")
	case high == 0:
		return c.empty("This is zero in every one of these runs that completed.")
	case !f.HigherIsBetter:
		low = 0
	default:
		low = min(low, high*(1-leastSpan))
	}
	scale(&p.X, low, high, 6, math.Pow10(-f.Decimals))
	scaled := p.X

	bands := boxes{ink: bandInk}
	for row := 0; row < len(rows); row += 2 {
		bands.list = append(bands.list, box{scaled.Min, scaled.Max, float64(row) - 0.5, float64(row) + 0.5})
	}
	p.Add(bands)
	addGrid(p, true, false)
	for _, whisker := range whiskers {
		p.Add(whisker)
	}
	for _, means := range marks {
		p.Add(means)
	}
	labels := &plotter.Labels{}
	for _, failure := range failures {
		style := labelStyle(inks[int(failure.X)])
		style.YAlign, style.Font.Size = text.YCenter, seriesHeight+1
		addLabel(labels, plotter.XY{X: scaled.Min, Y: failure.Y}, "none completed", style)
	}
	p.Add(labels)
	p.X = scaled
	nameRows(p, rows)
	return c.drawn(p, 0)
}

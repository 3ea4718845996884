package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
)

// leastSpan keeps an axis from magnifying a difference that nobody would notice.
const leastSpan = 0.05

// mark is a mean with its interval. With no values it is absent, unless its runs failed.
type mark struct {
	figure.Estimate
	// played counts the runs, and failed those that did not complete.
	played, failed int
}

// interval stops at zero, and for a share at the whole, however wide the margin.
func (m mark) interval(f figure.Figure) span {
	s := span{max(0, m.Mean-m.Margin), m.Mean + m.Margin}
	if f.Unit == "%" {
		s.high = min(s.high, max(100, m.Mean))
	}
	return s
}

// comparison is one figure for some series, each with a mark at each place: a row, or a value along a curve.
type comparison struct {
	figure figure.Figure
	places []string
	series []string
	marks  [][]mark
}

// extent is what an axis must hold to show all of the comparisons, which are of one figure.
// It is empty if they have no value.
func extent(comparisons ...comparison) span {
	s := noSpan
	for _, c := range comparisons {
		for _, m := range slices.Concat(c.marks...) {
			if m.N == 0 {
				continue
			}
			interval := m.interval(c.figure)
			s.cover(interval.high)
			if c.figure.HigherIsBetter {
				s.cover(min(interval.low, interval.high*(1-leastSpan)))
			} else {
				s.cover(0)
			}
		}
	}
	return s
}

func (c comparison) chart(size size) *chart {
	drawn := &chart{Title: c.figure.Heading(), Note: "lower is better", Size: size}
	switch name := c.figure.Name; {
	case c.figure.HigherIsBetter:
		drawn.Note = "higher is better"
	case strings.HasPrefix(name, "rtt_"), name == "loss_pct": // the link's doing, not the settings'
		drawn.Note = ""
	}
	return drawn
}

func (c comparison) valueAxis(values span) axis {
	const steps = 6
	return scaled("", values, steps, math.Pow10(-c.figure.Decimals))
}

// draw adds one mark. spot gives where a value of the figure lies on an axis of that span.
func (c comparison) draw(to *chart, series, place int, values span, spot func(value float64) point) {
	m, name := c.marks[series][place], strings.Trim(c.places[place]+", "+c.series[series], ", ")
	if m.N == 0 {
		worst := values.high
		if c.figure.HigherIsBetter {
			worst = values.low
		}
		if p := spot(worst); m.failed > 0 && m.failed == m.played {
			p.text = name + ": no run completed"
			to.add(crosses, inks[series], p)
		}
		return
	}
	if interval := m.interval(c.figure); m.HasInterval() {
		to.add(whiskers, inks[series], spot(interval.low), spot(interval.high))
	}
	p, form := spot(m.Mean), dots
	p.text = name + ": " + m.Format(max(c.figure.Decimals, 1))
	if m.failed > 0 {
		form, p.text = rings, p.text+fmt.Sprintf(", without the %d of %d runs that did not complete", m.failed, m.played)
	}
	to.add(form, inks[series], p)
}

// rows has a row for each place, and in it a dot with whiskers for each series.
func (c comparison) rows(values span) *chart {
	const axisHeight, rowPadding, seriesHeight, spread = 36, 12, 8, 0.8
	drawn := c.chart(half(axisHeight + len(c.places)*(rowPadding+len(c.series)*seriesHeight)))
	drawn.x, drawn.y = c.valueAxis(values), rowsOf(c.places)
	for row := range c.places {
		if row%2 == 0 {
			drawn.add(bands, bandInk, at(drawn.x.low, float64(row)-0.5), at(drawn.x.high, float64(row)+0.5))
		}
		for s := range c.series {
			y := float64(row) + spread*((float64(s)+0.5)/float64(len(c.series))-0.5)
			c.draw(drawn, s, row, drawn.x.span, func(value float64) point { return at(value, y) })
		}
	}
	return drawn
}

// curves has a line for each series, which breaks where no run completed.
func (c comparison) curves(values span, along numericAxis) *chart {
	const height, steps = 230, 8
	drawn := c.chart(half(height))
	drawn.x = scaled(along.title, span{along.numbers[0], along.numbers[len(along.numbers)-1]}, steps, along.finest())
	drawn.y = c.valueAxis(values)
	for s, marks := range c.marks {
		var stretch []point
		for i, m := range marks {
			if m.N > 0 {
				stretch = append(stretch, at(along.numbers[i], m.Mean))
			} else if m.played > 0 {
				drawn.add(curve, inks[s], stretch...)
				stretch = nil
			}
		}
		drawn.add(curve, inks[s], stretch...)
	}
	for s := range c.series {
		for i, x := range along.numbers {
			c.draw(drawn, s, i, drawn.y.span, func(value float64) point { return at(x, value) })
		}
	}
	return drawn
}

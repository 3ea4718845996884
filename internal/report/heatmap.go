package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/snesbench/snesbench/internal/figure"
)

// heat is the one colour scale of a figure's heat maps: nearly white at its lowest mean, and the full ink at its highest.
type heat struct {
	figure figure.Figure
	span
	ink ink
}

func newHeat(f figure.Figure, all grid, i ink) heat {
	s := all.means(f)
	if f.Format(s.low) == f.Format(s.high) { // too small a difference to print is none to colour
		s.low = 0
	}
	return heat{f, s, i}
}

func (h heat) key() scaleKey {
	return scaleKey{fmt.Sprint("c", slices.Index(inks[:], h.ink)), h.figure.Heading(), h.figure.Format(h.low), h.figure.Format(h.high)}
}

func (h heat) shade(value float64) (shade ink) {
	for i := range shade {
		shade[i] = uint8(math.Round(float64(bandInk[i]) + h.share(value)*(float64(h.ink[i])-float64(bandInk[i]))))
	}
	return shade
}

func (h heat) chart(g grid) *chart {
	const halfTile, maxLabelledColumns, maxLabelledRows, maxSide, maxRunes, darkShare = 0.48, 8, 14, 32, 8, 0.7
	if g.means(h.figure).empty() {
		return nil
	}
	c := &chart{Title: h.figure.Heading(), Note: "darker is worse", Size: third(tuningHeight)}
	limits, delays := settingsOf(g.cells, limitAxis), settingsOf(g.cells, delayAxis)
	if len(limits) > maxSide || len(delays) > maxSide {
		c.Note = fmt.Sprintf("only the first %d values a side", maxSide)
		limits, delays = limits[:min(len(limits), maxSide)], delays[:min(len(delays), maxSide)]
	}
	c.x = named("prediction limit", thinned(limits, 2*maxLabelledColumns), maxRunes)
	c.y = named("input delay", thinned(delays, maxLabelledRows), maxRunes)
	for _, one := range g.cells {
		x, y := float64(slices.Index(limits, setting(one, limitAxis))), float64(slices.Index(delays, setting(one, delayAxis)))
		if x < 0 || y < 0 {
			continue
		}
		tile, text, textInk := blankInk, "", darkInk
		if mean := one.worse(h.figure.Name); mean.N > 0 {
			tile, text = h.shade(mean.Mean), strconv.FormatFloat(mean.Mean, 'f', tileDecimals(mean.Mean), 64)
			if h.share(mean.Mean) > darkShare && h.ink == blue {
				textInk = whiteInk
			}
		}
		if one.failures() > 0 {
			text += "*"
		}
		c.add(boxes, tile, at(x-halfTile, y-halfTile), at(x+halfTile, y+halfTile))
		if len(limits) <= maxLabelledColumns && len(delays) <= maxLabelledRows {
			c.add(centredText, textInk, point{x, y, text})
		}
	}
	return c
}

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

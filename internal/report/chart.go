package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// ink is a colour, as red, green and blue.
type ink [3]uint8

var (
	// inks stay apart for colour-blind readers. page.css has them as .c0 to .c7.
	inks = [...]ink{
		{0x00, 0x72, 0xb2}, {0xe0, 0x7b, 0x00}, {0x00, 0x9e, 0x73}, {0xb8, 0x55, 0x9b},
		{0x6b, 0x74, 0x88}, {0x56, 0xb4, 0xe9}, {0xa6, 0x2b, 0x00}, {0x1c, 0x23, 0x33},
	}
	blue, orange, green, grey = inks[0], inks[1], inks[2], inks[4]

	softInk  = ink{0x5a, 0x64, 0x78}
	darkInk  = ink{0x1c, 0x23, 0x33}
	ruleInk  = ink{0xe6, 0xe9, 0xf0}
	bandInk  = ink{0xf4, 0xf5, 0xf8}
	blankInk = ink{0xc4, 0xc9, 0xd4}
	whiteInk = ink{0xff, 0xff, 0xff}
)

func (i ink) String() string { return fmt.Sprintf("#%02x%02x%02x", i[0], i[1], i[2]) }

// chart is what to draw, in the units of the data. svg.go turns it into pixels.
type chart struct {
	Title, Note string
	Size        size
	Legend      []key

	x, y   axis
	layers []layer
	// margin is the least room left of the data, which lines up stacked charts.
	margin float64
}

// size is in the pixels that a chart takes on a page at its full width.
type size struct {
	Class         string
	Width, Height int
}

func wide(height int) size  { return size{"wide", 1086, height} }
func half(height int) size  { return size{"half", 531, height} }
func third(height int) size { return size{"third", 346, height} }

type key struct{ Class, Label string }

func legendOf(labels ...string) (keys []key) {
	for i, label := range labels {
		keys = append(keys, key{fmt.Sprint("c", i), label})
	}
	return keys
}

// shape is how a layer draws its points.
type shape uint8

const (
	// curve joins them.
	curve shape = iota
	// whiskers, boxes, shadows and bands take them in pairs: the ends, or opposite corners.
	whiskers
	boxes
	shadows
	// bands lie under the grid.
	bands
	// dots, rings and crosses show a point's text when the pointer rests on them.
	dots
	rings
	crosses
	// The text is centred on the point, follows it, or stands above it where there is room.
	centredText
	trailingText
	tags
)

type layer struct {
	shape  shape
	ink    ink
	points []point
}

type point struct {
	x, y float64
	text string
}

func at(x, y float64) point { return point{x: x, y: y} }

func (c *chart) add(s shape, i ink, points ...point) {
	if len(points) > 0 {
		c.layers = append(c.layers, layer{s, i, points})
	}
}

// span is the range of some values.
type span struct{ low, high float64 }

var noSpan = span{math.Inf(1), math.Inf(-1)}

func (s *span) cover(value float64) { s.low, s.high = min(s.low, value), max(s.high, value) }

func (s span) empty() bool { return s.low > s.high }

// share is how far along the span a value lies, from 0 to 1.
func (s span) share(value float64) float64 { return (value - s.low) / (s.high - s.low) }

type axis struct {
	span
	title string
	ticks []tick
	// named axes have a name at each whole number, and no grid.
	named bool
	// downward puts the first name at the top.
	downward bool
}

type tick struct {
	value float64
	label string
}

// roundStep is the least of 1, 2 and 5 times a power of ten that is at least least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

// scaled widens a span to round numbers, with about so many steps of at least finest.
func scaled(title string, s span, steps int, finest float64) axis {
	const slack = 1e-9
	// A step below the numbers' own precision would never get from one end to the other.
	step := roundStep(max((s.high-s.low)/float64(steps), finest, slack*max(math.Abs(s.low), math.Abs(s.high))))
	first := math.Floor(s.low/step + slack)
	count := max(1, int(math.Ceil(s.high/step-slack)-first))
	decimals := max(0, -int(math.Floor(math.Log10(step)+slack)))
	a := axis{title: title}
	for i := range count + 1 {
		value := (first + float64(i)) * step
		a.ticks = append(a.ticks, tick{value, strconv.FormatFloat(value, 'f', decimals, 64)})
	}
	a.span = span{a.ticks[0].value, a.ticks[count].value}
	return a
}

// named labels an axis's whole numbers from 0. Long names are cut: the tables have them whole.
func named(title string, names []string, maxRunes int) axis {
	a := axis{title: title, span: span{-0.5, float64(len(names)) - 0.5}, named: true}
	for i, label := range names {
		runes := []rune(strings.Join(strings.FieldsFunc(label, unicode.IsControl), " "))
		if len(runes) > maxRunes {
			kept := maxRunes / 2
			runes = slices.Concat(runes[:kept], []rune{'…'}, runes[len(runes)-kept+1:])
		}
		a.ticks = append(a.ticks, tick{float64(i), string(runes)})
	}
	return a
}

// rowsOf lists names down the left side.
func rowsOf(names []string) axis {
	const maxRunes = 24
	a := named("", names, maxRunes)
	a.downward = true
	return a
}

// drawable leaves out the charts that had nothing to draw.
func drawable(charts ...*chart) []*chart {
	return slices.DeleteFunc(charts, func(c *chart) bool { return c == nil })
}

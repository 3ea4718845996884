package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Lengths in pixels.
const (
	fontSize    = 12
	lineHeight  = 18
	rim         = 6
	labelGap    = 6
	markRadius  = 3.5
	smallerFont = 11
)

// drawing is a chart in pixels. page.html writes it as SVG, and so escapes its text like any other.
type drawing struct {
	Paths  []path
	Labels []label
}

// path is styled by its Class in page.css.
type path struct {
	Class, Outline, Tip string
	Ink                 ink
}

// label is centred on Y. Its Class says which of its parts is at X.
type label struct {
	Class, Text string
	X, Y        float64
	Ink         ink
}

// textWidth errs on the wide side, since the reader's browser picks the font.
func textWidth(text string) float64 {
	var ems float64
	for _, r := range text {
		switch {
		case r > unicode.MaxLatin1, strings.ContainsRune("mwMW%@", r):
			ems++
		case unicode.IsUpper(r):
			ems += 0.75
		case strings.ContainsRune(" .,:/-fijlt", r):
			ems += 0.35
		default:
			ems += 0.58
		}
	}
	return ems * fontSize
}

// canvas draws a chart whose data fill the frame from left to right and from bottom to top.
type canvas struct {
	*chart
	drawing
	left, right, top, bottom float64
}

// Drawing lays the chart out.
func (c *chart) Drawing() drawing {
	var widest float64
	for _, t := range c.y.ticks {
		widest = max(widest, textWidth(t.label))
	}
	v := canvas{
		chart: c, left: widest + labelGap + rim, top: 2 * rim, bottom: float64(c.Size.Height) - lineHeight - rim,
		right: float64(c.Size.Width) - max(rim, textWidth(c.x.ticks[len(c.x.ticks)-1].label)/2),
	}
	if c.y.title != "" {
		v.left += lineHeight
	}
	if c.x.title != "" {
		v.bottom -= lineHeight
	}
	v.left = max(v.left, c.margin)
	for _, l := range c.layers {
		if l.shape == bands {
			v.layer(l)
		}
	}
	v.axes()
	for _, l := range c.layers {
		if l.shape != bands {
			v.layer(l)
		}
	}
	return v.drawing
}

// place is to a tenth of a pixel, which keeps the page small.
func (v *canvas) place(p point) (x, y float64) {
	up := v.y.share(p.y)
	if v.y.downward {
		up = 1 - up
	}
	return tenths(v.left + v.x.share(p.x)*(v.right-v.left)), tenths(v.bottom - up*(v.bottom-v.top))
}

func tenths(pixels float64) float64 { return math.Round(pixels*10) / 10 }

func (v *canvas) write(class string, i ink, x, y float64, text string) {
	if text != "" {
		v.Labels = append(v.Labels, label{class, text, tenths(x), tenths(y), i})
	}
}

func (v *canvas) axes() {
	grid := layer{shape: whiskers, ink: ruleInk}
	for _, t := range v.x.ticks {
		if t.value < v.x.low || t.value > v.x.high {
			continue
		}
		x, _ := v.place(at(t.value, v.y.low))
		v.write("middle", softInk, x, v.bottom+labelGap+fontSize/2, t.label)
		if !v.x.named {
			grid.points = append(grid.points, at(t.value, v.y.low), at(t.value, v.y.high))
		}
	}
	for _, t := range v.y.ticks {
		_, y := v.place(at(v.x.low, t.value))
		if v.y.named {
			v.write("end", darkInk, v.left-labelGap, y, t.label)
		} else {
			v.write("end", softInk, v.left-labelGap, y, t.label)
			grid.points = append(grid.points, at(v.x.low, t.value), at(v.x.high, t.value))
		}
	}
	v.pairs(grid, "rule", segment)
	v.write("middle", softInk, (v.left+v.right)/2, float64(v.Size.Height)-lineHeight/2, v.x.title)
	// The upright class turns the whole plane a quarter, so its X runs up the page.
	v.write("middle upright", softInk, -(v.top+v.bottom)/2, lineHeight/2, v.y.title)
}

// Outlines from one point to another.
const (
	segment   = "M%v %vL%v %v"
	rectangle = "M%[1]v %[2]vH%[3]vV%[4]vH%[1]vZ"
)

func (v *canvas) layer(l layer) {
	switch l.shape {
	case curve:
		var corners []string
		for _, p := range l.points {
			x, y := v.place(p)
			corners = append(corners, fmt.Sprint(x, y))
		}
		v.Paths = append(v.Paths, path{Class: "curve", Outline: "M" + strings.Join(corners, "L"), Ink: l.ink})
	case whiskers:
		v.pairs(l, "whisker", segment)
	case boxes, bands:
		v.pairs(l, "box", rectangle)
	case shadows:
		v.pairs(l, "shadow", rectangle)
	case dots, rings, crosses:
		v.marks(l)
	case tags:
		v.tags(l)
	case centredText, trailingText:
		for _, p := range l.points {
			if x, y := v.place(p); l.shape == centredText {
				v.write("middle smaller", l.ink, x, y, p.text)
			} else {
				v.write("smaller", l.ink, x+labelGap, y, p.text)
			}
		}
	}
}

// pairs makes one path of them all, to keep the page small.
func (v *canvas) pairs(l layer, class, format string) {
	var outline strings.Builder
	for pair := range slices.Chunk(l.points, 2) {
		x1, y1 := v.place(pair[0])
		x2, y2 := v.place(pair[1])
		fmt.Fprintf(&outline, format, x1, y1, x2, y2)
	}
	if outline.Len() > 0 {
		v.Paths = append(v.Paths, path{Class: class, Outline: outline.String(), Ink: l.ink})
	}
}

func (v *canvas) marks(l layer) {
	// Each outline starts at the mark's centre, with its radius and its diameter.
	const (
		circle = "M%v %vm-%[3]v 0a%[3]v %[3]v 0 1 0 %[4]v 0a%[3]v %[3]v 0 1 0-%[4]v 0"
		cross  = "M%v %vm-%[3]v-%[3]vl%[4]v %[4]vm0-%[4]vl-%[4]v %[4]v"
	)
	class, format := "dot", circle
	switch l.shape {
	case rings:
		class = "ring"
	case crosses:
		class, format = "cross", cross
	}
	for _, p := range l.points {
		x, y := v.place(p)
		v.Paths = append(v.Paths, path{class, fmt.Sprintf(format, x, y, markRadius, 2*markRadius), p.text, l.ink})
	}
}

// tags leaves out one that would cover the one before it.
func (v *canvas) tags(l layer) {
	lastEnd, lastY := math.Inf(-1), 0.0
	for _, p := range l.points {
		x, y := v.place(p)
		width := textWidth(p.text)
		x, y = min(x+markRadius, float64(v.Size.Width)-width), max(y-fontSize+markRadius/2, fontSize/2)
		if x > lastEnd || math.Abs(y-lastY) > smallerFont {
			v.write("smaller", l.ink, x, y, p.text)
			lastEnd, lastY = x+width, y
		}
	}
}

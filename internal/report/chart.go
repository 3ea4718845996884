package report

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

var (
	// inks stay apart for colour-blind readers. page.css has them as .c0 to .c7.
	inks = [...]color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xe0, 0x7b, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xb8, 0x55, 0x9b, 0xff}, {0x6b, 0x74, 0x88, 0xff},
		{0x56, 0xb4, 0xe9, 0xff}, {0xa6, 0x2b, 0x00, 0xff}, {0x1c, 0x23, 0x33, 0xff},
	}
	softInk = color.NRGBA{0x5a, 0x64, 0x78, 0xff}
	darkInk = color.NRGBA{0x1c, 0x23, 0x33, 0xff}
	ruleInk = color.NRGBA{0xe6, 0xe9, 0xf0, 0xff}
	bandInk = color.NRGBA{0xf4, 0xf5, 0xf8, 0xff}
)

// chart is a drawing or, in Empty, the reason that there is none.
type chart struct {
	Title, Note, Empty string
	Size               size
	Legend             []key
	Drawing            template.HTML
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

func (c chart) empty(reason string) chart {
	c.Empty = reason
	return c
}

// drawn renders the plot. Its data begin at least margin from the left, which lines up stacked charts.
func (c chart) drawn(p *plot.Plot, margin vg.Length) chart {
	const rim = 4
	svg := vgsvg.New(vg.Length(c.Size.Width), vg.Length(c.Size.Height))
	canvas := draw.Crop(draw.New(svg), rim, -rim, 0, -rim)
	p.Draw(draw.Crop(canvas, max(0, margin-p.DataCanvas(canvas).Min.X), 0, 0, 0))
	var file strings.Builder
	_, _ = svg.WriteTo(&file) // a Builder cannot fail
	// The page supplies the root element. The library has escaped every label.
	inner := file.String()
	c.Drawing = template.HTML(inner[strings.Index(inner, "<g"):strings.LastIndex(inner, "</svg>")])
	return c
}

func labelStyle(ink color.Color) text.Style {
	const points = 12
	return text.Style{Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: points}, Handler: plot.DefaultTextHandler}
}

func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		style := labelStyle(softInk)
		for _, own := range []*text.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
			own.Font, own.Color = style.Font, style.Color
		}
		axis.Color, axis.Tick.Color = color.Transparent, color.Transparent
		axis.Tick.Length, axis.Padding, axis.Label.Padding = 3, 2, 4
	}
	return p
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

// scale widens a range to round numbers, with about so many steps of at least finest.
// Call it after the plot has its data.
func scale(axis *plot.Axis, low, high float64, steps int, finest float64) {
	const slack = 1e-9
	// A step below the numbers' own precision would never get from one end to the other.
	step := roundStep(max((high-low)/float64(steps), finest, slack*max(math.Abs(low), math.Abs(high))))
	first := math.Floor(low/step + slack)
	count := max(1, int(math.Ceil(high/step-slack)-first))
	decimals := max(0, -int(math.Floor(math.Log10(step)+slack)))
	var ticks plot.ConstantTicks
	for i := range count + 1 {
		value := (first + float64(i)) * step
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', decimals, 64)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = ticks[0].Value, ticks[count].Value, ticks
}

// name labels an axis's whole numbers from 0. Long names are cut: the tables have them whole.
func name(axis *plot.Axis, names []string, maxRunes int) {
	var ticks plot.ConstantTicks
	for i, label := range names {
		runes := []rune(strings.Join(strings.FieldsFunc(label, unicode.IsControl), " "))
		if len(runes) > maxRunes {
			kept := maxRunes / 2
			runes = append(append(runes[:kept], '…'), runes[len(runes)-kept+1:]...)
		}
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: string(runes)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = -0.5, float64(len(names))-0.5, ticks
}

// nameRows lists names down the left side, the first at the top.
func nameRows(p *plot.Plot, names []string) {
	const maxRunes = 24
	name(&p.Y, names, maxRunes)
	p.Y.Scale, p.Y.Tick.Label.Color = plot.InvertedScale{Normalizer: plot.LinearScale{}}, darkInk
}

func addGrid(p *plot.Plot, vertical, horizontal bool) {
	grid := &plotter.Grid{}
	if vertical {
		grid.Vertical = draw.LineStyle{Color: ruleInk, Width: 1}
	}
	if horizontal {
		grid.Horizontal = draw.LineStyle{Color: ruleInk, Width: 1}
	}
	p.Add(grid)
}

func faint(ink color.NRGBA) color.NRGBA {
	ink.A = 0x38
	return ink
}

type box struct{ left, right, bottom, top float64 }

// boxes are rectangles in the data's units, drawn as one path to keep the page small.
type boxes struct {
	ink  color.Color
	list []box
}

// Plot implements plot.Plotter.
func (b boxes) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	var path vg.Path
	for _, one := range b.list {
		corners := vg.Rectangle{Min: vg.Point{X: x(one.left), Y: y(one.bottom)}, Max: vg.Point{X: x(one.right), Y: y(one.top)}}
		path = append(path, corners.Path()...)
	}
	if len(path) > 0 {
		c.SetColor(b.ink)
		c.Fill(path)
	}
}

func line(points plotter.XYs, ink color.Color) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: ink, Width: 1.5}}
}

func dots(points plotter.XYs, ink color.Color, shape draw.GlyphDrawer) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: 3.5, Shape: shape}}
}

func addLabel(labels *plotter.Labels, at plotter.XY, label string, style text.Style) {
	labels.XYs, labels.Labels, labels.TextStyle = append(labels.XYs, at), append(labels.Labels, label), append(labels.TextStyle, style)
}

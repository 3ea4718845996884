package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
)

// readOff is the value that a reader takes from a place, by the numbers along one axis.
func readOff(d drawing, class string, pixel float64, of func(label) float64) (value, perPixel float64) {
	numbers := slices.DeleteFunc(slices.Clone(d.Labels), func(l label) bool { return l.Class != class })
	first, last := numbers[0], numbers[len(numbers)-1]
	low, high := fixtures.Must(strconv.ParseFloat(first.Text, 64)), fixtures.Must(strconv.ParseFloat(last.Text, 64))
	perPixel = (high - low) / (of(last) - of(first))
	return low + (pixel-of(first))*perPixel, math.Abs(perPixel)
}

func TestADotStandsWhereItsAxesSay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.Float64Range(0, 1e9)
		want, other := at(values.Draw(t, "x"), values.Draw(t, "y")), at(values.Draw(t, "x"), values.Draw(t, "y"))
		c := chart{
			Size: half(200),
			x:    scaled("", span{min(want.x, other.x), max(want.x, other.x)}, 6, 0.001),
			y:    scaled("", span{min(want.y, other.y), max(want.y, other.y)}, 4, 0.001),
		}
		c.add(dots, blue, want)
		d := c.Drawing()
		var x, y float64
		fixtures.Must(fmt.Sscanf(d.Paths[len(d.Paths)-1].Outline, "M%f %f", &x, &y))
		gotX, pixelX := readOff(d, "middle", x, func(l label) float64 { return l.X })
		gotY, pixelY := readOff(d, "end", y, func(l label) float64 { return l.Y })
		if !(math.Abs(gotX-want.x) < pixelX && math.Abs(gotY-want.y) < pixelY && x > 0 && x < 531 && y > 0 && y < 200) {
			t.Fatalf("%v is drawn at %v, %v, which reads as %v, %v", want, x, y, gotX, gotY)
		}
	})
}

func TestTheFirstRowIsAtTheTop(t *testing.T) {
	c := chart{Size: half(100), x: scaled("", span{0, 1}, 1, 1), y: rowsOf([]string{"first", "second\nline"})}
	labels := c.Drawing().Labels
	if first, second := labels[2], labels[3]; first.Text != "first" || second.Text != "second line" || first.Y >= second.Y {
		t.Errorf("%+v", labels)
	}
}

package export

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

func TestAPNGHoldsItsPicture(t *testing.T) {
	var encoder pictureEncoder
	rapid.Check(t, func(t *rapid.T) {
		p := sim.Picture{Width: rapid.IntRange(1, 9).Draw(t, "width"), Height: rapid.IntRange(1, 3).Draw(t, "height")}
		if n := p.Width * p.Height; rapid.Bool().Draw(t, "wide colours") {
			p.RGB888 = rapid.SliceOfN(rapid.Uint32Max(1<<24-1), n, n).Draw(t, "pixels")
		} else {
			p.BGR555 = rapid.SliceOfN(rapid.Uint16Max(1<<15-1), n, n).Draw(t, "pixels")
		}
		got := fixtures.Must(png.Decode(bytes.NewReader(encoder.png(p)))).(*image.RGBA)
		if want := p.Image(); got.Rect != want.Rect || !bytes.Equal(got.Pix, want.Pix) {
			t.Fatalf("%v, not %v", got, want)
		}
	})
}

func BenchmarkPNG(b *testing.B) {
	instance := fixtures.Must(fixtures.Must(games.Open(sim.Source{})).New(sim.Options{}))
	for range 300 {
		if err := instance.Advance(sim.Inputs{}, true); err != nil {
			b.Fatal(err)
		}
	}
	picture := fixtures.Must(instance.Picture())
	b.Run("ours", func(b *testing.B) {
		var e pictureEncoder
		for b.Loop() {
			e.last = sim.Picture{}
			b.ReportMetric(float64(len(e.png(picture))), "bytes")
		}
	})
	b.Run("image-png", func(b *testing.B) {
		for b.Loop() {
			var out bytes.Buffer
			if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture.Image()); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(out.Len()), "bytes")
		}
	})
}

package video

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/clock"
)

// numbered has a different colour in each pixel.
func numbered(size image.Point) sim.Picture {
	picture := sim.Picture{Width: size.X, Height: size.Y, RGB888: make([]uint32, size.X*size.Y)}
	for i := range picture.RGB888 {
		picture.RGB888[i] = uint32(i + 1)
	}
	return picture
}

func TestEverySNESPictureIsScaledByWholePixels(t *testing.T) {
	for _, c := range []struct {
		usual, size image.Point
		top         int
	}{
		{image.Pt(256, 224), image.Pt(256, 224), 0},
		{image.Pt(256, 224), image.Pt(512, 224), 0},
		{image.Pt(256, 224), image.Pt(256, 448), 0},
		{image.Pt(256, 239), image.Pt(256, 239), 0},
		{image.Pt(256, 239), image.Pt(512, 478), 0},
		{image.Pt(256, 239), image.Pt(256, 224), 14},
	} {
		panel, picture := image.NewRGBA(image.Rectangle{Max: panelSize(c.usual)}), numbered(c.size)
		paint(panel, panel.Rect, picture)
		source, wide, high := picture.Image(), 512/c.size.X, 478/c.size.Y
		for y := range c.size.Y * high {
			for x := range c.size.X * wide {
				if panel.RGBAAt(x, c.top+y) != source.RGBAAt(x/wide, y/high) {
					t.Fatalf("%+v: wrong at %d,%d", c, x, y)
				}
			}
		}
	}
}

func TestWrongPixelsAreLitInTheirPeersColour(t *testing.T) {
	size := image.Pt(256, 224)
	s := fixtures.Must(newStage(Options{Peers: 2, Truth: true, Picture: size}))
	var peers []*Peer
	for i := range 2 {
		p := &Peer{Number: i + 1, Picture: numbered(size), Truth: numbered(size), HasTruth: true}
		p.Picture.RGB888[i], p.Picture.RGB888[2] = 0, 0
		peers = append(peers, p)
	}
	frame, corner := s.draw(peers), s.panelAt(2).Min
	for x, want := range []color.RGBA{playerColours[0], playerColours[1], bright, black} {
		if got := frame.RGBAAt(corner.X+2*x, corner.Y); got != want {
			t.Errorf("pixel %d is %v, want %v", x, got, want)
		}
	}
}

func TestSoundStaysInStep(t *testing.T) {
	// The tone changes by 20 a sample at most, so a cut or a gap shows as a leap.
	const sampleRate, leap = 32040, 25
	for name, perFrame := range map[string]float64{"progressive": 533.122, "interlaced": 534.14, "a slow core": 531} {
		track, made := soundtrack{rate: clock.NTSC.FrameRate(), sampleRate: sampleRate}, 0
		var heard []int16
		for frame := range 600 {
			var played []int16
			for ; made < int(float64(frame+1)*perFrame); made++ {
				sample := int16(2000 * math.Sin(float64(made)/100))
				played = append(played, sample, -sample)
			}
			got := track.next(played)
			if name == "progressive" && !slices.Equal(got, played) {
				t.Fatalf("frame %d was altered", frame)
			}
			heard = append(heard, got...)
		}
		for i := channels; i < len(heard); i++ {
			if step := heard[i] - heard[i-channels]; step < -leap || step > leap {
				t.Fatalf("%s: a click at sample %d", name, i/channels)
			}
		}
		if late := track.samplesIn(600) - int64(len(heard)/channels); late < -2*wobble || late > 2*wobble {
			t.Errorf("%s: %d samples out", name, late)
		}
		stall := track.next(nil)
		if int64(len(heard)+len(stall)) != channels*track.samplesIn(601) || slices.Max(stall) != 0 {
			t.Errorf("%s: a stall gave %d samples", name, len(stall)/channels)
		}
	}
}

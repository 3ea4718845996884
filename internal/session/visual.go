package session

import (
	"cmp"
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/match"
)

func newVisual(peer, truth sim.Instance, players int) *match.SessionVisual {
	sim.WantPictures(peer)
	return &match.SessionVisual{
		Truth:   sim.SessionBatch(truth, players),
		Compare: func() (wrong, pixels int, err error) { return comparePictures(peer, truth) },
	}
}

func comparePictures(a, b sim.Instance) (wrong, pixels int, err error) {
	first, firstErr := a.Picture()
	second, secondErr := b.Picture()
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return 0, 0, err
	}
	wrong, pixels = wrongPixels(first, second)
	return wrong, pixels, nil
}

// wrongPixels counts where two pictures differ. If only one is hi-res or
// interlaced, both are stretched to the larger size, as a screen would.
func wrongPixels(a, b sim.Picture) (wrong, pixels int) {
	width, height := max(a.Width, b.Width), max(a.Height, b.Height)
	pixels = width * height
	switch {
	case a.Width*a.Height == 0 || b.Width*b.Height == 0:
		return pixels, pixels
	case a.Width == b.Width && a.Height == b.Height && len(a.BGR555) == len(b.BGR555):
		return countDifferent(a.BGR555, b.BGR555) + countDifferent(a.RGB888, b.RGB888), pixels
	}
	at := func(p sim.Picture, x, y int) uint32 { return p.RGB(y*p.Height/height*p.Width + x*p.Width/width) }
	for y := range height {
		for x := range width {
			if at(a, x, y) != at(b, x, y) {
				wrong++
			}
		}
	}
	return wrong, pixels
}

func countDifferent[Pixel uint16 | uint32](a, b []Pixel) (count int) {
	if slices.Equal(a, b) {
		return 0
	}
	for i, pixel := range a {
		if pixel != b[i] {
			count++
		}
	}
	return count
}

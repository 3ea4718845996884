package arena

import (
	"errors"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
)

func TestThePictureOutlastsChangesThatAreNotShown(t *testing.T) {
	start := powerOn(pad.MinPlayers)
	for name, change := range map[string]func(*instance) error{
		"a silent frame": func(a *instance) error { return a.Advance(sim.Inputs{pad.Right}, false) },
		"a wide one":     func(a *instance) error { return a.AdvanceWide([]uint16{0, 0x7f00, 0, 0}, false) },
		"a load":         func(a *instance) error { return a.Load(0) },
		"an import":      func(a *instance) error { return a.Import(start.marshal()) },
		"a flipped bit":  func(a *instance) error { return a.FlipBit("fighter1.x", 12) },
	} {
		var pictures [2][]uint16
		for i := range pictures {
			a := newInstance(pad.MinPlayers)
			err := errors.Join(a.Save(0), a.Advance(sim.Inputs{pad.Right}, true))
			if i == 1 {
				err = errors.Join(err, change(a))
			}
			picture, drawErr := a.Picture()
			if err = errors.Join(err, drawErr); err != nil {
				t.Fatal(name, err)
			}
			pictures[i] = picture.BGR555
		}
		if !slices.Equal(pictures[0], pictures[1]) {
			t.Errorf("%s changed the picture", name)
		}
	}
}

package snes

import (
	"image"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/clock"
)

// overscanHeight has the lines that an NTSC set hides and a PAL set shows.
const overscanHeight = 239

func (b backend) Televised() (sim.Backend, image.Point) {
	if *b.region == clock.PAL {
		return uncroppedBackend{b}, image.Pt(usualWidth, overscanHeight)
	}
	return b, image.Pt(usualWidth, usualHeight)
}

// Uncropped returns a copy of a SNES game whose pictures keep all 239 lines of
// overscan, as a PAL set shows them. Any other game is returned as it is.
func Uncropped(game *sim.Game) *sim.Game {
	cropping, ok := game.Backend.(backend)
	if !ok {
		return game
	}
	whole := *game
	whole.Backend = uncroppedBackend{cropping}
	return &whole
}

type uncroppedBackend struct{ backend }

func (b uncroppedBackend) PowerOn(options sim.Options) (sim.Simulation, error) {
	cropping, err := b.backend.PowerOn(options)
	if err != nil {
		return nil, err
	}
	return uncropped{cropping.(*instance)}, nil
}

type uncropped struct{ *instance }

func (u uncropped) Picture() (sim.Picture, error) {
	p := u.machine.Picture()
	return sim.Picture{Width: p.Width, Height: p.Height, BGR555: p.Pixels}, nil
}

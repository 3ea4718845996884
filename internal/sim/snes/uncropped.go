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

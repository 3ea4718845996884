package env

import (
	"errors"
	"fmt"
	"image"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/scenario"
	"github.com/snesbench/snesbench/internal/sim"
)

// What an agent can observe, beside memory.
const (
	ObservePicture = "picture"
	ObserveNothing = "nothing"
)

const channels = 3

// An observer gives the same number of bytes of every frame.
type observer struct {
	shape []int
	// size is that of the usual picture, and crop is empty unless pictures are observed.
	size   image.Point
	crop   image.Rectangle
	memory place.Place
}

func newObserver(what string, game *sim.Game, probe sim.Instance, rules *scenario.Scenario) (o observer, err error) {
	switch what {
	case ObserveNothing:
		o.shape = []int{0}
	case ObservePicture:
		if o.size, err = game.PictureSize(); errors.Is(err, sim.NoPicture) {
			return o, fmt.Errorf("%w: observe its memory or its variables", err)
		} else if err != nil {
			return o, err
		}
		o.crop, err = rules.Crop(o.size)
		o.shape = []int{o.crop.Dy(), o.crop.Dx(), channels}
	default:
		if o.memory, err = game.Places.FindBytes(probe, what); err == nil {
			_, err = o.memory.Read(probe, o.memory.Len())
		}
		if o.shape = []int{o.memory.Len()}; err != nil {
			return o, fmt.Errorf("cannot observe %q, which is not %s: %w", what, ObservePicture, err)
		}
	}
	return o, err
}

func (o *observer) draws() bool { return !o.crop.Empty() }

func (o *observer) append(to []byte, game sim.Instance) ([]byte, error) {
	switch {
	case o.draws():
		picture, err := game.Picture()
		return picture.AppendRGB(to, o.size, o.crop), err
	case o.memory.Memory != "":
		bytes, err := o.memory.Read(game, o.memory.Len())
		return append(to, bytes...), err
	}
	return to, nil
}

package sim

import (
	"errors"
	"image"
)

// blankPicture is the size for a game that draws nothing.
var blankPicture = image.Pt(256, 224)

// probeFrames is how long a core may take to draw its first picture.
const probeFrames = 300

// Framing gives the game as a video shows it, and the size of its usual picture.
func (g *Game) Framing() (_ *Game, size image.Point, err error) {
	if game, size := g.Televised(); size != (image.Point{}) {
		return game, size, nil
	}
	size, err = g.PictureSize()
	return g, size, err
}

// MayInterlace reports whether a picture may hold a field of the frame before, as a console's can.
func (g *Game) MayInterlace() bool { return g.Description.HasROM() || g.Description.Core != nil }

// PictureSize is that of the first picture that the game draws.
func (g *Game) PictureSize() (size image.Point, err error) {
	probe, err := g.New(Options{})
	if err != nil {
		return size, err
	}
	defer func() { err = errors.Join(err, probe.Close()) }()
	for range probeFrames {
		if err := probe.Advance(Inputs{}, true); err != nil {
			return size, err
		}
		if picture, err := probe.Picture(); err != nil || picture.Width*picture.Height > 0 {
			return image.Pt(picture.Width, picture.Height), err
		}
	}
	return blankPicture, nil
}

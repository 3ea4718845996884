package external

import (
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
)

const maxSide = 4096

// pixelFormat says where a pixel's colours are among its bytes.
type pixelFormat struct{ size, red, blue int }

var pixelFormats = map[string]pixelFormat{"rgb": {3, 0, 2}, "rgba": {4, 0, 2}, "bgra": {4, 2, 0}}

// screen is the last picture that was fetched.
type screen struct {
	picture sim.Picture
	bytes   []byte
	// stale is set if a frame has been shown since, and watched once a picture has been asked for.
	stale, watched bool
}

// Picture is fetched only now, so that a match which nobody watches costs none.
func (g *Instance) Picture() (sim.Picture, error) {
	if !g.backend.can[canPicture] {
		return sim.Picture{}, sim.NoPicture
	}
	g.screen.watched = true
	err := g.keepPicture()
	return g.screen.picture, err
}

// keepPicture comes before the state leaves a shown frame, for a game may draw only when asked.
func (g *Instance) keepPicture() error {
	if !g.screen.stale || !g.screen.watched {
		return nil
	}
	g.screen.stale = false
	var width, height int
	var format pixelFormat
	_, err := g.exchange([]byte("picture"), func() error {
		line, err := g.receive("picture")
		if err != nil {
			return err
		}
		words := line.Words()
		var okWidth, okHeight bool
		width, okWidth = number(words, 0, 1, maxSide)
		height, okHeight = number(words, 1, 1, maxSide)
		if !okWidth || !okHeight || len(words) != 4 || pixelFormats[words[2]].size == 0 {
			return g.process.Nonsense(line, "picture WIDTH HEIGHT rgb|rgba|bgra DATA, of up to 4096 pixels each way")
		}
		format = pixelFormats[words[2]]
		want := width * height * format.size
		if g.screen.bytes, err = g.process.Data(words[3], want, g.screen.bytes); err == nil && len(g.screen.bytes) != want {
			return g.process.Fail("sent %d bytes for a picture of %d by %d in %s, which has %d", len(g.screen.bytes), width, height, words[2], want)
		}
		return err
	})
	if err == nil {
		g.screen.decode(width, height, format)
	}
	return err
}

func (s *screen) decode(width, height int, format pixelFormat) {
	pixels := slices.Grow(s.picture.RGB888[:0], width*height)[:width*height]
	for i := range pixels {
		pixel := s.bytes[i*format.size:]
		pixels[i] = uint32(pixel[format.red])<<16 | uint32(pixel[1])<<8 | uint32(pixel[format.blue])
	}
	s.picture = sim.Picture{Width: width, Height: height, RGB888: pixels}
}

package playback

import (
	"fmt"
	"testing"

	"github.com/snesbench/snesbench/internal/sim"
)

// counter shows the number of the last frame that was drawn.
type counter struct {
	sim.Instance
	drawn uint16
}

func (c *counter) Picture() (sim.Picture, error) {
	return sim.Picture{Width: 1, Height: 1, BGR555: []uint16{c.drawn}}, nil
}

func TestASheetKeepsEvenlySpacedPicturesUnderTheirOwnFrames(t *testing.T) {
	game := &counter{}
	s, drawn := sheet{instance: game, stride: 1}, 0
	for frames := range uint16(5000) {
		if s.needsShown() {
			game.drawn, drawn = frames+1, drawn+1
		}
		if err := s.frame(); err != nil || len(s.shots) > mostShots || frames > mostShots && len(s.shots) < mostShots/2 {
			t.Fatalf("frame %d: %d pictures, %v", frames, len(s.shots), err)
		}
	}
	for i, shot := range s.shots {
		if want := (i + 1) * 128; int(shot.Picture.BGR555[0]) != want || shot.Figure != fmt.Sprint("frame ", want) {
			t.Errorf("picture %d is of frame %d, and says %s", i, shot.Picture.BGR555[0], shot.Figure)
		}
	}
	if drawn > 500 {
		t.Errorf("%d frames were drawn", drawn)
	}
}

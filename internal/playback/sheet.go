package playback

import (
	"errors"
	"fmt"
	"image/png"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/video"
)

const (
	sheetColumns = 6
	// mostShots leaves the last of seven rows a place for the final picture.
	mostShots = 7*sheetColumns - 1
)

// sheet keeps evenly spaced pictures of a play. If that is longer than was known,
// it drops every other one whenever it has too many.
type sheet struct {
	instance sim.Instance
	// first is the number of frames before those that it is told of.
	first, frames, stride int
	shots                 []video.Tile
}

// needsShown reports whether the next frame is a field of a picture to keep.
func (s *sheet) needsShown() bool { return s.stride-s.frames%s.stride <= fieldsInPicture }

func (s *sheet) frame() error {
	if s.frames++; s.frames%s.stride != 0 {
		return nil
	}
	if err := s.shoot(); err != nil || len(s.shots) <= mostShots {
		return err
	}
	for i := range len(s.shots) / 2 {
		s.shots[i] = s.shots[2*i+1]
	}
	s.shots, s.stride = s.shots[:len(s.shots)/2], 2*s.stride
	return nil
}

func (s *sheet) shoot() error {
	picture, err := s.instance.Picture()
	s.shots = append(s.shots, video.Tile{Picture: picture.Clone(), Figure: fmt.Sprint("frame ", s.first+s.frames)})
	return err
}

func (s *sheet) write(out *files.Output) error {
	if s.frames%s.stride != 0 {
		if err := s.shoot(); err != nil {
			return err
		}
	}
	if len(s.shots) == 0 || s.shots[len(s.shots)-1].Picture.Width == 0 {
		return errors.New("no contact sheet: the game has not drawn a picture yet; play more frames")
	}
	whole, err := video.Sheet(s.shots, sheetColumns)
	if err != nil {
		return err
	}
	return png.Encode(out, whole)
}

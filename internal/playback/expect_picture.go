package playback

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/video"
)

const (
	maxPictureBytes = 64 * files.MiB
	maxPictureSide  = 4096
)

// DifferencePath is where the picture of a failure goes, or empty for a condition.
func (e Expectation) DifferencePath() string {
	if e.Picture == "" {
		return ""
	}
	name := strings.TrimSuffix(e.Picture, filepath.Ext(e.Picture))
	if e.Frame != AtEnd {
		name += fmt.Sprint(".", e.Frame)
	}
	return name + ".diff.png"
}

func readPicture(path string) (p sim.Picture, _ error) {
	data, err := files.Read(path, maxPictureBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return p, fmt.Errorf("%w: --screenshot makes the picture to expect", err)
	} else if err != nil {
		return p, err
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return p, fmt.Errorf("%s is not a whole PNG or BMP picture (%w)", path, err)
	case format == "jpeg":
		return p, fmt.Errorf("%s is a JPEG, which does not keep the exact pixels: expect a PNG", path)
	case max(config.Width, config.Height) > maxPictureSide:
		return p, fmt.Errorf("%s is %dx%d, and the limit is %d pixels a side", path, config.Width, config.Height, maxPictureSide)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return p, fmt.Errorf("%s is damaged (%w)", path, err)
	}
	p.Width, p.Height = config.Width, config.Height
	for i := range p.Width * p.Height {
		r, g, b, _ := decoded.At(i%p.Width, i/p.Width).RGBA()
		p.RGB888 = append(p.RGB888, r>>8<<16|g>>8<<8|b>>8)
	}
	return p, nil
}

// enlargement gives a picture at the size of a file that holds it enlarged by whole factors.
func enlargement(p sim.Picture, width, height int) (_ sim.Picture, fits bool) {
	if p.Width*p.Height == 0 || width*height == 0 || width%p.Width != 0 || height%p.Height != 0 {
		return p, false
	}
	large := sim.Picture{Width: width, Height: height, RGB888: make([]uint32, width*height)}
	for i := range large.RGB888 {
		large.RGB888[i] = p.RGB(i/width*p.Height/height*p.Width + i%width*p.Width/width)
	}
	return large, true
}

func (j *judge) comparePicture(a awaited, v *Verdict) error {
	shown, err := j.instance.Picture()
	if err != nil {
		return err
	}
	if v.Frame == 0 || shown.Width == 0 {
		v.Found = "the game has not drawn a picture yet"
		return nil
	}
	tiles := []video.Tile{{Picture: a.picture, Name: "expected"}, {Picture: shown, Name: "found", Figure: fmt.Sprint("frame ", v.Frame)}}
	found, fits := enlargement(shown, a.picture.Width, a.picture.Height)
	if !fits {
		v.Found = fmt.Sprintf("the picture is %dx%d, and the file's %dx%d", shown.Width, shown.Height, a.picture.Width, a.picture.Height)
		return j.writeDifference(a, v, tiles)
	}
	// Emulators widen five bits to eight in different ways.
	significant := uint32(0xffffff)
	if shown.BGR555 != nil {
		significant = 0xf8f8f8
	}
	var box image.Rectangle
	wrong := 0
	lit := video.Difference(found, func(i int) bool {
		if (found.RGB(i)^a.picture.RGB(i))&significant == 0 {
			return false
		}
		box, wrong = box.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(i%found.Width, i/found.Width))), wrong+1
		return true
	})
	if v.Met, v.Found = wrong == 0, "every pixel agrees"; v.Met {
		return nil
	}
	v.Found = fmt.Sprintf("%d of %d pixels differ, in columns %d to %d of rows %d to %d", wrong, len(found.RGB888), box.Min.X, box.Max.X-1, box.Min.Y, box.Max.Y-1)
	return j.writeDifference(a, v, append(tiles, video.Tile{Picture: lit, Name: "difference", Figure: fmt.Sprint(wrong, " pixels")}))
}

func (j *judge) writeDifference(a awaited, v *Verdict, tiles []video.Tile) error {
	v.Difference = a.DifferencePath()
	if slices.ContainsFunc(j.verdicts, func(earlier Verdict) bool { return earlier.Difference == v.Difference }) {
		v.Difference = "" // as of a.png and a.bmp
		return nil
	}
	sheet, err := video.Sheet(tiles, len(tiles))
	if err != nil {
		return err
	}
	out, err := j.staged.Overwrite(v.Difference)
	if err != nil {
		v.Found, v.Difference = fmt.Sprintf("%s (%v)", v.Found, err), "" // the verdict matters more
		return nil
	}
	return png.Encode(out, sheet)
}

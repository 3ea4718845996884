package video

import (
	"context"
	"image"
	"strconv"

	"github.com/snesbench/snesbench/internal/sim"
)

// CreateSolo is Create for one machine, which has no telemetry. Its frames go to Solo.
func CreateSolo(ctx context.Context, path string, options Options) (*Writer, error) {
	s, err := newTypesetter(options)
	if err != nil {
		return nil, err
	}
	s.image = image.NewRGBA(image.Rect(0, 0, s.panel.X, s.panel.Y+captionHeight))
	return start(ctx, path, s)
}

// Solo adds the picture that so many frames end on, with the sound since the last.
func (w *Writer) Solo(picture sim.Picture, frames int, sound []int16) error {
	s := w.stage
	paint(s.image, image.Rectangle{Max: s.panel}, picture)
	s.writeStrip(image.Rect(0, s.panel.Y, s.panel.X, s.image.Rect.Max.Y), s.Caption, "frame "+strconv.Itoa(frames))
	return w.stream.write(s.image, w.track.next(sound))
}

// writeStrip fills a strip with a name on the left and a figure on the right.
func (s *stage) writeStrip(strip image.Rectangle, name, figure string) {
	const descent = 9
	fill(s.image, strip, background)
	baseline, right := strip.Max.Y-descent, strip.Max.X-margin-s.note.width(figure)
	s.note.write(s.image, right, baseline, figure, bright)
	strip.Max.X = right - margin
	s.note.write(s.image.SubImage(strip).(*image.RGBA), strip.Min.X+margin, baseline, name, muted)
}

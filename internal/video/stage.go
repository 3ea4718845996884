package video

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
)

// The layout, in pixels. All are even, so that doubled pixels line up with chroma.
const (
	margin        = 12
	bandHeight    = 116
	captionHeight = 28
	outlineWidth  = 4
)

var (
	black      = color.RGBA{0, 0, 0, 0xff}
	background = color.RGBA{0x10, 0x12, 0x1c, 0xff}
	well       = color.RGBA{0x1c, 0x20, 0x30, 0xff}
	bright     = color.RGBA{0xf4, 0xf6, 0xfc, 0xff}
	muted      = color.RGBA{0x98, 0xa0, 0xb8, 0xff}
	guessBlue  = color.RGBA{0x3c, 0x48, 0x70, 0xff}
	rollPink   = color.RGBA{0xff, 0x3c, 0x88, 0xff}
	stallGold  = color.RGBA{0xff, 0xc8, 0x38, 0xff}
	// None of these has as much red as blue, by which a lit pixel is told from a grey one.
	playerColours = [...]color.RGBA{
		{0x38, 0xe0, 0xd0, 0xff}, {0xff, 0x88, 0x48, 0xff}, {0xb8, 0x90, 0xff, 0xff}, {0x98, 0xe8, 0x48, 0xff},
		{0x58, 0xa8, 0xff, 0xff}, {0xff, 0xa8, 0xc8, 0xff}, {0xf0, 0xe8, 0x90, 0xff}, {0xff, 0x58, 0x50, 0xff},
	}
)

func (p *Peer) colour() color.RGBA {
	if p.Spectator {
		return muted
	}
	return playerColours[p.Number-1]
}

// stage draws the frames of one video.
type stage struct {
	Options
	image   *image.RGBA
	panel   image.Point
	columns int

	title, figure, label, note *typeface
	// seen, truth and lit are a panel's size, for finding wrong pixels.
	seen, truth, lit *image.RGBA
}

// newTypesetter is a stage that has no image yet.
func newTypesetter(options Options) (*stage, error) {
	s := &stage{Options: options, panel: panelSize(options.Picture)}
	var errs [4]error
	s.title, errs[0] = newTypeface(gobold.TTF, 17, 1)
	s.figure, errs[1] = newTypeface(gobold.TTF, 20, 0)
	s.label, errs[2] = newTypeface(gomedium.TTF, 12, 1)
	s.note, errs[3] = newTypeface(gomedium.TTF, 14, 0)
	return s, errors.Join(errs[:]...)
}

func newStage(options Options) (*stage, error) {
	s, err := newTypesetter(options)
	if err != nil {
		return nil, err
	}
	panels := options.Peers
	if options.Truth {
		panels++
		area := image.Rectangle{Max: s.panel}
		s.seen, s.truth, s.lit = image.NewRGBA(area), image.NewRGBA(area), image.NewRGBA(area)
	}
	rows := 1
	for (rows+1)*(rows+1) <= panels {
		rows++
	}
	s.columns = (panels + rows - 1) / rows
	last := s.panelAt(panels - 1)
	s.image = image.NewRGBA(image.Rect(0, 0, margin+s.columns*(s.panel.X+margin), last.Max.Y+captionHeight))
	fill(s.image, s.image.Rect, background)
	s.drawCaption()
	return s, nil
}

func (s *stage) drawCaption() {
	const name, descent = "snesbench", 8
	baseline, right := s.image.Rect.Max.Y-descent, s.image.Rect.Max.X-margin-s.note.width(name)
	s.note.write(s.image, right, baseline, name, bright)
	caption := s.Caption
	if s.Slow > 1 {
		caption = fmt.Sprintf("1/%d speed  ·  %s", s.Slow, caption)
	}
	room := s.image.SubImage(image.Rect(0, 0, right-margin, s.image.Rect.Max.Y)).(*image.RGBA)
	s.note.write(room, margin, baseline, caption, muted)
}

// panelAt is where the picture of a panel goes, counting in the order of reading.
func (s *stage) panelAt(index int) image.Rectangle {
	row, column := index/s.columns, index%s.columns
	return image.Rectangle{Max: s.panel}.Add(image.Pt(margin+column*(s.panel.X+margin), bandHeight+row*(bandHeight+s.panel.Y+margin)))
}

// draw returns the frame, which is valid until the next call.
func (s *stage) draw(peers []*Peer) *image.RGBA {
	for i, p := range peers {
		area := s.panelAt(i)
		s.outline(area, p)
		paint(s.image, area, p.Picture)
		if p.Absent {
			dim(s.image.SubImage(area).(*image.RGBA))
		}
		s.bandOver(area).drawPeer(p)
	}
	if s.Truth {
		s.drawTruth(s.panelAt(len(peers)), peers)
	}
	return s.image
}

// outline frames the picture of a rollback or a stall, and covers none of it.
func (s *stage) outline(area image.Rectangle, p *Peer) {
	colour := background
	if p.Rollback > 0 {
		colour = rollPink
	} else if p.Stalled {
		colour = stallGold
	}
	outer := area.Inset(-outlineWidth)
	for _, edge := range []image.Rectangle{
		{outer.Min, image.Pt(outer.Max.X, area.Min.Y)}, {image.Pt(outer.Min.X, area.Max.Y), outer.Max},
		{outer.Min, image.Pt(area.Min.X, outer.Max.Y)}, {image.Pt(area.Max.X, outer.Min.Y), outer.Max},
	} {
		fill(s.image, edge, colour)
	}
}

// drawTruth shows the first peer's frame as it really was. Over it each peer's
// wrong pixels are lit in that peer's colour, and in white where several were wrong.
func (s *stage) drawTruth(area image.Rectangle, peers []*Peer) {
	fill(s.lit, s.lit.Rect, black)
	wrong := make([]int, len(peers))
	for i, p := range peers {
		if !p.HasTruth || p.Absent {
			continue
		}
		paint(s.seen, s.seen.Rect, p.Picture)
		paint(s.truth, s.truth.Rect, p.Truth)
		if i == 0 {
			copy(s.lit.Pix, s.truth.Pix)
			dim(s.lit)
		}
		eachDifference(s.seen, s.truth, func(offset int) {
			wrong[i]++
			pixel, colour := s.lit.Pix[offset:offset+3], p.colour()
			if isLit := pixel[0] != pixel[2]; isLit {
				colour = bright
			}
			pixel[0], pixel[1], pixel[2] = colour.R, colour.G, colour.B
		})
	}
	draw.Draw(s.image, area, s.lit, image.Point{}, draw.Src)
	s.bandOver(area).drawTruth(peers, wrong)
}

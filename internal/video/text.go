package video

import (
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// typeface draws text, and keeps each glyph that it has drawn.
type typeface struct {
	face   font.Face
	glyphs map[rune]glyph
	// tracking is the extra space after each letter.
	tracking int
}

type glyph struct {
	mask    *image.Alpha // placed relative to the pen
	advance int
}

// coverageStep limits edges to six shades, which leaves a GIF's palette to the game.
const coverageStep = 51

func newTypeface(file []byte, pixels float64, tracking int) (*typeface, error) {
	parsed, err := opentype.Parse(file)
	if err != nil {
		return nil, err
	}
	const pointsPerInch = 72
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: pixels, DPI: pointsPerInch, Hinting: font.HintingFull})
	return &typeface{face, map[rune]glyph{}, tracking}, err
}

func (t *typeface) glyph(letter rune) glyph {
	g, ok := t.glyphs[letter]
	if ok {
		return g
	}
	bounds, mask, origin, advance, _ := t.face.Glyph(fixed.Point26_6{}, letter)
	g = glyph{image.NewAlpha(bounds), advance.Round() + t.tracking}
	if mask != nil {
		draw.Draw(g.mask, bounds, mask, origin, draw.Src)
	}
	for i, coverage := range g.mask.Pix {
		g.mask.Pix[i] = uint8((int(coverage) + coverageStep/2) / coverageStep * coverageStep)
	}
	t.glyphs[letter] = g
	return g
}

func (t *typeface) width(text string) (width int) {
	for _, letter := range text {
		width += t.glyph(letter).advance
	}
	return width
}

// write draws text from a point on its baseline, and returns where it ends.
func (t *typeface) write(on *image.RGBA, x, y int, text string, ink color.RGBA) int {
	source := image.NewUniform(ink)
	for _, letter := range text {
		if x >= on.Rect.Max.X {
			break
		}
		g := t.glyph(letter)
		draw.DrawMask(on, g.mask.Rect.Add(image.Pt(x, y)), source, image.Point{}, g.mask, g.mask.Rect.Min, draw.Over)
		x += g.advance
	}
	return x
}

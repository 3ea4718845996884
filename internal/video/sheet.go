package video

import (
	"image"

	"github.com/snesbench/snesbench/internal/sim"
)

// Tile is one picture of a sheet, with the words under it.
type Tile struct {
	Picture      sim.Picture
	Name, Figure string
}

// Sheet lays pictures out in rows of so many. The last one gives their size.
func Sheet(tiles []Tile, columns int) (*image.RGBA, error) {
	const gap, widestTile = 4, 400
	last := tiles[len(tiles)-1].Picture
	size := panelSize(image.Pt(max(last.Width, 1), max(last.Height, 1)))
	if columns > 3 && size.X > widestTile {
		size = size.Div(2)
	}
	s, err := newTypesetter(Options{Picture: size})
	if err != nil {
		return nil, err
	}
	columns = min(columns, len(tiles))
	cell := size.Add(image.Pt(gap, captionHeight))
	s.image = image.NewRGBA(image.Rect(0, 0, gap+columns*cell.X, gap+(len(tiles)+columns-1)/columns*cell.Y))
	fill(s.image, s.image.Rect, background)
	for i, tile := range tiles {
		area := image.Rectangle{Max: size}.Add(image.Pt(gap+i%columns*cell.X, gap+i/columns*cell.Y))
		paint(s.image, area, tile.Picture)
		s.writeStrip(image.Rect(area.Min.X, area.Max.Y, area.Max.X, area.Max.Y+captionHeight), tile.Name, tile.Figure)
	}
	return s.image, nil
}

// Difference is a picture in dark grey, on which the pixels that are wrong are lit.
func Difference(picture sim.Picture, wrong func(pixel int) bool) sim.Picture {
	grey := picture.Image()
	dim(grey)
	lit := sim.Picture{Width: picture.Width, Height: picture.Height, RGB888: make([]uint32, picture.Width*picture.Height)}
	for i := range lit.RGB888 {
		colour := grey.RGBAAt(i%lit.Width, i/lit.Width)
		if wrong(i) {
			colour = rollPink
		}
		lit.RGB888[i] = uint32(colour.R)<<16 | uint32(colour.G)<<8 | uint32(colour.B)
	}
	return lit
}

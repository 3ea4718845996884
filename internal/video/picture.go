package video

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"

	"github.com/snesbench/snesbench/internal/sim"
)

// leastPanelWidth is the room that a band needs.
const leastPanelWidth = 480

// panelSize is a whole multiple of the game's usual picture, so that pixels stay
// sharp. A SNES's is doubled, which gives hi-res and interlace a pixel each.
func panelSize(picture image.Point) image.Point {
	if picture.X >= 2*picture.Y {
		picture.Y *= 2 // hi-res: its pixels are half as wide as they are high
	}
	size := picture.Mul((leastPanelWidth + picture.X - 1) / picture.X)
	// Chroma subsampling needs even sizes.
	return image.Pt(size.X+size.X%2, size.Y+size.Y%2)
}

// fit is where a picture goes in a panel. Along each axis it takes a whole
// multiple of its size if that nearly fills the panel, and is stretched if not.
func fit(picture sim.Picture, panel image.Rectangle) image.Rectangle {
	along := func(pixels, room int) (margin, size int) {
		if size = room / pixels * pixels; size*10 < room*9 {
			size = room
		}
		return (room - size) / 4 * 2, size
	}
	left, width := along(picture.Width, panel.Dx())
	top, height := along(picture.Height, panel.Dy())
	return image.Rect(left, top, left+width, top+height).Add(panel.Min)
}

func fill(on *image.RGBA, area image.Rectangle, colour color.RGBA) {
	draw.Draw(on, area, image.NewUniform(colour), image.Point{}, draw.Src)
}

// paint scales a picture into a panel, by nearest neighbour.
func paint(on *image.RGBA, panel image.Rectangle, picture sim.Picture) {
	if picture.Width*picture.Height == 0 {
		fill(on, panel, black)
		return
	}
	area := fit(picture, panel)
	if area != panel {
		fill(on, panel, black)
	}
	width, height := area.Dx(), area.Dy()
	var above []byte
	for y := range height {
		row := on.Pix[on.PixOffset(area.Min.X, area.Min.Y+y):][:width*pixelBytes]
		line := y * picture.Height / height
		if y > 0 && line == (y-1)*picture.Height/height {
			copy(row, above)
			continue
		}
		// The column is x*picture.Width/width, without a division for each pixel.
		for x, source, rest := 0, line*picture.Width, 0; x < width; x++ {
			binary.BigEndian.PutUint32(row[x*pixelBytes:], picture.RGB(source)<<8|0xff)
			for rest += picture.Width; rest >= width; rest -= width {
				source++
			}
		}
		above = row
	}
}

// eachDifference visits the offset in Pix of each pixel on which two images of one size differ.
func eachDifference(a, b *image.RGBA, visit func(offset int)) {
	for i := 0; i < len(a.Pix); i += pixelBytes {
		if binary.LittleEndian.Uint32(a.Pix[i:]) != binary.LittleEndian.Uint32(b.Pix[i:]) {
			visit(i)
		}
	}
}

// dim turns an image into a dark grey one, against which lit pixels stand out.
func dim(picture *image.RGBA) {
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		dimRow(picture.Pix[picture.PixOffset(picture.Rect.Min.X, y):][:picture.Rect.Dx()*pixelBytes])
	}
}

func dimRow(row []byte) {
	for i := 0; i < len(row); i += pixelBytes {
		p := row[i : i+3 : i+3]
		// Brightness is about 2 parts red, 5 green and 1 blue; this is half of it, in 16 shades.
		grey := uint8((2*int(p[0]) + 5*int(p[1]) + int(p[2])) / 16 &^ 7)
		p[0], p[1], p[2] = grey, grey, grey
	}
}

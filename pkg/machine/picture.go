package machine

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
)

// Picture is a frame from scanline 1 down, after brightness: 256 or 512 pixels
// wide, and 224 or 239 high, or twice that with both fields woven when interlaced.
type Picture struct {
	Width, Height int
	// Pixels are BGR555, red in the low bits, row after row.
	Pixels []uint16
}

const (
	lowResWidth    = 256
	ordinaryLines  = 224
	overscanLines  = 239
	overscanMargin = 7 // the lines above the middle 224
)

// Canonical returns the form in which emulators' pictures are compared: the
// middle 224 lines, halved in each direction in which every pair is equal. The
// pixels are appended to buffer[:0].
func (p Picture) Canonical(buffer []uint16) Picture {
	top, height, dx, dy := 0, p.Height, 1, 1
	if fields := height / overscanLines; height%overscanLines == 0 {
		top, height = fields*overscanMargin, fields*ordinaryLines
	}
	pixels := p.Pixels[top*p.Width:][:p.Width*height]
	if p.Width > lowResWidth && pairsEqual(pixels, 1) {
		dx = 2
	}
	if height > ordinaryLines && pairsEqual(pixels, p.Width) {
		dy = 2
	}
	buffer = buffer[:0]
	for y := 0; y < height; y += dy {
		row := pixels[y*p.Width:][:p.Width]
		if dx == 1 {
			buffer = append(buffer, row...)
			continue
		}
		for x := 0; x < len(row); x += dx {
			buffer = append(buffer, row[x])
		}
	}
	return Picture{p.Width / dx, height / dy, buffer}
}

// pairsEqual reports whether each even run of size pixels equals the run after it.
func pairsEqual(pixels []uint16, size int) bool {
	for ; len(pixels) >= 2*size; pixels = pixels[2*size:] {
		for i := range size {
			if pixels[i] != pixels[size+i] {
				return false
			}
		}
	}
	return true
}

// CRC is the CRC-32 (IEEE) of the canonical picture as little-endian words.
func (p Picture) CRC() uint32 {
	pixels := p.Canonical(make([]uint16, 0, len(p.Pixels))).Pixels
	data := make([]byte, 2*len(pixels))
	for i, pixel := range pixels {
		binary.LittleEndian.PutUint16(data[2*i:], pixel)
	}
	return crc32.ChecksumIEEE(data)
}

// Image converts the picture to 8 bits a channel.
func (p Picture) Image() *image.RGBA {
	channel := func(bits uint16) uint8 { return uint8(bits&31<<3 | bits&31>>2) }
	img := image.NewRGBA(image.Rect(0, 0, p.Width, p.Height))
	for i, pixel := range p.Pixels {
		img.SetRGBA(i%p.Width, i/p.Width, color.RGBA{channel(pixel), channel(pixel >> 5), channel(pixel >> 10), 0xff})
	}
	return img
}

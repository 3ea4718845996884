package sim

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"slices"
)

// Picture is a frame's pixels in rows without padding. At most one of the two
// slices is set; neither is before the first shown frame.
type Picture struct {
	Width, Height int
	// BGR555 has red in the low bits.
	BGR555 []uint16
	// RGB888 is 0x00RRGGBB, for games with more than 5 bits a channel.
	RGB888 []uint32
}

// Clone returns a picture that outlives the instance's next frame.
func (p Picture) Clone() Picture {
	p.BGR555, p.RGB888 = slices.Clone(p.BGR555), slices.Clone(p.RGB888)
	return p
}

// RGB is pixel i as 0x00RRGGBB.
func (p Picture) RGB(i int) uint32 {
	if p.RGB888 != nil {
		return p.RGB888[i]
	}
	c := uint32(p.BGR555[i])
	wide := c&31<<16 | c>>5&31<<8 | c>>10&31
	// Repeating the top bits below makes 31 full white.
	return wide<<3 | wide>>2&0x070707
}

// CRC is the CRC-32 of the pixels as little-endian BGR555 words.
func (p Picture) CRC() uint32 {
	var crc uint32
	row := make([]byte, 2*p.Width)
	for y := range p.Height {
		if p.RGB888 == nil {
			for x, c := range p.BGR555[y*p.Width:][:p.Width] {
				binary.LittleEndian.PutUint16(row[2*x:], c)
			}
		} else {
			for x, c := range p.RGB888[y*p.Width:][:p.Width] {
				binary.LittleEndian.PutUint16(row[2*x:], uint16(c>>19&31|c>>11&31<<5|c>>3&31<<10))
			}
		}
		crc = crc32.Update(crc, crc32.IEEETable, row)
	}
	return crc
}

// Image copies the picture into an opaque image.
func (p Picture) Image() *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, p.Width, p.Height))
	for i := range p.Width * p.Height {
		binary.BigEndian.PutUint32(img.Pix[4*i:], p.RGB(i)<<8|0xff)
	}
	return img
}

// Equal reports whether two pictures of one game are the same.
func (p Picture) Equal(other Picture) bool {
	return p.Width == other.Width && slices.Equal(p.BGR555, other.BGR555) && slices.Equal(p.RGB888, other.RGB888)
}

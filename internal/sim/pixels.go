package sim

import (
	"encoding/binary"
	"image"
	"math/bits"
	"slices"
	"sync"
)

const (
	channels = 3
	colours  = 1 << 15
)

// AppendRGB appends red, green and blue for a part of a picture, stretched first
// to a size by taking the nearest pixels. Before a game has drawn, they are black.
func (p Picture) AppendRGB(to []byte, size image.Point, part image.Rectangle) []byte {
	start, stride := len(to), channels*part.Dx()
	to = slices.Grow(to, stride*part.Dy())[:start+stride*part.Dy()]
	for y := part.Min.Y; y < part.Max.Y; y++ {
		row, line := to[start+(y-part.Min.Y)*stride:][:stride], y*p.Height/size.Y*p.Width
		x := part.Min.X
		if p.Width*p.Height == 0 {
			clear(row)
			continue
		}
		if p.Width == size.X && p.RGB888 == nil {
			x += widen(row, p.BGR555[line+x:line+part.Max.X])
		}
		for ; x < part.Max.X; x++ {
			from := x
			if p.Width != size.X {
				from = x * p.Width / size.X
			}
			rgb, pixel := p.RGB(line+from), row[channels*(x-part.Min.X):][:channels]
			pixel[0], pixel[1], pixel[2] = byte(rgb>>16), byte(rgb>>8), byte(rgb)
		}
	}
	return to
}

// wideColours has the three bytes of each BGR555 colour, red lowest.
var wideColours = sync.OnceValue(func() *[colours]uint32 {
	table := new([colours]uint32)
	for colour := range table {
		table[colour] = bits.ReverseBytes32(Picture{BGR555: []uint16{uint16(colour)}}.RGB(0)) >> 8
	}
	return table
})

// widen converts pixels four at a time, and says how many it has done.
func widen(to []byte, from []uint16) (done int) {
	table := wideColours()
	for done = len(from) &^ 3; len(from) >= 4 && len(to) >= 4*channels; from, to = from[4:], to[4*channels:] {
		a, b, c, d := table[from[0]%colours], table[from[1]%colours], table[from[2]%colours], table[from[3]%colours]
		binary.LittleEndian.PutUint64(to, uint64(a)|uint64(b)<<24|uint64(c)<<48)
		binary.LittleEndian.PutUint32(to[8:], c>>16|d<<8)
	}
	return done
}

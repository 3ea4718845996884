package assets

import "encoding/binary"

const tileSize = 8

// Fields of a tilemap entry.
const (
	paletteShift = 10
	highPriority = 1 << 13
)

// tile encodes the 8 by 8 pixels at (left, top) in the PPU's planar format.
func (c *canvas) tile(left, top, depth int) []byte {
	data := make([]byte, depth*tileSize)
	for plane := range depth {
		for y := range tileSize {
			row := &data[plane/2*2*tileSize+y*2+plane%2]
			for x := range tileSize {
				*row = *row<<1 | c.at(left+x, top+y)>>plane&1
			}
		}
	}
	return data
}

// tiles encodes the whole canvas, row by row.
func (c *canvas) tiles(depth int) []byte {
	var data []byte
	for top := 0; top < c.height; top += tileSize {
		for left := 0; left < c.width; left += tileSize {
			data = append(data, c.tile(left, top, depth)...)
		}
	}
	return data
}

// tileset collects the distinct tiles of background layers.
type tileset struct {
	depth   int
	data    []byte
	numbers map[string]int
}

// newTileset starts a set with the given tiles, which keep their numbers.
func newTileset(depth int, fixed []byte) *tileset {
	return &tileset{depth: depth, data: fixed, numbers: map[string]int{}}
}

// tilemap adds a picture's tiles to the set and returns its map.
func (s *tileset) tilemap(c *canvas, attributes func(top int) int) []byte {
	var entries []byte
	for top := 0; top < c.height; top += tileSize {
		for left := 0; left < c.width; left += tileSize {
			tile := c.tile(left, top, s.depth)
			number, known := s.numbers[string(tile)]
			if !known {
				number = len(s.data) / len(tile)
				s.numbers[string(tile)] = number
				s.data = append(s.data, tile...)
			}
			entries = binary.LittleEndian.AppendUint16(entries, uint16(number|attributes(top)))
		}
	}
	return entries
}

package sa1

import (
	"encoding/binary"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

// The bits of CDMA.
const (
	cdmaDepth      = 0x03
	cdmaWidthShift = 2
	cdmaWidthBits  = 0x07
	cdmaEnd        = 0x80

	maxWidthLog = 5 // 32 tiles
	tileSize    = 8
)

func (d *dma) writeCDMA(value uint8) {
	if d.cdma = value; value&cdmaEnd != 0 {
		d.converting = false
	}
}

// planes is the number of bits a pixel, and so of bytes in a row of a tile.
func (d *dma) planes() int { return int("\x08\x04\x02\x02"[d.cdma&cdmaDepth]) }

// writePlanes stores a row of pixels in I-RAM as the PPU's tiles have it, with planes interleaved in pairs.
func (s *SA1) writePlanes(offset int, pixels *[tileSize]byte) {
	row := binary.LittleEndian.Uint64(pixels[:])
	for plane := range s.dma.planes() {
		s.poke(inIRAM, offset+cart.PlaneOffset(plane), cart.Plane(row, plane))
	}
}

// readConverted is conversion of type 1: the console reads a packed bitmap at
// SDA as if it were tiles. The first byte of each tile converts it, into I-RAM at DDA.
func (s *SA1) readConverted(offset int) uint8 {
	d := &s.dma
	planes := d.planes()
	tileBytes := planes * tileSize
	bitmap, buffer := int(d.source%bwramSpace), int(d.destination%iramSize)
	if offset&(tileBytes-1) == 0 {
		width := 1 << min(d.cdma>>cdmaWidthShift&cdmaWidthBits, maxWidthLog)
		tile := (offset - bitmap) & (max(len(s.bwram), 1) - 1) / tileBytes
		corner := bitmap + (tile/width*tileSize*width+tile%width)*planes
		for y := range tileSize {
			start := corner + y*width*planes
			var packed uint64
			for i := range planes {
				packed |= uint64(s.peek(inBWRAM, start+i, 0)) << (8 * i)
			}
			var pixels [tileSize]byte
			for x := range pixels {
				pixels[x], packed = uint8(packed), packed>>planes
			}
			s.writePlanes(buffer+2*y, &pixels)
		}
	}
	return s.iram[(buffer+offset&(tileBytes-1))%iramSize]
}

// writeBRF is conversion of type 2: each row of eight pixels goes, as its last
// is written, to the next row of two tiles at DDA.
func (s *SA1) writeBRF(index uint16, value uint8) {
	d := &s.dma
	d.pixels[index] = value
	if index%tileSize != tileSize-1 || d.dcnt&(dcntEnable|dcntConvert|dcntAutomatic) != dcntEnable|dcntConvert {
		return
	}
	tileBytes, row := d.planes()*tileSize, int(d.row%(2*tileSize))
	buffer := int(d.destination%iramSize) &^ (2*tileBytes - 1)
	s.writePlanes(buffer+row/tileSize*tileBytes+row%tileSize*2, (*[tileSize]byte)(d.pixels[row%2*tileSize:]))
	d.row = uint8(row+1) % (2 * tileSize)
}

package sa1

import (
	"encoding/binary"
	"math/bits"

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

func (d *dma) startsTile(offset int) bool { return offset&(d.planes()*tileSize-1) == 0 }

// writePlanes stores a row of pixels, one to a byte, in I-RAM as the PPU's tiles have it.
func (s *SA1) writePlanes(offset, planes int, pixels uint64) {
	for plane := 0; plane < planes; plane += 2 {
		at := offset + cart.PlaneOffset(plane)
		s.iram[at&(iramSize-1)], s.iram[(at+1)&(iramSize-1)] = cart.Plane(pixels, 0), cart.Plane(pixels, 1)
		pixels >>= 2
	}
}

// mayWatchTile reports whether the tile at an offset in I-RAM may matter to the chip's processor.
func (s *SA1) mayWatchTile(offset int) bool {
	const blockSize = 64 // a word of cells, and the largest tile
	l, first := &s.idleLoop, offset%iramSize/blockSize
	return l.phase != traced || l.uses[inIRAM] && l.cells[first]|l.cells[(first+1)%len(l.cells)] != 0
}

// unpack moves each of eight packed pixels to the low bits of a byte of its own.
func unpack(packed uint64, planes int) uint64 {
	switch planes {
	case 2:
		packed = packed&0x00FF | packed&0xFF00<<24
		packed = (packed | packed<<12) & 0x000F000F000F000F
		return packed | packed<<6
	case 4:
		packed = packed&0xFFFF | packed&0xFFFF0000<<16
		packed = (packed | packed<<8) & 0x00FF00FF00FF00FF
		return packed | packed<<4
	}
	return packed
}

// readConverted is conversion of type 1: the console reads a packed bitmap at
// SDA as if it were tiles. The first byte of each tile converts it, into I-RAM at DDA.
func (s *SA1) readConverted(offset int) uint8 {
	d := &s.dma
	if d.startsTile(offset) && len(s.bwram) > 0 {
		planes, bitmap, mask := d.planes(), int(d.source%bwramSpace), len(s.bwram)-1
		widthLog := min(d.cdma>>cdmaWidthShift&cdmaWidthBits, maxWidthLog)
		tile := (offset - bitmap) & mask >> bits.TrailingZeros(uint(planes*tileSize))
		start := bitmap + (tile>>widthLog*tileSize<<widthLog+tile&(1<<widthLog-1))*planes
		for y := range tileSize {
			var packed uint64
			for i := planes - 2; i >= 0; i -= 2 {
				packed = packed<<16 | uint64(s.bwram[(start+i+1)&mask])<<8 | uint64(s.bwram[(start+i)&mask])
			}
			s.writePlanes(int(d.destination%iramSize)+2*y, planes, unpack(packed, planes))
			start += planes << widthLog
		}
		if s.mayWatchTile(int(d.destination % iramSize)) {
			s.invalidateIdle()
		}
	}
	return s.restOfTile(offset)[0]
}

// restOfTile is the converted bytes from the one that stands for offset.
func (s *SA1) restOfTile(offset int) []byte {
	tileBytes := s.dma.planes() * tileSize
	offset &= tileBytes - 1
	from := (int(s.dma.destination%iramSize) + offset) % iramSize
	return s.iram[from:min(from+tileBytes-offset, iramSize)]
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
	s.writePlanes(buffer+row/tileSize*tileBytes+row%tileSize*2, d.planes(), binary.LittleEndian.Uint64(d.pixels[row%2*tileSize:]))
	s.invalidateIdle()
	d.row = uint8(row+1) % (2 * tileSize)
}

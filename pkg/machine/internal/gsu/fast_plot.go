package gsu

import "encoding/binary"

// pen is what plot works out from POR, SCMR and SCBR for every pixel, worked out once.
// It is exact because updatePen follows every change of those.
type pen struct {
	por, scmr, scbr uint8
	ready           bool

	dithers bool
	// A colour is drawn if it has a bit of tested, or if opaque is not 0.
	tested, opaque uint8
	planes         int32
	// The offset in RAM of a row of a tile is the sum of one for its column and one for its row of tiles.
	columns, rows [256 / rowPixels]int32
}

func (g *GSU) updatePen() {
	if p := &g.fast.pen; !p.ready || p.por != g.por || p.scmr != g.scmr || p.scbr != g.scbr {
		g.makePen()
	}
}

func (g *GSU) makePen() {
	const layout = scmrDepth | scmrHeight0 | scmrHeight1
	p := &g.fast.pen
	if !p.ready || (p.por^g.por)&porOBJ != 0 || (p.scmr^g.scmr)&layout != 0 || p.scbr != g.scbr {
		for i := range uint8(len(p.rows)) {
			p.columns[i] = int32(g.rowAddress(i*rowPixels, 0))
			p.rows[i] = int32(g.rowAddress(0, i*rowPixels)) - p.columns[0]
		}
	}
	p.por, p.scmr, p.scbr, p.ready = g.por, g.scmr, g.scbr, true
	p.tested, p.dithers = g.inkRule()
	p.opaque, p.planes = g.por&porOpaque, int32(g.planes())
}

// forwardRowQuickly is forwardRow, with two planes written at a time.
func (g *GSU) forwardRowQuickly() {
	const pairDistance = 16
	if row, p := &g.secondary, &g.fast.pen; row.plotted != 0 {
		planes, mask := transpose(binary.BigEndian.Uint64(row.colors[:])), uint16(row.plotted)*0x0101
		address, ram := int(p.columns[row.x/rowPixels]+p.rows[row.y/8])+int(row.y%8)*2, g.ram
		for left := p.planes; left > 0; left -= 2 {
			at := address & (len(ram) - 1)
			pair := ram[at : at+2 : at+2]
			binary.LittleEndian.PutUint16(pair, binary.LittleEndian.Uint16(pair)&^mask|uint16(planes)&mask)
			address, planes = address+pairDistance, planes>>16
		}
		clocks := p.planes * g.access
		if row.plotted != wholeRow {
			clocks *= 2
		}
		g.now = max(g.now, g.ramReady) + clocks
	}
	g.secondary = g.primary
	g.primary.plotted = 0
}

// transpose moves bit j of byte i to bit i of byte j, by swapping ever larger squares.
func transpose(m uint64) uint64 {
	swapped := (m ^ m>>7) & 0x00AA00AA00AA00AA
	m ^= swapped ^ swapped<<7
	swapped = (m ^ m>>14) & 0x0000CCCC0000CCCC
	m ^= swapped ^ swapped<<14
	swapped = (m ^ m>>28) & 0x00000000F0F0F0F0
	return m ^ swapped ^ swapped<<28
}

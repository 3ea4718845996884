package spc7110

// The stream is an arithmetic code of single bits. Each has a context, which remembers
// its likely value and how sure that is. In mode 0 the bits say how a byte differs from
// the one two before. In modes 1 and 2 they give a pixel of two or four bits, as its
// place in a list that starts with its neighbours' colours and goes on with the latest used.

// confidence is a step of the ladder that a context climbs.
type confidence struct {
	// unlikelyShare is the part of the range, of 128 to 256, that stands for the unlikely value.
	unlikelyShare, afterLikely, afterUnlikely uint8
}

// ladder is fullsnes's three evolution tables.
var ladder = [53]confidence{
	{90, 1, 1}, {37, 2, 6}, {17, 3, 8}, {8, 4, 10}, {3, 5, 12}, {1, 5, 15}, {90, 7, 7}, {63, 8, 19},
	{44, 9, 21}, {32, 10, 22}, {23, 11, 23}, {17, 12, 25}, {12, 13, 26}, {9, 14, 28}, {7, 15, 29}, {5, 16, 31},
	{4, 17, 32}, {3, 18, 34}, {2, 5, 35}, {90, 20, 20}, {72, 21, 39}, {58, 22, 40}, {46, 23, 42}, {38, 24, 44},
	{31, 25, 45}, {25, 26, 46}, {21, 27, 25}, {17, 28, 26}, {14, 29, 26}, {11, 30, 27}, {9, 31, 28}, {8, 32, 29},
	{7, 33, 30}, {5, 34, 31}, {4, 35, 33}, {4, 36, 33}, {3, 37, 34}, {2, 38, 35}, {2, 5, 36}, {88, 40, 39},
	{77, 41, 47}, {67, 42, 48}, {59, 43, 49}, {52, 44, 50}, {46, 45, 51}, {41, 46, 44}, {37, 24, 45}, {86, 48, 47},
	{79, 49, 47}, {71, 50, 48}, {65, 51, 49}, {60, 52, 50}, {55, 43, 51},
}

// evenOdds is the share above which an unlikely value becomes the likely one.
const evenOdds = 80

// lastBitContexts is fullsnes's Mode2ContextTable: where a pixel's fourth bit goes from its third's context.
var lastBitContexts = [15]uint8{3: 15, 17, 19, 21, 23, 25, 25, 25, 25, 25, 27, 29}

type decoder struct {
	mode    uint8  `state:"mode,max=2"`
	address uint32 `state:"address"`

	top      uint8  `state:"top"`
	code     uint16 `state:"code"` // its high byte is compared with top
	bitsLeft uint8  `state:"bits_left,max=8"`

	step   [32]uint8 `state:"step,max=52"`
	likely [32]uint8 `state:"likely,max=1"`

	// pixels are the latest, the last in the lowest bits.
	pixels    uint32    `state:"pixels"`
	aboveLeft uint8     `state:"above_left,max=15"`
	recent    [16]uint8 `state:"recent,max=15"`
}

func (d *decoder) start(s *SPC7110, mode uint8, address uint32) {
	*d = decoder{mode: mode, address: address + 1, top: 0xFF, code: uint16(s.dataAt(address)) << 8}
	for colour := range d.recent {
		d.recent[colour] = uint8(colour)
	}
}

// depth is the bits of a pixel.
func (d *decoder) depth() uint8 { return 1 << d.mode }

// plane is one plane of the last row. The first is the pixels' highest bit.
func (d *decoder) plane(n uint8) (value uint8) {
	depth := d.depth()
	for pixel := range uint8(8) {
		value |= uint8(d.pixels>>(pixel*depth+depth-1-n)) & 1 << pixel
	}
	return value
}

func (d *decoder) nextRow(s *SPC7110) {
	if d.mode == 0 {
		const secondHalf = 15
		d.nextHalfByte(s, 0)
		d.nextHalfByte(s, secondHalf)
		return
	}
	for range 8 {
		if d.mode == 1 {
			d.nextSmallPixel(s)
		} else {
			d.nextLargePixel(s)
		}
	}
}

func (d *decoder) nextHalfByte(s *SPC7110, contexts uint8) {
	var changes uint8
	for bit := range uint8(4) {
		changes = changes<<1 | d.decodeBit(s, contexts+1<<bit-1+changes)
	}
	d.pixels = d.pixels<<4 | (d.pixels>>12^uint32(changes))&0xF
}

func (d *decoder) nextSmallPixel(s *SPC7110) {
	left, above := uint8(d.pixels>>2&3), uint8(d.pixels>>14&3)
	context := likeness(left, above, d.aboveLeft)
	first := d.decodeBit(s, context)
	d.addPixel(left, above, first<<1|d.decodeBit(s, 5+2*context+first))
}

func (d *decoder) nextLargePixel(s *SPC7110) {
	left, above := uint8(d.pixels&0xF), uint8(d.pixels>>28)
	first := d.decodeBit(s, 0)
	rank := first<<1 | d.decodeBit(s, 1+first)
	context := 11 + rank
	if first == 0 {
		context = 3 + 5*rank + likeness(left, above, d.aboveLeft)
	}
	third := d.decodeBit(s, context)
	d.addPixel(left, above, rank<<2|third<<1|d.decodeBit(s, lastBitContexts[context]+third))
}

// likeness numbers the ways in which three neighbours can be equal.
func likeness(left, above, aboveLeft uint8) uint8 {
	switch {
	case left == above && above == aboveLeft:
		return 0
	case left == above:
		return 1
	case above == aboveLeft:
		return 2
	case left == aboveLeft:
		return 3
	}
	return 4
}

func (d *decoder) addPixel(left, above, rank uint8) {
	moveToFront(&d.recent, left)
	order := d.recent
	moveToFront(&order, d.aboveLeft)
	moveToFront(&order, above)
	moveToFront(&order, left)
	d.pixels, d.aboveLeft = d.pixels<<d.depth()|uint32(order[rank%16]), above
}

func moveToFront(list *[16]uint8, colour uint8) {
	carried := colour
	for i := range list {
		if carried, list[i] = list[i], carried; carried == colour {
			return
		}
	}
}

func (d *decoder) decodeBit(s *SPC7110, context uint8) uint8 {
	const halfRange = 127
	context %= 32
	bit, rung := d.likely[context], ladder[d.step[context]]
	if d.top -= rung.unlikelyShare; uint8(d.code>>8) > d.top {
		d.code -= (uint16(d.top) + 1) << 8
		d.top, d.step[context] = rung.unlikelyShare-1, rung.afterUnlikely
		if bit ^= 1; rung.unlikelyShare > evenOdds {
			d.likely[context] = bit
		}
	} else if d.top < halfRange {
		d.step[context] = rung.afterLikely
	}
	for d.top < halfRange {
		if d.bitsLeft == 0 {
			d.code, d.address, d.bitsLeft = d.code|uint16(s.dataAt(d.address)), d.address+1, 8
		}
		d.top, d.code, d.bitsLeft = d.top<<1|1, d.code<<1, d.bitsLeft-1
	}
	return bit
}

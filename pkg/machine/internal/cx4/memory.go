package cx4

// area is what answers at an address, to the console and to the chip alike.
type area uint8

const (
	nothing area = iota
	inROM
	inCartRAM
	inRAM
	inPorts
)

const (
	firstRAMBank, lastRAMBank = 0x70, 0x77
	// The chip has address lines for this much ROM. Larger hacks go on in banks $40 and up.
	largestROM = 2 << 20
)

func (c *Cx4) locate(address uint32) (area, int) {
	bank, low := int(address>>16&0xFF), int(address&0xFFFF)
	system := bank&0x40 == 0
	switch {
	case low >= 0x8000 && (system || len(c.rom) > largestROM):
		return inROM, (bank&0x7F<<15 | low&0x7FFF) & (len(c.rom) - 1)
	case low < 0x8000 && bank >= firstRAMBank && bank <= lastRAMBank:
		return inCartRAM, ((bank-firstRAMBank)<<15 | low) & (len(c.cartRAM) - 1)
	case !system || low < 0x6000:
		return nothing, 0
	case low&0xFFF < ramSize:
		return inRAM, low & 0xFFF
	}
	return inPorts, low&0x3FF | 0x7C00
}

// load reads a memory. RAM that is not fitted gives 0, as does anything else.
func (c *Cx4) load(in area, offset int) uint8 {
	switch {
	case in == inROM:
		return c.rom[offset]
	case in == inRAM:
		return c.ram[offset]
	case in == inCartRAM && len(c.cartRAM) > 0:
		return c.cartRAM[offset]
	}
	return 0
}

func (c *Cx4) store(in area, offset int, value uint8) {
	switch {
	case in == inRAM:
		c.ram[offset] = value
	case in == inCartRAM && len(c.cartRAM) > 0:
		c.cartRAM[offset] = value
	}
}

// cycles is how long a byte of an area takes.
func (c *Cx4) cycles(in area) int32 {
	switch in {
	case inROM:
		return 1 + int32(c.waitStates>>4&7)
	case inCartRAM:
		return 1 + int32(c.waitStates&7)
	}
	return 1
}

// access is a program's read or write of the cartridge, which goes on beside the next instructions.
type access struct {
	address uint32 `state:"address"`
	write   bool   `state:"write"`
	left    int32  `state:"left,min=0,max=8"`
}

// beginAccess takes as long as a byte of timedAs, wherever ext_ptr points. Its first cycle is the instruction's own.
func (c *Cx4) beginAccess(timedAs area, write bool) {
	c.access = access{c.extPtr, write, max(c.cycles(timedAs)-1, 1)}
}

func (c *Cx4) passAccess(cycles int32) {
	if c.access.left > 0 {
		c.continueAccess(cycles)
	}
}

func (c *Cx4) continueAccess(cycles int32) {
	if c.access.left = max(c.access.left-cycles, 0); c.access.left > 0 {
		return
	}
	if in, offset := c.locate(c.access.address); c.access.write {
		c.store(in, offset, uint8(c.extData))
	} else {
		c.extData = uint32(c.load(in, offset))
	}
}

type dma struct {
	source uint32 `state:"source"`
	target uint32 `state:"target"`
	length uint16 `state:"length"`
	moved  uint16 `state:"moved"`
	active bool   `state:"active"`
}

// moveByte is a step of DMA. One within the ROM, or within the cartridge's RAM, hangs the chip.
func (c *Cx4) moveByte() {
	d := &c.dma
	if d.moved >= d.length {
		d.active = false
		return
	}
	from, source := c.locate(d.source + uint32(d.moved))
	to, target := c.locate(d.target + uint32(d.moved))
	if from == to && (from == inROM || from == inCartRAM) {
		c.hung = true
		return
	}
	c.store(to, target, c.load(from, source))
	d.moved++
	d.active = d.moved < d.length
	c.stall, c.stallHasBus = c.cycles(from)+c.cycles(to), true
}

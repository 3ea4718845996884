package cx4

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

var _ interface {
	cart.Chip
	cart.Reloader
	cart.Interrupter
} = (*Cx4)(nil)

// Claims is the chip's RAM and ports, and the cartridge's ROM and RAM, which lie behind it.
func (c *Cx4) Claims() []cart.Range {
	claims := append(cart.InSystemBanks(0x6000, 0xFFFF), cart.Range{FirstBank: firstRAMBank, LastBank: lastRAMBank, Last: 0x7FFF})
	if len(c.rom) > largestROM {
		claims = append(claims,
			cart.Range{FirstBank: 0x40, LastBank: 0x7D, First: 0x8000, Last: 0xFFFF},
			cart.Range{FirstBank: 0xC0, LastBank: 0xFF, First: 0x8000, Last: 0xFFFF})
	}
	return claims
}

// Read is a read by the console. While the chip has the bus, its own ports supply the console's vectors.
func (c *Cx4) Read(address uint32, open uint8) uint8 {
	const vectors, eitherBank = 0x00FFE0, 0x7FFFE0
	switch in, offset := c.locate(address); {
	case in == inPorts:
		return c.readPort(offset)
	case in == inRAM || !c.hasBus():
		c.lend(address, in, offset)
		return c.load(in, offset)
	case address&eitherBank == vectors:
		return c.vectors[address%uint32(len(c.vectors))]
	}
	return open
}

// Write is a write by the console.
func (c *Cx4) Write(address uint32, value uint8) {
	switch in, offset := c.locate(address); {
	case in == inPorts:
		c.writePort(offset, value)
		c.recallPagesIfBusy()
	case in == inRAM || !c.hasBus():
		c.lend(address, in, offset)
		c.store(in, offset, value)
	}
}

// Loaded rebuilds what is derived from State after the owner has replaced it.
func (c *Cx4) Loaded() { c.recallPagesIfBusy() }

package machine

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/necdsp"
)

// Locate says which byte answers an address on the CPU's bus: one of "wram",
// "sram" or "rom". Anything else, such as a register or a window that a chip can
// move, is "bus", and its offset is the first of the address's mirrors.
func (c *Cartridge) Locate(address uint32) (memory string, offset int) {
	return locate(c.image, address%addressEnd)
}

func locate(image *cart.Image, address uint32) (memory string, offset int) {
	const registersEnd = 0x6000
	if offset, ok := wramOffset(address); ok {
		return "wram", int(offset)
	}
	if port := uint8(address); onBBus(address) && port >= portAPUIO && port < portWMDATA {
		return "bus", bBus + portAPUIO + int(port%soundPorts)
	}
	if inSystemArea(address) && uint16(address) < registersEnd {
		return "bus", int(uint16(address))
	}
	area, offset := image.Map(address)
	if necdsp.Answers(image, address) {
		area = cart.None
	}
	switch area {
	case cart.ROM:
		return "rom", offset
	case cart.RAM:
		return "sram", offset
	}
	if offset, ok := ramBehindChip(image.Board.Chip, address); ok && image.RAMSize > 0 {
		return "sram", offset % image.RAMSize
	}
	if inSystemArea(address) {
		return "bus", int(uint16(address))
	}
	return "bus", int(address)
}

// ramBehindChip covers the addresses at which a chip always shows the same byte of the cartridge's RAM.
func ramBehindChip(chip string, address uint32) (offset int, ok bool) {
	switch bank := address >> 16; {
	case chip == "SA-1":
		return int(address & 0xfffff), bank>>4 == 4
	case chip == "Super FX" && inSystemArea(address):
		return int(address & 0x1fff), true
	case chip == "Super FX":
		return int(address & 0x1ffff), bank&0x7e == 0x70
	case chip == cart.UPD96050:
		return int(address & 0xfff), address&0x788000 == 0x680000
	case chip == cart.Cx4:
		return int(bank&7<<15 | address&0x7fff), address&0xf88000 == 0x700000
	}
	return 0, false
}

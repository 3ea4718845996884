package gsu

import (
	"slices"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

var _ interface {
	cart.Chip
	cart.Reloader
	cart.Interrupter
} = (*GSU)(nil)

// Claims is the ports, and all of the cartridge's RAM and ROM, which lie behind the chip.
func (g *GSU) Claims() []cart.Range {
	return slices.Concat(
		cart.InSystemBanks(firstPort, lastPort),
		cart.InSystemBanks(ramWindow, 0xFFFF),
		cart.WholeBanks(firstLinearBank, 0x7D),
		cart.WholeBanks(0x80+firstLinearBank, 0xFF),
	)
}

// ramWindow is where the first 8 KiB of RAM appear in the banks that also hold the ports.
const ramWindow = 0x6000

// locate decodes a claimed address of the console: cart.None is a port. Banks $80-$FF repeat $00-$7F.
func (g *GSU) locate(address uint32) (cart.Area, int) {
	bank, low := int(address>>16&bankMask), int(address&0xFFFF)
	switch {
	case bank >= firstRAMBank:
		return cart.RAM, int(address) & (len(g.ram) - 1)
	case bank >= firstLinearBank:
		return cart.ROM, ((bank-firstLinearBank)<<16 | low) & (len(g.rom) - 1)
	case low >= 0x8000:
		return cart.ROM, (bank<<15 | low&0x7FFF) & (len(g.rom) - 1)
	case low >= ramWindow:
		return cart.RAM, low - ramWindow
	}
	return cart.None, 0
}

// Read is a read by the console. open is what the bus held before.
func (g *GSU) Read(address uint32, open uint8) uint8 {
	switch area, offset := g.locate(address); {
	case area == cart.None:
		return g.readPort(uint16(address))
	case area == cart.ROM && g.ownsROM():
		return lockedROM(address)
	case area == cart.ROM:
		g.lendROM(address, offset)
		return g.rom[offset]
	case !g.ownsRAM():
		g.lendRAM(address, offset)
		return g.ram[offset]
	}
	return open
}

// Write is a write by the console.
func (g *GSU) Write(address uint32, value uint8) {
	switch area, offset := g.locate(address); {
	case area == cart.None:
		g.writePort(uint16(address), value)
		g.recallOwnedPages()
	case area == cart.RAM && !g.ownsRAM():
		g.lendRAM(address, offset)
		g.ram[offset] = value
	}
}

// IRQ is the level of the interrupt line, and how long it is sure to stay so with the chip left alone.
func (g *GSU) IRQ() (raised bool, steadyFor int32) {
	enabled := g.cfgr&cfgrMaskIRQ == 0
	return g.irqDelay.Line(g.irq && enabled, g.running && enabled, g.now+g.cycle)
}

// ownsROM reports whether the console is cut off from the ROM, and reads lockedROM instead.
func (g *GSU) ownsROM() bool { return g.running && g.scmr&scmrRON != 0 }

// ownsRAM reports whether the console is cut off from the RAM.
func (g *GSU) ownsRAM() bool { return g.running && g.scmr&scmrRAN != 0 }

// lockedROM is what the console reads in place of the ROM: vectors into its own RAM.
func lockedROM(address uint32) uint8 {
	const vectors = "\x00\x01\x00\x01\x04\x01\x00\x01\x00\x01\x08\x01\x00\x01\x0c\x01"
	return vectors[address%uint32(len(vectors))]
}

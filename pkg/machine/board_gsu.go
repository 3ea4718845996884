package machine

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/gsu"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// gsuBoard is a Super FX cartridge. ROM and RAM each belong to one processor
// at a time, and only a write by the CPU can give them to the chip, so the
// CPU uses them as plain memory in between.
type gsuBoard struct {
	*gsu.GSU
	bus                *bus
	rom                []byte
	romLoans, ramLoans w65816.LentPages
}

func newGSUBoard(b *bus) *gsuBoard {
	rom := b.image.Filled()
	return &gsuBoard{GSU: gsu.New(rom, b.sram), bus: b, rom: rom}
}

func (g *gsuBoard) section() state.Section { return state.NewSection("gsu", state.Struct(&g.State)) }

func (g *gsuBoard) reset(bool) {
	g.Reset()
	g.loaded()
}

func (g *gsuBoard) loaded() {
	g.Loaded()
	g.recall()
}

func (g *gsuBoard) recall() {
	if g.OwnsROM() {
		g.romLoans.Recall(&g.bus.cpu)
	}
	if g.OwnsRAM() {
		g.ramLoans.Recall(&g.bus.cpu)
	}
}

func (g *gsuBoard) run(masterClocks int32)            { g.Run(masterClocks) }
func (g *gsuBoard) runAhead(masterClocks int32) int32 { return g.RunAhead(masterClocks) }
func (g *gsuBoard) line() (irq bool, steadyFor int32) { return g.Line() }
func (g *gsuBoard) observe()                          {}
func (g *gsuBoard) aloof(uint32, bool) bool           { return false }

func (g *gsuBoard) watch(address uint32, wide bool) bool {
	return isGSUPort(address) && g.Watch(uint16(address), wide)
}

func (g *gsuBoard) glimpse(at int32) (word uint16, quiet bool) { return g.Glimpse(at) }
func (g *gsuBoard) stretch(uint32) []byte                      { return nil }

func isGSUPort(address uint32) bool {
	return inSystemArea(address) && uint16(address) >= gsu.FirstPort && uint16(address) <= gsu.LastPort
}

// locate decodes the board's memory. Banks $80-$FF repeat $00-$7F.
func (g *gsuBoard) locate(address uint32) (cart.Area, int) {
	const window = 8 << 10 // $6000-$7FFF shows the start of RAM
	bank, low := int(address>>16&0x7F), int(address&0xFFFF)
	switch {
	case bank >= 0x60:
		return cart.RAM, int(address) & (len(g.bus.sram) - 1)
	case bank >= 0x40:
		return cart.ROM, (bank&0x1F<<16 | low) & (len(g.rom) - 1)
	case low >= 0x8000:
		return cart.ROM, (bank<<15 | low&0x7FFF) & (len(g.rom) - 1)
	case low >= 0x6000:
		return cart.RAM, low % window
	}
	return cart.None, 0
}

func (g *gsuBoard) read(address uint32, open uint8) uint8 {
	if isGSUPort(address) {
		return g.Read(uint16(address))
	}
	switch area, offset := g.locate(address); {
	case area == cart.ROM && g.OwnsROM():
		return gsu.LockedROM(address)
	case area == cart.ROM:
		g.bus.lend(&g.romLoans, address, page(g.rom[offset&^(pageSize-1):]), nil)
		return g.rom[offset]
	case area == cart.RAM && !g.OwnsRAM():
		return *g.lendRAM(address, offset)
	}
	return open
}

func (g *gsuBoard) write(address uint32, value uint8) {
	if isGSUPort(address) {
		g.Write(uint16(address), value)
		g.recall()
	} else if area, offset := g.locate(address); area == cart.RAM && !g.OwnsRAM() {
		*g.lendRAM(address, offset) = value
	}
}

func (g *gsuBoard) lendRAM(address uint32, offset int) *uint8 {
	memory := page(g.bus.sram[offset&^(pageSize-1):])
	g.bus.lend(&g.ramLoans, address, memory, memory)
	return &memory[offset%pageSize]
}

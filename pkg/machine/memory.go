package machine

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

const (
	pageSize   = w65816.PageSize
	upperBanks = 0x800000
	addressEnd = 1 << 24
)

type page = *[pageSize]byte

// inSystemArea reports whether address is in the lower half of banks $00-$3F or $80-$BF.
func inSystemArea(address uint32) bool { return address&0x408000 == 0 }

// insideCPU reports whether address is $4000-$43FF, whose reads never reach the data bus.
func insideCPU(address uint32) bool { return address&0x40fc00 == 0x4000 }

// onBBus reports whether address is $2100-$21FF.
func onBBus(address uint32) bool { return address&0x40ff00 == bBus }

// wramOffset locates address in work RAM.
func wramOffset(address uint32) (offset uint32, ok bool) {
	if address>>17 == 0x7e>>1 {
		return address % wramSize, true
	}
	return address & 0x1fff, inSystemArea(address) && uint16(address) < 0x2000
}

func inWRAM(address uint32) bool {
	_, ok := wramOffset(address)
	return ok
}

// mapMemory fills the processor's page tables from the given address to the end.
func (b *bus) mapMemory(from uint32) {
	b.mappedFast = b.io.fastROM
	for address := from; address < addressEnd; address += pageSize {
		b.mapPage(address)
	}
}

func (b *bus) mapPage(address uint32) {
	read, write := b.plainMemory(address)
	b.cpu.Map(address, read, write, int32(clock.Access(address, b.io.fastROM)))
}

// plainMemory is the memory behind a page, for each direction in which an access has no other effect.
func (b *bus) plainMemory(address uint32) (read, write page) {
	if offset, ok := wramOffset(address); ok {
		memory := page(b.wram.data[offset:])
		return memory, memory
	}
	if inSystemArea(address) && uint16(address) < 0x4800 {
		return nil, nil
	}
	if b.slot.claimsPage(address) {
		return nil, nil // a chip may lend it later
	}
	switch area, offset := b.image.Map(address); {
	case area == cart.ROM:
		return page(b.image.ROM[offset:]), nil
	case area == cart.RAM && len(b.sram) >= pageSize:
		return page(b.sram[offset:]), page(b.sram[offset:])
	}
	return nil, nil
}

// load reads the A bus at this instant.
func (b *bus) load(address uint32) uint8 {
	if memory := b.cpu.Readable(address); memory != nil {
		return memory[address%pageSize]
	}
	if insideCPU(address) {
		return b.readRegister(uint16(address))
	}
	if onBBus(address) {
		return b.loadB(uint8(address))
	}
	b.cpu.InvalidateIdleLoop()
	if chip := b.slot.claimant(address); chip != nil {
		return b.readChip(chip, address)
	}
	switch area, offset := b.image.Map(address); area {
	case cart.ROM:
		return b.image.ROM[offset]
	case cart.RAM:
		return b.sram[offset]
	}
	return b.cpu.MDR
}

// store writes the A bus at this instant.
func (b *bus) store(address uint32, value uint8) {
	switch memory := b.cpu.Writable(address); {
	case memory != nil:
		memory[address%pageSize] = value
	case onBBus(address):
		b.storeB(uint8(address), value)
	case insideCPU(address):
		b.writeRegister(uint16(address), value)
	default:
		if chip := b.slot.claimant(address); chip != nil {
			b.writeChip(chip, address, value)
		} else if area, offset := b.image.Map(address); area == cart.RAM {
			b.sram[offset] = value
		}
	}
}

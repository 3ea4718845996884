package cart

import "math/bits"

// Layout is where a board puts its ROM and RAM.
type Layout uint8

// The layouts.
const (
	LoROM Layout = iota
	HiROM
	ExHiROM
	ExLoROM     // no game was sold on it, but translations and hacks grow into it
	SlotLoROM   // 3 MiB beside a slot for a memory pack, which is empty
	ThroughChip // the console reaches them only through the board's chip
)

// halfBanks reports whether the layout has 32 KiB of ROM in a bank.
func (l Layout) halfBanks() bool { return l == LoROM || l == ExLoROM || l == SlotLoROM }

func (l Layout) String() string {
	return [...]string{
		LoROM: "LoROM", HiROM: "HiROM", ExHiROM: "ExHiROM", ExLoROM: "ExLoROM", SlotLoROM: "LoROM with a slot", ThroughChip: "through a chip",
	}[l]
}

// Area is the memory that answers at an address.
type Area uint8

// The areas. None leaves the bus open, or belongs to the console.
const (
	None Area = iota
	ROM
	RAM
)

const (
	upperHalf    = 0x8000   // A15
	wholeBanks   = 0x400000 // A22: banks without the console's own registers
	upperBanks   = 0x800000 // A23
	lowerROMSize = 4 * mib  // as much as LoROM and HiROM address without A23
	workRAMBank  = 0x7E
)

// Map decodes a 24-bit address that no chip claims. Within an aligned
// page the area is constant and the offset linear, except that RAM
// smaller than a page wraps.
func (im *Image) Map(address uint32) (area Area, offset int) {
	if address>>16&^1 == workRAMBank || im.Board.Layout == ThroughChip {
		return None, 0
	}
	if offset, ok := im.ramOffset(address); ok {
		return RAM, offset & (im.RAMSize - 1)
	}
	if address&upperHalf == 0 && (address&wholeBanks == 0 || !im.romInLowerHalves()) {
		return None, 0
	}
	if im.Board.Layout == SlotLoROM && address&wholeBanks != 0 {
		return None, 0
	}
	return ROM, Mirror(romOffset(im.Board.Layout, address), len(im.ROM))
}

// romInLowerHalves reports whether ROM answers at $0000-$7FFF of banks $40-$7F.
// On the smaller LoROM boards, the decoder that comes with RAM leaves them open.
func (im *Image) romInLowerHalves() bool {
	return im.Board.Layout != LoROM || im.RAMSize == 0 || len(im.ROM) > 2*mib
}

func (im *Image) ramOffset(address uint32) (offset int, ok bool) {
	bank, low := int(address>>16&0x7F), int(address&0xFFFF)
	switch {
	case im.RAMSize == 0 || im.Board.Chip == UPD96050: // whose RAM is its own
		return 0, false
	case im.Board.Chip == OBC1: // through which alone its RAM is reached
		return 0, false
	case im.Board.Layout.halfBanks():
		// The early boards give RAM the whole of banks $70-$7F, and some games
		// use the upper half. Larger games need that half for ROM.
		early := len(im.ROM) <= 2*mib && im.RAMSize <= 32*kib
		return bank&0x0F<<15 | low&0x7FFF, bank >= 0x70 && (low < upperHalf || early)
	}
	inBanks := bank >= 0x20 && bank < 0x40
	if im.Board.Layout == ExHiROM && address&upperBanks != 0 {
		inBanks = bank < 0x40
	}
	return bank&0x1F<<13 | low&0x1FFF, inBanks && low >= 0x6000 && low < upperHalf
}

// romOffset is the address on the ROM's own pins. The Ex boards put the
// part past 4 MiB in banks $00-$7D.
func romOffset(layout Layout, address uint32) int {
	offset := int(address) & (lowerROMSize - 1)
	if layout.halfBanks() {
		offset = int(address>>16&0x7F<<15 | address&0x7FFF)
	}
	if address&upperBanks == 0 && (layout == ExHiROM || layout == ExLoROM) {
		offset += lowerROMSize
	}
	if layout == SlotLoROM && address&upperBanks != 0 && offset < mib {
		offset += 2 * mib // banks $80-$9F
	}
	return offset
}

// Mirror folds offset into a ROM of size > 0 bytes. A size that is not a power
// of two is a set of chips, largest first, and the smaller ones repeat to fill
// as much space as the one before: 10 Mbit reads as 8 + 2 + 2 + 2 + 2.
func Mirror(offset, size int) int {
	base := 0
	for offset >= size {
		line := 1 << (bits.Len(uint(offset)) - 1)
		offset -= line
		if size > line {
			size -= line
			base += line
		}
	}
	return base + offset
}

// Filled is the ROM with its mirrors, up to the next power of two, so that a mask can address it.
func (im *Image) Filled() []byte {
	span := 1 << bits.Len(uint(len(im.ROM)-1))
	if span == len(im.ROM) {
		return im.ROM
	}
	filled := make([]byte, 0, span)
	for len(filled) < span {
		filled = append(filled, im.ROM[Mirror(len(filled), len(im.ROM)):][:PageSize]...)
	}
	return filled
}

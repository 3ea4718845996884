package necdsp

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

var _ cart.Chip = (*DSP)(nil)

// wiring is where a board shows the chip, in banks $00-$7F. Those above repeat them.
type wiring struct {
	cart.Range
	// statusLine is the address line that picks SR, and not DR.
	statusLine uint32
}

// ramLine is the address line that picks the uPD96050's RAM, in banks $68-$6F.
const ramLine = 0x080000

// wiringOf follows fullsnes's list of boards. The DSP-2, DSP-3 and DSP-4 each had one, which
// a translation keeps however far it grows the ROM.
func wiringOf(image *cart.Image) wiring {
	const mib = 1 << 20
	at := func(firstBank, lastBank uint8, first, last uint16, statusLine uint32) wiring {
		return wiring{cart.Range{FirstBank: firstBank, LastBank: lastBank, First: first, Last: last}, statusLine}
	}
	switch layout, name := image.Board.Layout, image.Firmware.Name; {
	case image.Board.Chip == cart.UPD96050: // SHVC-1DS0B
		return at(0x60, 0x6F, 0x0000, 0x7FFF, 0x0001)
	case layout == cart.HiROM || layout == cart.ExHiROM: // SHVC-1K0N, 1K1B, 1K1X, 2K1X and 2K3X
		return at(0x00, 0x1F, 0x6000, 0x7FFF, 0x1000)
	case len(image.ROM) > mib && name != "DSP-2" && name != "DSP-3" && name != "DSP-4": // SHVC-2B3B
		return at(0x60, 0x6F, 0x0000, 0x7FFF, 0x4000)
	case image.RAMSize > 0 && name != "DSP-4": // SHVC-1B3B and 1B5B
		return at(0x20, 0x3F, 0x8000, 0xFFFF, 0x4000)
	}
	return at(0x30, 0x3F, 0x8000, 0xFFFF, 0x4000) // SHVC-1B0N
}

// Answers reports whether the image has one of these chips, at that address.
func Answers(image *cart.Image, address uint32) bool {
	return image.Firmware != nil && wiringOf(image).Contains(address&^0x800000)
}

// Claims is the two ports and, of the uPD96050, the RAM.
func (d *DSP) Claims() []cart.Range {
	mirror := d.wiring.Range
	mirror.FirstBank, mirror.LastBank = mirror.FirstBank|0x80, mirror.LastBank|0x80
	return []cart.Range{d.wiring.Range, mirror}
}

func (d *DSP) ramByte(address uint32) *byte {
	if d.battery && address&ramLine != 0 {
		return &d.ram[int(address)&(len(d.ram)-1)]
	}
	return nil
}

// Read is a read by the console.
func (d *DSP) Read(address uint32, _ uint8) uint8 {
	if cell := d.ramByte(address); cell != nil {
		return *cell
	}
	if address&d.wiring.statusLine != 0 {
		return uint8(d.sr >> 8)
	}
	return uint8(d.dr >> d.transferByte())
}

// Write is a write by the console. SR ignores it.
func (d *DSP) Write(address uint32, value uint8) {
	if cell := d.ramByte(address); cell != nil {
		*cell = value
	} else if address&d.wiring.statusLine == 0 {
		shift := d.transferByte()
		d.dr = d.dr&^(0xFF<<shift) | uint16(value)<<shift
	}
}

// transferByte moves the handshake on, and gives the place in DR of the byte
// that passes. The chip cannot tell a read from a write.
func (d *DSP) transferByte() (shift uint) {
	switch {
	case d.sr&srDRC != 0:
		d.sr &^= srRQM
	case d.sr&srDRS == 0:
		d.sr |= srDRS
	default:
		d.sr &^= srRQM | srDRS
		return 8
	}
	return 0
}

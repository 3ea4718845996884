package sa1

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// The bits of CCNT and SCNT.
const (
	messageBits = 0x0F
	ccntReset   = 0x20
	ccntWait    = 0x40

	scntNMIVector = 0x10
	scntIRQVector = 0x40
)

// Each interrupt has the same bit in the registers that raise, enable, show and clear it.
const (
	flagNMI   = 0x10
	flagDMA   = 0x20 // to the console: a character conversion is ready
	flagTimer = 0x40
	flagIRQ   = 0x80 // from the other processor
)

// The vectors, in bank 0.
const (
	vectorNMI          = 0xFFEA
	vectorIRQ          = 0xFFEE
	vectorEmulationNMI = 0xFFFA
	vectorReset        = 0xFFFC
	vectorEmulationIRQ = 0xFFFE
)

// control is how the two processors signal each other.
type control struct {
	ccnt         uint8 `state:"ccnt"`
	scnt         uint8 `state:"scnt"`
	sie          uint8 `state:"sie"`
	cie          uint8 `state:"cie"`
	consoleFlags uint8 `state:"sfr"`
	ownFlags     uint8 `state:"cfr"`

	crv uint16 `state:"crv"`
	cnv uint16 `state:"cnv"`
	civ uint16 `state:"civ"`
	snv uint16 `state:"snv"`
	siv uint16 `state:"siv"`
}

func (c *control) sfr() uint8 {
	return c.consoleFlags | c.scnt&(messageBits|scntNMIVector|scntIRQVector)
}

func (c *control) cfr() uint8 { return c.ownFlags | c.ccnt&messageBits }

// ownVector is the byte that replaces ROM at address for the chip's processor.
func (c *control) ownVector(address uint32) (value uint8, ok bool) {
	switch address &^ 1 {
	case vectorReset:
		return cart.ByteOf(c.crv, address&1), true
	case vectorNMI, vectorEmulationNMI:
		return cart.ByteOf(c.cnv, address&1), true
	case vectorIRQ, vectorEmulationIRQ:
		return cart.ByteOf(c.civ, address&1), true
	}
	return 0, false
}

// consoleVector is the byte that replaces ROM at address for the console.
func (c *control) consoleVector(address uint32) (value uint8, ok bool) {
	switch address &^ 1 {
	case vectorNMI:
		return cart.ByteOf(c.snv, address&1), c.scnt&scntNMIVector != 0
	case vectorIRQ:
		return cart.ByteOf(c.siv, address&1), c.scnt&scntIRQVector != 0
	}
	return 0, false
}

func (s *SA1) writeCCNT(value uint8) {
	if s.control.ccnt&^value&ccntReset != 0 {
		s.CPU.Reset()
		remap(s, &s.mapper.ciwp, 0) // SA1RamProtectionTest
	}
	s.control.ccnt = value
	s.raise(value & (flagIRQ | flagNMI))
}

func (s *SA1) writeCIE(value uint8) {
	c := &s.control
	if value&^c.cie&c.ownFlags&flagNMI != 0 {
		s.CPU.NMI = true
	}
	c.cie = value
	s.raise(0)
}

// raise sets flags of the chip's processor and updates its interrupt lines.
// The console's request lasts only while its bit of CCNT stays set.
func (s *SA1) raise(flags uint8) {
	c := &s.control
	c.ownFlags |= flags
	if flags&c.cie&flagNMI != 0 {
		s.CPU.NMI = true
	}
	s.CPU.IRQ = c.ownFlags&c.cie&(flagDMA|flagTimer|c.ccnt&flagIRQ) != 0
	s.CPU.InvalidateIdleLoop()
	s.setHorizon()
}

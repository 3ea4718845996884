// Package spc7110 is the SPC7110, which switches banks of a data ROM, reads and
// decompresses it through ports, and multiplies and divides. It follows fullsnes,
// and where that is unsure, what bsnes does when run as a black box.
package spc7110

import (
	"slices"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

var _ interface {
	cart.Chip
	cart.Reloader
} = (*SPC7110)(nil)

const (
	mib = 1 << 20

	firstPort = 0x4800
	lastPort  = 0x483F

	// Each unit has sixteen ports.
	unitStream     = 0x00
	unitPointer    = 0x10
	unitArithmetic = 0x20

	// Every address of these banks is a port of the decompressor.
	streamBank = 0x50
	spareBank  = 0x58

	// A translation of Far East of Eden Zero has a seventh MiB, in banks $40-$4F.
	expandedSize, expansionBank = 7 * mib, 0x40
)

// The ports for banks: one for each MiB of $C0-$FF, and the sizes of the ROMs.
const (
	portSizes = 4

	ramEnable    = 0x80 // of the first port
	bankNumber   = 0x07
	dataSizeCode = 0x03 // the data ROM has 1 MiB shifted left by this
	largeProgram = 0x04 // the second MiB is the program ROM's too
)

// State is all that the chip remembers.
type State struct {
	stream     stream     `state:"stream"`
	pointer    pointer    `state:"pointer"`
	arithmetic arithmetic `state:"arithmetic"`
	banks      [5]uint8   `state:"bank"`
}

// SPC7110 is the chip, with the ROMs and the RAM behind it.
type SPC7110 struct {
	State
	program, data, expansion, ram []byte
	pages                         cart.ConsolePages
}

// New takes the program ROM, of up to 1 MiB, and the data ROM after it.
func New(rom, ram []byte) *SPC7110 {
	s := &SPC7110{ram: ram}
	if len(rom) == expandedSize {
		rom, s.expansion = rom[:expandedSize-mib], rom[expandedSize-mib:]
	}
	s.program, s.data = rom[:min(len(rom), mib)], rom[min(len(rom), mib):]
	return s
}

// Section is the chip's state.
func (s *SPC7110) Section() state.Section { return state.NewSection("spc7110", state.Struct(&s.State)) }

// Claims is the ports, and all of the ROM and RAM.
func (s *SPC7110) Claims() []cart.Range {
	claims := slices.Concat(
		cart.InSystemBanks(firstPort, lastPort), cart.InSystemBanks(0x6000, 0xFFFF),
		cart.WholeBanks(streamBank, streamBank), cart.WholeBanks(spareBank, spareBank), cart.WholeBanks(0xC0, 0xFF),
	)
	if s.expansion != nil {
		claims = append(claims, cart.WholeBanks(expansionBank, expansionBank+0xF)...)
	}
	return claims
}

// Reset shows the first 3 MiB of data in order, and locks the RAM.
func (s *SPC7110) Reset(bool) {
	s.State = State{banks: [5]uint8{2: 1, 3: 2}}
	s.Loaded()
}

// RunUntil lets the units' status flags settle. Their results are there at once.
func (s *SPC7110) RunUntil(end int32) {
	s.stream.busyFor = max(s.stream.busyFor-end, 0)
	s.arithmetic.busyFor = max(s.arithmetic.busyFor-end, 0)
}

// inData finds a byte of the data ROM. The memory is nil where nothing answers.
func (s *SPC7110) inData(address uint32) (memory []byte, offset int) {
	const fifthMiB = 4 * mib
	size := uint32(mib) << (s.banks[portSizes] & dataSizeCode)
	if len(s.data) == 0 || size <= fifthMiB && address&fifthMiB != 0 {
		return nil, 0
	}
	return s.data, cart.Mirror(int(address&(size-1)), len(s.data))
}

func (s *SPC7110) dataAt(address uint32) uint8 {
	if memory, offset := s.inData(address); memory != nil {
		return memory[offset]
	}
	return 0
}

// inROM finds a byte of banks $C0-$FF, which the upper halves of the system banks repeat.
func (s *SPC7110) inROM(address uint32) (memory []byte, offset int) {
	window, within := address>>20&3, address%mib
	switch {
	case address>>20 == expansionBank>>4:
		return s.expansion, int(within)
	case window == 0 || window == 1 && s.banks[portSizes]&largeProgram != 0:
		return s.program, cart.Mirror(int(window*mib+within), len(s.program))
	}
	return s.inData(uint32(s.banks[window]&bankNumber)*mib + within)
}

// locate decodes a claimed address: cart.None is a port, counted from the first.
func (s *SPC7110) locate(address uint32) (cart.Area, int) {
	bank, low := int(address>>16), int(address&0xFFFF)
	switch {
	case bank == streamBank:
		return cart.None, unitStream + portOutput
	case bank == spareBank:
		return cart.None, unitStream + portSpare
	case bank&0x40 != 0 || low >= 0x8000:
		return cart.ROM, 0
	case low >= 0x6000:
		return cart.RAM, (bank&0x3F<<13 | low&0x1FFF) & (len(s.ram) - 1)
	}
	return cart.None, low - firstPort
}

func (s *SPC7110) ramEnabled() bool { return s.banks[0]&ramEnable != 0 && len(s.ram) > 0 }

// Read is a read by the console.
func (s *SPC7110) Read(address uint32, open uint8) uint8 {
	switch area, at := s.locate(address); {
	case area == cart.None:
		return s.readPort(at, open)
	case area == cart.ROM:
		if memory, offset := s.inROM(address); memory != nil {
			s.lendROM(address, memory, offset)
			return memory[offset]
		}
	case s.ramEnabled():
		s.lendRAM(address, at)
		return s.ram[at]
	}
	return 0
}

// Write is a write by the console.
func (s *SPC7110) Write(address uint32, value uint8) {
	switch area, at := s.locate(address); {
	case area == cart.None:
		s.writePort(at, value)
	case area == cart.RAM && s.ramEnabled():
		s.lendRAM(address, at)
		s.ram[at] = value
	}
}

func (s *SPC7110) readPort(port int, open uint8) uint8 {
	switch unit, port := port&0xF0, port&0x0F; {
	case unit == unitStream:
		return s.stream.read(s, port, open)
	case unit == unitPointer:
		return s.pointer.read(s, port, open)
	case unit == unitArithmetic:
		return s.arithmetic.read(port)
	case port < len(s.banks):
		return s.banks[port]
	}
	return open
}

func (s *SPC7110) writePort(port int, value uint8) {
	switch unit, port := port&0xF0, port&0x0F; {
	case unit == unitStream:
		s.stream.write(s, port, value)
	case unit == unitPointer:
		s.pointer.write(s, port, value)
	case unit == unitArithmetic:
		s.arithmetic.write(port, value)
	case port < len(s.banks):
		if value &= ramEnable | bankNumber; port > 0 {
			value &^= ramEnable
		}
		if s.banks[port] != value {
			s.banks[port] = value
			s.pages.Recall()
		}
	}
}

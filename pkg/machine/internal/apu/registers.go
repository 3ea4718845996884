package apu

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/spc700"

// The S-SMP's registers, named as in fullsnes.
const (
	regTEST    = 0xF0
	regCONTROL = 0xF1
	regDSPADDR = 0xF2
	regDSPDATA = 0xF3
	regCPUIO0  = 0xF4
	regAUXIO4  = 0xF8
	regT0DIV   = 0xFA
	regT0OUT   = 0xFD
)

// The fields of TEST.
const (
	testTimersOff   = 0x01
	testRAMWritable = 0x02
	testRAMOff      = 0x04
	testTimersOn    = 0x08
	testNormal      = testRAMWritable | testTimersOn

	// Two settings of wait states: for RAM, and for everything inside the chip.
	testRAMWaitsShift   = 4
	testInnerWaitsShift = 6
	testWaitsMask       = 0x03
)

// The fields of CONTROL.
const (
	controlTimers    = 0x07
	controlClearLow  = 0x10
	controlClearHigh = 0x20
	controlROM       = 0x80
)

// dspReadOnly is the bit of DSPADDR that selects the mirror that ignores writes.
const dspReadOnly = 0x80

const (
	registerCount = 16
	portCount     = 4
	auxCount      = 2
)

func isRegister(address uint16) bool { return address&^(registerCount-1) == regTEST }
func isPort(address uint16) bool     { return address&^(portCount-1) == regCPUIO0 }
func isAux(address uint16) bool      { return address&^(auxCount-1) == regAUXIO4 }

// readRegister is the SPC700's read of a register. The write-only ones give zero.
func (s *State) readRegister(address uint16) uint8 {
	switch {
	case address >= regT0OUT:
		return s.timers[address-regT0OUT].read()
	case isPort(address):
		return s.fromCPU[address%portCount]
	case address == regDSPADDR:
		return s.dspAddress
	case address == regDSPDATA:
		return s.dsp.Read(s.dspAddress &^ dspReadOnly)
	case isAux(address):
		return s.aux[address%auxCount]
	}
	return 0
}

func (s *State) writeRegister(address uint16, value uint8) {
	switch {
	case address == regTEST:
		s.writeTEST(value)
	case address == regCONTROL:
		s.writeCONTROL(value)
	case address == regDSPADDR:
		s.dspAddress = value
	case address == regDSPDATA:
		if s.dspAddress&dspReadOnly == 0 {
			s.dsp.Write(s.dspAddress, value)
		}
	case isPort(address):
		s.toCPU[address%portCount] = value
	case isAux(address):
		s.aux[address%auxCount] = value
	case address < regT0OUT:
		s.timers[address-regT0DIV].target = value
	}
}

// writeTEST is ignored while the P flag is set.
func (s *State) writeTEST(value uint8) {
	if s.cpu.PSW&spc700.FlagP == 0 {
		before := s.timersCounting()
		s.test = value
		s.stopTimers(before &^ s.timersCounting())
	}
}

func (s *State) writeCONTROL(value uint8) {
	started := value &^ s.control
	for n := range s.timers {
		if started>>n&1 != 0 {
			s.timers[n].divider, s.timers[n].out = 0, 0
		}
	}
	clearPorts(&s.fromCPU, value)
	s.control = value & (controlTimers | controlROM)
}

func clearPorts(fromCPU *[portCount]uint8, control uint8) {
	if control&controlClearLow != 0 {
		clear(fromCPU[:portCount/2])
	}
	if control&controlClearHigh != 0 {
		clear(fromCPU[portCount/2:])
	}
}

package apu

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/spc700"
)

// disabledRAM is what RAM reads as while TEST turns it off.
const disabledRAM = 0x5A

// The length of a cycle for each setting of TEST's wait states, and how much of
// it the timers count.
var (
	cycleLengths = [testWaitsMask + 1]int{1, 2, 5, 10}
	timerLengths = [testWaitsMask + 1]int{1, 2, 4, 8}
)

func (s *State) isROM(address uint16) bool {
	return address >= aram.ROMStart && s.control&controlROM != 0
}

func (s *State) ramIsWritable() bool { return s.test&(testRAMWritable|testRAMOff) == testRAMWritable }

// waits is the setting of wait states that applies to a cycle.
func (s *State) waits(kind spc700.Kind, address uint16) uint8 {
	if kind == spc700.Idle || isRegister(address) || s.isROM(address) {
		return s.test >> testInnerWaitsShift
	}
	return s.test >> testRAMWaitsShift & testWaitsMask
}

// read is the SPC700's read of an address.
func (s *State) read(address uint16) uint8 {
	if isRegister(address) {
		return s.readRegister(address)
	}
	return s.readMemory(address)
}

func (s *State) readMemory(address uint16) uint8 {
	switch {
	case s.isROM(address):
		return ipl[address-aram.ROMStart]
	case s.test&testRAMOff != 0:
		return disabledRAM
	}
	return s.ram[address]
}

// write is the SPC700's write. It reaches the RAM under registers and ROM too.
func (s *State) write(address uint16, value uint8) {
	if s.ramIsWritable() {
		s.ram[address] = value
	}
	if isRegister(address) {
		s.writeRegister(address, value)
	}
}

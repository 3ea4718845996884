package apu

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/dsp"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/spc700"
)

// The S-SMP's registers.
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
	testRAMWaits    = 4 // the shift of two bits
	testInnerWaits  = 6
	testNormal      = testRAMWritable | testTimersOn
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

// disabledRAM is what RAM reads as while TEST turns it off.
const disabledRAM = 0x5A

// The length of a cycle for each setting of TEST's wait states, and how much of
// it the timers count.
var (
	cycleLengths = [4]int{1, 2, 5, 10}
	timerLengths = [4]int{1, 2, 4, 8}
)

func isRegister(address uint16) bool { return address&^0xF == regTEST }
func isPort(address uint16) bool     { return address&^3 == regCPUIO0 }

func (a *APU) isROM(address uint16) bool {
	return address >= aram.ROMStart && a.State.control&controlROM != 0
}

// waits is the setting of wait states that applies to a cycle.
func (a *APU) waits(kind spc700.Kind, address uint16) uint8 {
	if kind == spc700.Idle || isRegister(address) || a.isROM(address) {
		return a.State.test >> testInnerWaits
	}
	return a.State.test >> testRAMWaits & 3
}

// read is a read that ends at a.now.
func (a *APU) read(address uint16) uint8 {
	switch {
	case isRegister(address):
		return a.readRegister(address)
	case a.isROM(address):
		return ipl[address-aram.ROMStart]
	case a.State.test&testRAMOff != 0:
		return disabledRAM
	}
	a.awaitEcho(address)
	return a.State.ram[address]
}

// write is a write that ends at a.now. It reaches the RAM under registers and ROM too.
func (a *APU) write(address uint16, value uint8) {
	if a.State.test&(testRAMWritable|testRAMOff) == testRAMWritable {
		a.awaitEcho(address)
		a.ram.Write(address, value, a.now)
	}
	if isRegister(address) {
		a.writeRegister(address, value)
	}
}

func (a *APU) awaitEcho(address uint16) {
	if a.ram.Watch[address>>aram.LineBits]&aram.WatchEcho != 0 && a.dsp.MayWrite(address) {
		a.dsp.CatchUp(a.now)
		a.sprinter.Disturb()
	}
}

func (a *APU) readRegister(address uint16) uint8 {
	s := &a.State
	switch {
	case address >= regT0OUT:
		return a.readTimer(int(address - regT0OUT))
	case isPort(address):
		return s.fromCPU[address&3]
	case address == regDSPADDR:
		return s.dspAddress
	case address == regDSPDATA:
		return a.readDSP()
	case address&^1 == regAUXIO4:
		return s.aux[address&1]
	}
	return 0
}

func (a *APU) readDSP() uint8 {
	address := a.State.dspAddress &^ dspReadOnly
	value := a.dsp.Read(address, a.now)
	if address == dsp.ENDX {
		if value != a.endxSeen {
			a.sprinter.Disturb()
		}
		a.endxRead, a.endxSeen = a.now, value
	} else if dsp.IsStatus(address) {
		a.sprinter.Disturb()
	}
	return value
}

func (a *APU) writeDSP(value uint8) {
	address := a.State.dspAddress
	if address&dspReadOnly != 0 {
		return
	}
	if address == dsp.ENDX {
		a.readDSP() // clearing it does nothing only for as long as it is zero
	}
	if a.dsp.Write(address, value, a.now) {
		a.sprinter.Disturb()
	}
}

func (a *APU) writeRegister(address uint16, value uint8) {
	s := &a.State
	switch {
	case isPort(address):
		if s.toCPU[address&3] == value {
			return
		}
		s.toCPU[address&3] = value
	case address == regDSPADDR:
		s.dspAddress, a.sprinter.Latch = value, value
		return
	case address == regDSPDATA:
		a.writeDSP(value)
		return
	case address == regCONTROL:
		a.writeControl(value)
	case address == regTEST:
		if s.cpu.PSW&spc700.FlagP == 0 {
			a.runTimers()
			before := a.timersCounting()
			s.test = value
			a.stopTimers(before &^ a.timersCounting())
		}
	case address < regT0DIV:
		s.aux[address&1] = value
	case address < regT0OUT:
		a.runTimers()
		s.timers[address-regT0DIV].target = value
	}
	a.sprinter.Disturb()
}

func (a *APU) writeControl(value uint8) {
	s := &a.State
	a.runTimers()
	for n := range s.timers {
		if started := value &^ s.control; started>>n&1 != 0 {
			s.timers[n].divider, s.timers[n].out = 0, 0
		}
	}
	if value&controlClearLow != 0 {
		clear(s.fromCPU[:2])
	}
	if value&controlClearHigh != 0 {
		clear(s.fromCPU[2:])
	}
	s.control = value & (controlTimers | controlROM)
	a.watchROM()
}

func (a *APU) watchROM() {
	a.ram.Mark(aram.WatchROM, aram.ROMStart, len(ipl), a.State.control&controlROM != 0)
}

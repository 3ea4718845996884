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
		if dsp.IsStatus(s.dspAddress) {
			a.sprinter.Disturb()
		}
		return a.dsp.Read(s.dspAddress, a.now)
	case address&^1 == regAUXIO4:
		return s.aux[address&1]
	}
	return 0
}

func (a *APU) writeRegister(address uint16, value uint8) {
	s := &a.State
	if isPort(address) && s.toCPU[address&3] == value || address == regDSPADDR && s.dspAddress == value {
		return
	}
	a.sprinter.Disturb()
	switch {
	case address == regDSPADDR:
		s.dspAddress = value
	case address == regDSPDATA:
		if s.dspAddress&dspReadOnly == 0 {
			a.dsp.Write(s.dspAddress, value, a.now)
		}
	case isPort(address):
		s.toCPU[address&3] = value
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

// sprintBus is the bus as spc700.Sprinter uses it.
type sprintBus APU

func (b *sprintBus) Read(address uint16, time int) uint8 {
	if isPort(address) {
		return b.State.fromCPU[address&3]
	}
	b.now = time
	return (*APU)(b).read(address)
}

func (b *sprintBus) Write(address uint16, value uint8, time int) {
	b.now = time
	(*APU)(b).write(address, value)
}

func (b *sprintBus) SteadyUntil(since, now int) int {
	b.now = now
	return (*APU)(b).timersSteadyUntil(since)
}

package apu

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/dsp"
)

// The bus of the fast path. The DSP and the timers run late, so an access first
// brings up to date whatever it can see or change, and then does what bus.go
// does. It also tells the SPC700's fast path of everything that could make the
// next iteration of a polling loop differ from the last.

// fastBus is the APU as an spc700.Bus.
type fastBus APU

// Read is State.read, in a cycle that ends at time.
func (b *fastBus) Read(address uint16, time int) uint8 {
	if isPort(address) {
		return b.State.fromCPU[address%portCount]
	}
	a := (*APU)(b)
	switch a.now = time; {
	case !isRegister(address):
		a.awaitEcho(address)
		return a.State.readMemory(address)
	case address >= regT0OUT:
		return a.readTimer(int(address - regT0OUT))
	case address == regDSPDATA:
		return a.readDSP()
	case address == regDSPADDR:
		return a.State.dspAddress
	}
	return a.State.readRegister(address)
}

// Write is State.write, in a cycle that ends at time.
func (b *fastBus) Write(address uint16, value uint8, time int) {
	a, s := (*APU)(b), &b.State
	if a.now = time; s.ramIsWritable() {
		a.awaitEcho(address)
		a.ram.Write(address, value, time)
	}
	switch {
	case !isRegister(address):
	case isPort(address):
		if port := &s.toCPU[address%portCount]; *port != value {
			*port = value
			a.noteChange(address, value, time)
			a.fastCPU.InvalidateIdleLoop()
		}
	case address == regDSPADDR:
		s.dspAddress, a.fastCPU.DSPAddress = value, value
	case address == regDSPDATA:
		a.writeDSP(value)
	default:
		a.runTimers()
		if s.writeRegister(address, value); address == regCONTROL {
			a.watchROM()
			a.noteChange(address, value, time)
		}
		a.fastCPU.InvalidateIdleLoop()
	}
}

// UnchangedUntil looks at the timers and ENDX, the only things that a loop can
// poll that change by themselves at a known time.
func (b *fastBus) UnchangedUntil(since, now, end int) int {
	b.now = now
	end = (*APU)(b).timersUnchangedUntil(since, end)
	if b.endxRead <= since {
		return end
	}
	if b.dsp.ReadAt(dsp.ENDX, now) != b.endxSeen {
		return now
	}
	return b.dsp.ENDXUnchangedUntil(now, end)
}

// awaitEcho lets the echo catch up if it may write an address.
func (a *APU) awaitEcho(address uint16) {
	if a.ram.Watch[address>>aram.LineBits]&aram.WatchEcho != 0 {
		a.awaitEchoInLine(address)
	}
}

func (a *APU) awaitEchoInLine(address uint16) {
	if a.dsp.EchoMayWrite(address) {
		a.dsp.CatchUp(a.now)
		a.fastCPU.InvalidateIdleLoop()
	}
}

func (a *APU) readDSP() uint8 {
	address := a.State.dspAddress &^ dspReadOnly
	value := a.dsp.ReadAt(address, a.now)
	if address == dsp.ENDX {
		if value != a.endxSeen {
			a.fastCPU.InvalidateIdleLoop()
		}
		a.endxRead, a.endxSeen = a.now, value
	} else if dsp.IsStatus(address) {
		a.fastCPU.InvalidateIdleLoop()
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
	if a.dsp.WriteAt(address, value, a.now) {
		a.fastCPU.InvalidateIdleLoop()
	}
}

func (a *APU) watchROM() {
	a.ram.Mark(aram.WatchROM, aram.ROMStart, len(ipl), a.State.control&controlROM != 0)
}

package apu

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/dsp"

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

func (b *sprintBus) SteadyUntil(since, now, end int) int {
	b.now = now
	end = (*APU)(b).timersSteadyUntil(since, end)
	if b.endxRead <= since {
		return end
	}
	if b.dsp.Read(dsp.ENDX, now) != b.endxSeen {
		return now
	}
	return b.dsp.ENDXSteadyUntil(now, end)
}

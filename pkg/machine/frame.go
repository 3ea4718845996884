package machine

import "github.com/snesbench/snesbench/pkg/clock"

// resetClocks is how long the processor takes to start its reset sequence.
const resetClocks = 132

// power is a cold start. Cartridge RAM keeps its contents, as its battery would.
func (b *bus) power() {
	b.io = ioState{
		interrupts: interruptState{htime: 0x1ff, vtime: 0x1ff},
		math:       mathState{wrmpya: 0xff, wrdiv: 0xffff},
	}
	for i := range b.io.dma.channels {
		b.io.dma.channels[i] = poweredChannel
	}
	b.wram = workRAM{}
	b.cpu.Power()
	b.ppu.Power()
	b.apu.Power()
	b.restart(true)
}

// reset is the reset button: memories and most registers stay as they are.
func (b *bus) reset() {
	io := &b.io
	io.interrupts = interruptState{htime: io.interrupts.htime, vtime: io.interrupts.vtime}
	io.dma = dmaState{channels: io.dma.channels}
	io.math.stepsLeft, io.fastROM, b.wram.port = 0, false, 0
	b.cpu.Reset()
	b.ppu.Reset()
	b.apu.Reset()
	b.restart(false)
}

// restart sends the beam to the top of the first field.
func (b *bus) restart(power bool) {
	b.io.beam = beamState{previousClocks: clock.LineClocks}
	b.io.joypad = joypadState{stepAt: never, wrio: 0xff}
	b.ppu.SetLatchPin(true)
	b.cpu.Now = 0
	b.slot.reset(power)
	if power {
		b.fillRAM()
	}
	b.resetDevices()
	b.startLine()
	b.loaded()
	b.step(resetClocks)
	b.catchUp()
}

func (b *bus) runFrame(words [MaxPlayers]uint16, shown bool) {
	for i, word := range words {
		b.pads[i] = word & padButtons
	}
	if words[0]&PowerCycle != 0 {
		b.power()
	} else if words[0]&ResetButton != 0 {
		b.reset()
	}
	b.ppu.BeginFrame(shown)
	b.apu.BeginFrame(shown && !b.mute)
	b.cpu.Yield, b.cpu.Breaks.InFrame = false, 0
	for !b.cpu.Yield {
		if b.cpu.Halt = b.io.dma.holdsBus(); b.cpu.Halt {
			b.resumeDMA()
			continue
		}
		if b.endCycle(); b.observer != nil {
			b.cpu.SetHorizon(0)
		}
		b.cpu.Run()
	}
	if b.observer != nil {
		b.observer.endFrame()
	}
	b.catchUp()
	b.ppu.EndFrame()
}

// resumeDMA runs a general DMA with the processor halted. The processor has
// already sampled its interrupt lines for the cycle that it is stopped in, so
// an interrupt that arrives meanwhile waits for a later one (dma_irq_test).
func (b *bus) resumeDMA() {
	if b.cpu.MidInstruction() && b.io.dma.flags&moving == 0 {
		b.cpu.Sample()
		b.cpu.SkipSample = true
	}
	b.takeBus()
}

// catchUp brings the other clock domains up to date, so that their state can be saved.
func (b *bus) catchUp() {
	b.catchUpMath()
	b.catchUpSound()
	b.apu.EndFrame()
	if b.slot.hasChips() {
		b.catchUpChips()
	}
}

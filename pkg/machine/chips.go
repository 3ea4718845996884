package machine

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// readChip is a read of an address that the chip claims.
func (b *bus) readChip(chip *socket, address uint32) uint8 {
	if polls := b.slot.polls; polls != nil && polls.hasHigh {
		polls.hasHigh = false
		return polls.high
	}
	if chip.independent != nil && chip.independent.Independent(address, false) {
		return chip.Read(address, b.cpu.MDR)
	}
	b.runChips()
	value := chip.Read(address, b.cpu.MDR)
	b.planChips()
	if polls := b.slot.polls; polls != nil && polls.loops.MayBePolling(&b.cpu) {
		value = b.skipPolls(chip, address, value)
	}
	return value
}

// writeChip is a write to an address that the chip claims.
func (b *bus) writeChip(chip *socket, address uint32, value uint8) {
	if chip.independent != nil && chip.independent.Independent(address, true) {
		chip.Write(address, value)
		return
	}
	b.runChips()
	chip.Write(address, value)
	b.planChips()
}

// catchUpChips is the event at chipsAt, and the end of a frame.
func (b *bus) catchUpChips() {
	b.runChips()
	b.planChips()
	if b.slot.aheadRunner != nil && b.cpu.Idle() {
		b.runChipAhead()
	}
}

// runChips brings the chips up to the CPU's time.
func (b *bus) runChips() {
	behind := b.cpu.Now - b.chipClock
	if behind <= 0 {
		return
	}
	b.chipClock = b.cpu.Now
	if late := b.sinceObservation(); late < behind && len(b.slot.observers) > 0 {
		b.slot.all.RunUntil(behind - late)
		b.observeBus()
		behind = late
	}
	b.slot.all.RunUntil(behind)
	if b.slot.irq.guessed {
		b.checkGuess()
	}
}

func (b *bus) observeBus() {
	for _, chip := range b.slot.observers {
		chip.ObserveBus(b.busyAddress())
	}
}

// busyAddress is where the CPU, or its DMA, is running from.
func (b *bus) busyAddress() uint32 {
	const offCartridge = 0 // work RAM
	switch cpu, dma := &b.cpu, &b.io.dma; {
	case dma.flags&moving != 0 && dma.enabled != 0:
		c := dma.lowest(dma.enabled)
		return long(c.bank, c.address)
	case cpu.Asleep():
		return offCartridge
	default:
		return long(cpu.PB, cpu.PC)
	}
}

// sinceObservation is the time since the last multiple of cart.ObserveEvery from power-on.
func (b *bus) sinceObservation() int32 {
	return (int32(b.io.beam.lineStart) + b.cpu.Now) & (cart.ObserveEvery - 1)
}

func (b *bus) nextObservation() int32 {
	if len(b.slot.observers) == 0 {
		return never
	}
	return b.cpu.Now + cart.ObserveEvery - b.sinceObservation()
}

// planChips passes the chips' interrupts to the CPU, and sets the time at which they must next be run.
func (b *bus) planChips() {
	const longestRun = 1 << 20 // more than a frame, at whose end the chips are run in any case
	irq, steadyFor := b.slot.all.IRQ()
	if s := &b.io.interrupts; s.chipLine != irq && b.chipClock > b.cpu.Now {
		steadyFor = 0 // the chip has run ahead to its interrupt
	} else if s.chipLine != irq {
		s.chipLine = irq
		b.setTimerLine(s.timerLine)
	}
	if b.slot.irq.guessed = false; steadyFor < inStepClocks && !b.reference {
		steadyFor = b.putOffIRQ(steadyFor)
	}
	at := b.nextObservation()
	if steadyFor < longestRun {
		at = min(at, b.chipClock+steadyFor)
	}
	if b.reference {
		at = b.cpu.Now
	}
	if at != b.chipsAt {
		b.chipsAt = at
		b.schedule()
	}
}

package machine

// endCycle lets the processor run by itself, on plain memory, up to the next event.
//
// That is exact because the other chips are brought up to date when the processor
// touches them, and cannot affect it otherwise before that event. The multiplier
// and DMA count the processor's cycles, so they see each one while they are busy.
// Reference mode instead brings every chip up to date after every cycle.
func (b *bus) endCycle() {
	switch {
	case b.reference:
		b.catchUpSound()
		b.ppu.CatchUp(int(b.cpu.Now))
		b.cpu.SetHorizon(0)
	case b.io.math.busy() || b.io.dma.busy():
		b.cpu.SetHorizon(0)
	default:
		b.cpu.SetHorizon(b.nextEvent)
	}
}

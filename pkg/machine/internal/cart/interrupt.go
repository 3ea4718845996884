package cart

import "math"

// IRQLatency is how many master clocks a coprocessor's interrupt takes to reach
// the console, unless the console looks at the chip sooner and so could tell.
// Hardware has none, but then the two processors would have to run in lockstep.
const IRQLatency = 128

// IRQDelay is a coprocessor's interrupt on its way to the console.
type IRQDelay struct {
	// left counts from the end of the chip's last run.
	left int32 `state:"irq_delay,min=0,max=131071"`
}

// Start says that the chip has raised its line at the given time of its run.
func (d *IRQDelay) Start(now int32) { d.left = max(now, 0) + IRQLatency }

// Pass ends a run of clocks.
func (d *IRQDelay) Pass(clocks int32) { d.left = max(d.left-clocks, 0) }

// Skip delivers the interrupt now.
func (d *IRQDelay) Skip() { d.left = 0 }

// Pending reports whether an interrupt is on its way.
func (d *IRQDelay) Pending() bool { return d.left > 0 }

// Line is the level that the console sees, and how long that is sure to last,
// given the chip's own level and whether the chip may raise it unprompted.
func (d *IRQDelay) Line(raised, mayRise bool) (irq bool, steadyFor int32) {
	switch {
	case raised && d.left > 0:
		return false, d.left
	case !raised && mayRise:
		return false, IRQLatency
	}
	return raised, math.MaxInt32
}

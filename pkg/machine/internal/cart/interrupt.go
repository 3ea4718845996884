package cart

import "math"

// IRQDelay holds back the interrupt of a chip that runs whole instructions. The
// last of a run may raise it after the run's end, and the console must not see it sooner.
type IRQDelay struct {
	// left counts from the end of the chip's last run.
	left int32 `state:"irq_delay,min=0,max=131071"`
}

// Start says that the chip has raised its line at the given time of its run.
func (d *IRQDelay) Start(now int32) { d.left = max(now, 0) }

// Pass ends a run of clocks.
func (d *IRQDelay) Pass(clocks int32) { d.left = max(d.left-clocks, 0) }

// Skip delivers the interrupt now.
func (d *IRQDelay) Skip() { d.left = 0 }

// RisesAt is the time of an interrupt that is still to come, or 0.
func (d *IRQDelay) RisesAt() int32 { return d.left }

// Line is the level that the console sees, and how long that is sure to last,
// given the chip's own level, and whether and how soon it may raise it unprompted.
func (d *IRQDelay) Line(raised, mayRise bool, soonest int32) (irq bool, steadyFor int32) {
	switch {
	case raised && d.left > 0:
		return false, d.left
	case !raised && mayRise:
		return false, soonest
	}
	return raised, math.MaxInt32
}

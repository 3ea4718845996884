package clock

// SoundHz is the default rate of the sound chips' resonator. It is nominally
// 24,576,000 Hz; real consoles run a little fast.
const SoundHz = 24_606_720

// Domain ties a second oscillator to the master clock without rounding error.
type Domain struct {
	MasterHz, Hz int64
}

// Advance converts master clocks into whole ticks of the second oscillator.
// The fraction of a tick that is left stays in accumulator, which the caller
// keeps as state, so the total does not depend on how time is sliced.
func (d Domain) Advance(accumulator *int64, masterClocks int64) (ticks int64) {
	total := *accumulator + masterClocks*d.Hz
	ticks = total / d.MasterHz
	*accumulator = total - ticks*d.MasterHz
	return ticks
}

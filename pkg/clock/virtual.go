package clock

import (
	"math/bits"
	"time"
)

// Time is an instant in nanoseconds since the start of a match. In a simulated
// match it has no tie to the wall clock.
type Time int64

// Never is later than every instant of a match.
const Never Time = 1<<63 - 1

// Add returns the instant d after t.
func (t Time) Add(d time.Duration) Time { return t + Time(d) }

// Sub returns the time from earlier to t.
func (t Time) Sub(earlier Time) time.Duration { return time.Duration(t - earlier) }

// Rate is an exact frequency: Ticks ticks in Seconds seconds. Both are
// positive, and Seconds is below 2^33.
type Rate struct {
	Ticks   int64 `json:"ticks"`
	Seconds int64 `json:"seconds"`
}

// Span is how long n >= 0 ticks last, rounded down to a nanosecond. Asking for
// each tick's span from the start, instead of adding periods, avoids drift.
func (r Rate) Span(n int64) time.Duration {
	hi, lo := bits.Mul64(uint64(n), uint64(r.Seconds)*uint64(time.Second))
	if hi >= uint64(r.Ticks) {
		return time.Duration(Never)
	}
	ns, _ := bits.Div64(hi, lo, uint64(r.Ticks))
	return time.Duration(min(ns, uint64(Never)))
}

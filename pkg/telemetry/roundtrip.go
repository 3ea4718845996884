package telemetry

import (
	"time"

	"github.com/snesbench/snesbench/internal/histogram"
)

// smoothing is RFC 6298's: a peer moves its round trip an eighth of the way to each sample.
const smoothing = 8

// tripFold recovers the round trips of a match from the smoothed values that its
// frames carry. A packet comes on about every tick, so the step from one value to
// the next tells what the samples between them were.
type tripFold struct {
	// measured says that a sample has come. Until then, a value of zero is not one.
	measured bool
	smoothed time.Duration
	samples  histogram.Times

	// A link without delay leaves the value at zero, so the sample is inferred:
	// the other peer's inputs from frame echoFrom on were all sent with an echo.
	echoFrom int
	echoed   bool
}

// add takes a frame's round trip, and the ticks since the frame before.
func (t *tripFold) add(smoothed time.Duration, ticks int64) {
	smoothed = smoothed.Truncate(time.Microsecond) // a log keeps no more
	switch {
	case t.measured:
		t.samples.Add(t.smoothed+unsmooth(smoothed-t.smoothed, ticks), ticks)
	case smoothed > 0 || t.echoed:
		t.measured = true
		t.samples.Add(smoothed, 1)
	}
	t.smoothed = smoothed
}

// unsmooth is how far from the smoothed value so many equal samples lay, if
// together they moved it by step.
func unsmooth(step time.Duration, samples int64) time.Duration {
	if samples == 1 {
		return step * smoothing
	}
	const whole = 1 << 16
	left := time.Duration(whole)
	for ; samples > 0 && left > 0; samples-- {
		left = left * (smoothing - 1) / smoothing
	}
	return step * whole / (whole - left)
}

// inferEchoes follows a confirmation. A peer that has confirmed more than the
// other's opening inputs has had a packet, and echoes it in all that it sends next.
func (p *peerFold) inferEchoes(other *peerFold) {
	if other.started && other.trips.echoFrom == 0 && p.confirmed > other.firstDelay {
		other.trips.echoFrom = max(p.response.filed, p.shown+p.delay+1)
	}
	p.trips.echoed = p.trips.echoFrom > 0 && p.confirmed > p.trips.echoFrom
}

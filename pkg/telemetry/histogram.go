package telemetry

import (
	"time"

	"github.com/snesbench/snesbench/internal/histogram"
)

// percentileMS is to a tenth of a millisecond, or 0 if the histogram is empty.
func percentileMS(h *histogram.Times, percentile int64) float64 {
	const microsPerTenth, tenthsPerMilli = 100, 10
	return ratio((h.Percentile(percentile).Microseconds()+microsPerTenth/2)/microsPerTenth, tenthsPerMilli)
}

// ticksIn is the number of ticks nearest to d, and at least 1.
func ticksIn(d, tick time.Duration) int64 {
	if tick <= 0 || d < tick+tick>>1 {
		return 1
	}
	return int64((d + tick/2) / tick)
}

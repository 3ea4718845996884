package telemetry

import (
	"math/bits"
	"time"
)

const (
	// Each doubling of a time is split into this many bins, so a bin is at most 0.8% wide.
	binBits     = 7
	binsInRange = 1 << binBits
	// Times are kept in microseconds, up to about twelve days.
	microsBits = 40
)

// histogram gives percentiles of times, in memory that does not grow with their number.
type histogram struct {
	ranges [microsBits - binBits + 1]*[binsInRange]bin // each is made on first use
	count  int64
}

type bin struct{ count, micros int64 }

func (h *histogram) add(d time.Duration, count int64) {
	micros := min(uint64(max(d, 0))/uint64(time.Microsecond), 1<<microsBits-1)
	index := uint(bits.Len64(micros >> binBits))
	bins := h.ranges[index]
	if bins == nil {
		bins = new([binsInRange]bin)
		h.ranges[index] = bins
	}
	b := &bins[micros>>((max(index, 1)-1)%64)%binsInRange]
	b.count += count
	b.micros += int64(micros) * count
	h.count += count
}

func (h *histogram) clone() *histogram {
	twin := *h
	for i, bins := range h.ranges {
		if bins != nil {
			copied := *bins
			twin.ranges[i] = &copied
		}
	}
	return &twin
}

// percentileMS is the mean of the bin that holds the nearest rank, to a tenth of
// a millisecond, or 0 if the histogram is empty.
func (h *histogram) percentileMS(percentile int64) float64 {
	const microsPerTenth, tenthsPerMilli = 100, 10
	rank := nearestRank(h.count, percentile)
	for _, bins := range h.ranges {
		for i := 0; bins != nil && i < binsInRange; i++ {
			b := bins[i]
			if rank -= b.count; rank <= 0 && b.count > 0 {
				return ratio((b.micros/b.count+microsPerTenth/2)/microsPerTenth, tenthsPerMilli)
			}
		}
	}
	return 0
}

// nearestRank is the place, from 1, of a percentile among count sorted values.
func nearestRank(count, percentile int64) int64 { return (count*percentile + 99) / 100 }

// ticksIn is the number of ticks nearest to d, and at least 1.
func ticksIn(d, tick time.Duration) int64 {
	if tick <= 0 || d < tick+tick>>1 {
		return 1
	}
	return int64((d + tick/2) / tick)
}

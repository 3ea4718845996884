// Package histogram gives percentiles of times, in memory that does not grow with
// their number. It imports nothing of the project, so every layer may use it.
package histogram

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

// Times is empty when zero.
type Times struct {
	ranges [microsBits - binBits + 1]*[binsInRange]bin // each is made on first use
	count  int64
}

type bin struct{ count, micros int64 }

// Add counts a time so often.
func (h *Times) Add(d time.Duration, count int64) {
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

// Count is how many times were added.
func (h *Times) Count() int64 { return h.count }

// Clone returns a copy that shares nothing.
func (h *Times) Clone() *Times {
	twin := *h
	for i, bins := range h.ranges {
		if bins != nil {
			copied := *bins
			twin.ranges[i] = &copied
		}
	}
	return &twin
}

// Percentile is the mean of the bin that holds the nearest rank, or 0 if there are no times.
func (h *Times) Percentile(percentile int64) time.Duration {
	rank := NearestRank(h.count, percentile)
	for _, bins := range h.ranges {
		for i := 0; bins != nil && i < binsInRange; i++ {
			b := bins[i]
			if rank -= b.count; rank <= 0 && b.count > 0 {
				return time.Duration(b.micros/b.count) * time.Microsecond
			}
		}
	}
	return 0
}

// NearestRank is the place, from 1, of a percentile among count sorted values.
func NearestRank(count, percentile int64) int64 { return (count*percentile + 99) / 100 }

// Package impure holds one of each fault that the purity test must find.
package impure

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"
)

func faults(m map[int]int, d time.Duration) (n int) {
	n += int(d.Seconds())
	for key := range m {
		n = key
	}
	n += slices.Collect(maps.Keys(m))[0]
	n += time.Now().Second()
	n += rand.Int()
	return n + 1e3 + slices.Sorted(maps.Keys(m))[0]
}

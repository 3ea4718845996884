package cx4

import (
	"math/bits"
	"sort"
	"sync"
)

const dataROMWords = 1024

// dataROM is the chip's six tables, from fullsnes's formulas, rounded down.
var dataROM = sync.OnceValue(func() *[dataROMWords]uint32 {
	const inverse, root, sin, asin, tan, cos = 0x000, 0x100, 0x200, 0x280, 0x300, 0x380
	const steps = 128 // to a right angle, or for asin to 1
	rom := new([dataROMWords]uint32)
	rom[inverse] = wordMask
	for n := uint64(1); n < root; n++ {
		rom[inverse+n] = uint32(0x800000 / n)
		rom[root+n] = largest(wordMask, func(r uint64) bool { return r*r <= n<<40 })
	}
	for n := range uint64(steps) {
		s, c := sine(n*(rightAngle/steps)), sine((steps-n)*(rightAngle/steps))
		rom[sin+n] = uint32(s >> (fraction - 24))
		rom[cos+n] = uint32(min(c>>(fraction-24), wordMask))
		high, low := bits.Mul64(s, 0x10000)
		quotient, _ := bits.Div64(high, low, c)
		rom[tan+n] = uint32(quotient)
		rom[asin+n] = largest(rightAngle, func(angle uint64) bool { return sine(angle) <= n*(one/steps) })
	}
	return rom
})

// largest is the last number up to limit of which a condition holds, given that it does of 0.
func largest(limit int, holds func(uint64) bool) uint32 {
	return uint32(sort.Search(limit, func(i int) bool { return !holds(uint64(i) + 1) }))
}

// Fixed point stands in for floats, which hosts round differently.
const (
	fraction = 61
	one      = 1 << fraction
	halfPi   = 0x3243F6A8885A308D

	rightAngle = 0x800000
)

func times(x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	return high<<(64-fraction) | low>>fraction
}

// sine sums Taylor's series, for an angle up to rightAngle.
func sine(angle uint64) (sum uint64) {
	x := times(halfPi, angle*(one/rightAngle))
	square := times(x, x)
	for term, n := x, uint64(1); term > 0; n += 2 {
		if n%4 == 1 {
			sum += term
		} else {
			sum -= term
		}
		term = times(term, square) / ((n + 1) * (n + 2))
	}
	return sum
}

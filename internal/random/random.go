// Package random splits one seed into named streams of integers. Each source of
// chance draws from its own stream, so changing one leaves the others alone.
// It imports nothing of the project, so every layer may use it.
package random

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// Stream is a SplitMix64 generator. A copy continues from the same place.
// Recorded runs depend on the exact numbers, which is why the reductions to a
// range are spelled out here instead of left to math/rand.
type Stream struct{ state uint64 }

const goldenGamma = 0x9e3779b97f4a7c15

// New returns the stream that a seed has under a name, such as "bot/1".
func New(seed uint64, name string) Stream {
	return Stream{mix(xxh3.HashString(name) ^ mix(seed+goldenGamma))}
}

// At returns the index-th independent substream, without advancing s. It gives
// random access: a draw that belongs to a frame, a probe or a run.
func (s Stream) At(index uint64) Stream {
	return Stream{mix(s.state ^ mix((index+1)*goldenGamma))}
}

// Uint64 draws 64 uniform bits.
func (s *Stream) Uint64() uint64 {
	s.state += goldenGamma
	return mix(s.state)
}

// Below draws from 0 to n-1, or 0 if n is 0. Like every method it takes exactly
// one draw, which costs a bias of at most n/2^64.
func (s *Stream) Below(n uint64) uint64 {
	high, _ := bits.Mul64(s.Uint64(), n)
	return high
}

// Intn is Below for a length n >= 0.
func (s *Stream) Intn(n int) int { return int(s.Below(uint64(n))) }

// Between draws from low to high, both included.
func (s *Stream) Between(low, high int64) int64 {
	return low + int64(s.Below(uint64(high-low)+1))
}

// Chance is true n times in outOf.
func (s *Stream) Chance(n, outOf uint64) bool { return s.Below(outOf) < n }

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

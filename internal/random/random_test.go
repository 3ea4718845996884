package random

import (
	"math"
	"testing"
)

// The published first outputs of SplitMix64 from state 0.
func TestGeneratorIsSplitMix64(t *testing.T) {
	var s Stream
	for _, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := s.Uint64(); got != want {
			t.Errorf("got %#x, want %#x", got, want)
		}
	}
}

func TestStreamsDoNotOverlap(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(20) {
		for _, name := range []string{"", "bot/1", "bot/2"} {
			parent := New(seed, name)
			for _, s := range []Stream{parent, parent.At(0), parent.At(1), parent.At(0).At(1), parent.At(1).At(0)} {
				for range 50 {
					draw := s.Uint64()
					if seen[draw] {
						t.Fatalf("seed %d, %q repeats %#x", seed, name, draw)
					}
					seen[draw] = true
				}
			}
		}
	}
}

func TestRangesAreEven(t *testing.T) {
	const draws = 50_000
	s, counts, hits := New(1, "test"), map[int64]int{}, 0
	for range draws {
		counts[s.Between(-2, 2)]++
		if s.Chance(1, 5) {
			hits++
		}
	}
	for _, count := range []int{counts[-2], counts[-1], counts[0], counts[1], counts[2], hits} {
		if math.Abs(float64(count-draws/5)) > 360 { // four standard deviations
			t.Errorf("counts %v and %d hits in %d draws", counts, hits, draws)
		}
	}
}

package dsp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// loud is a random sample that is often at a limit, where sums wrap or saturate.
func loud(r *rand.Rand) int16 {
	return [...]int16{math.MinInt16, math.MaxInt16, int16(r.Uint32()), int16(r.Uint32())}[r.IntN(4)]
}

func requireEqual[T comparable](t *rapid.T, kernel string, got, want []T) {
	if !slices.Equal(got, want) {
		t.Fatalf("%s\n got %v\nwant %v", kernel, got, want)
	}
}

// TestKernelsEqualPlainGo holds the assembly, on hosts that use it, to its twins.
func TestKernelsEqualPlainGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		count := rapid.IntRange(1, 760).Draw(t, "count")
		volume := func() uint8 { return uint8(loud(r) >> 8) }
		var in, got, want scratch
		var panned [voices][slots]stereo
		for i := range in.decoded {
			in.decoded[i] = loud(r)
		}
		for i := range slots {
			in.levels[i] = uint16(loud(r)) & maxLevel
			for n := range panned {
				panned[n][i] = stereo{loud(r), loud(r)}
			}
		}
		a, b := panned[0][:count], panned[1][:count]

		position, pitch := r.Uint32N(maxPosition+1), r.Uint32N(groupPosition)
		resample(got.decoded[:count], in.levels[:count], &in.decoded, position, pitch)
		resampleGo(want.decoded[:count], in.levels[:count], &in.decoded, position, pitch)
		requireEqual(t, "resample", got.decoded[:count], want.decoded[:count])

		volumes := [4]uint8{volume(), volume(), volume(), volume()}
		mixOutput(got.decoded[:], a, b, volumes)
		mixOutputGo(want.decoded[:], a, b, volumes)
		requireEqual(t, "mixOutput", got.decoded[:2*count], want.decoded[:2*count])

		gotRing, wantRing := make([]uint8, count*echoEntrySize), make([]uint8, count*echoEntrySize)
		feedBack(gotRing, a, b, volumes[0])
		feedBackGo(wantRing, a, b, volumes[0])
		requireEqual(t, "feedBack", gotRing, wantRing)

		g, w := got.mixed[:count], want.mixed[:count]
		readRing(g, wantRing)
		readRingGo(w, wantRing)
		requireEqual(t, "readRing", g, w)

		pan(g, in.decoded[:], volumes[0], volumes[1])
		panGo(w, in.decoded[:], volumes[0], volumes[1])
		requireEqual(t, "pan", g, w)

		first, set := r.UintN(100), uint8(r.Uint32())
		mixVoices(g, &panned, first, set)
		mixVoicesGo(w, &panned, first, set)
		requireEqual(t, "mixVoices", g, w)

		var taps [firTaps]int16
		for i := range taps {
			taps[i] = loud(r) >> 8
		}
		filter(g, panned[0][:], &taps)
		filterGo(w, panned[0][:], &taps)
		requireEqual(t, "filter", g, w)
	})
}

// BenchmarkKernels times about a frame's samples through each kernel. The purego tag gives Go's times.
func BenchmarkKernels(b *testing.B) {
	const count = 532
	r := rand.New(rand.NewPCG(1, 0))
	var s scratch
	var panned [voices][slots]stereo
	for i := range count {
		s.decoded[i], s.levels[i] = loud(r), uint16(loud(r))&maxLevel
		s.input[i] = stereo{loud(r), loud(r)}
	}
	out, ring, mixed := make([]int16, slots*2), make([]uint8, count*echoEntrySize), s.mixed[:count]
	taps := [firTaps]int16{127, -1, 2, -3, 4, -5, 6, -7}
	for _, kernel := range []struct {
		name string
		run  func()
	}{
		{"resample", func() { resample(out[:count], s.levels[:], &s.decoded, 0, 1<<positionBits-1) }},
		{"pan", func() { pan(mixed, s.decoded[:], 100, 50) }},
		{"mixVoices", func() { mixVoices(mixed, &panned, 0, allVoices) }},
		{"readRing", func() { readRing(mixed, ring) }},
		{"filter", func() { filter(s.filtered[:count], s.input[:], &taps) }},
		{"feedBack", func() { feedBack(ring, mixed, s.input[:], 50) }},
		{"mixOutput", func() { mixOutput(out, mixed, s.input[:], [4]uint8{100, 100, 50, 50}) }},
	} {
		b.Run(kernel.name, func(b *testing.B) {
			for b.Loop() {
				kernel.run()
			}
		})
	}
}

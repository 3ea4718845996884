package impair

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestWavesAreSlowAndBounded(t *testing.T) {
	delays := delaysMS(fatesOn(t, Conditions{Delay: 50 * ms, WaveHeight: 10 * ms, WavePeriod: 100 * ms}))
	near(t, "lowest", slices.Min(delays), 40, 0.2)
	near(t, "highest", slices.Max(delays), 60, 0.2)
	near(t, "likeness a tenth of a period on", stat.Correlation(delays[10:], delays[:samples-10], nil), 1, 0.03)
	near(t, "likeness two periods on", stat.Correlation(delays[200:], delays[:samples-200], nil), 0, 0.1)
}

func TestSpikesComeInBurstsAndHitBothDirections(t *testing.T) {
	p := Symmetric(Conditions{SpikeHeight: ms, SpikeEvery: 200 * ms, SpikeBurst: 3 * Packet})
	delays := delaysMS(fates(newLink(t, p, 1, Options{Seed: 1}), samples))
	if !slices.Equal(delays, delaysMS(fates(newLink(t, p, 2, Options{Seed: 1}), samples))) {
		t.Error("the directions differ")
	}
	spikes := 0.0
	for i := 1; i < samples; i++ {
		if delays[i] > delays[i-1] {
			spikes++
		}
	}
	// A burst and its lull take 200 ms, and 10 between each two of its three spikes.
	near(t, "spikes", spikes, 3*samples/220.0, 150)
	near(t, "the highest", slices.Max(delays), 3, 0.2)
}

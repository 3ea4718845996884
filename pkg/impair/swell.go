package impair

import (
	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/pkg/clock"
)

// swell is the part of a delay that belongs to the moment and not to the packet:
// slow waves and spikes. Both directions draw the same one, since they share a
// radio, and since a recording of round trips replays that way too.
type swell struct {
	waves, spikes random.Stream
	nextSpike     Duration
	// drained is when the spikes so far will have faded.
	drained Duration
}

func newSwell(c *Conditions, seed uint64) swell {
	s := swell{waves: random.New(seed, "link/wave"), spikes: random.New(seed, "link/spike")}
	// A match begins part of the way through a lull, and what is left of a
	// uniform wait is distributed as the shorter of two.
	s.nextSpike = min(s.wait(c.SpikeEvery), s.wait(c.SpikeEvery))
	return s
}

func (s *swell) at(now clock.Time, c *Conditions) Duration {
	since := max(0, Duration(now))
	return s.wave(since, c) + s.spike(since, c)
}

// wave goes in a straight line from one drawn level to the next.
func (s *swell) wave(now Duration, c *Conditions) Duration {
	if c.WaveHeight == 0 {
		return 0
	}
	level := func(index Duration) Duration {
		draw := s.waves.At(uint64(index))
		return Duration(draw.Between(-int64(c.WaveHeight), int64(c.WaveHeight)))
	}
	const steps = 1 << 16
	from, to := level(now/c.WavePeriod), level(now/c.WavePeriod+1)
	return from + (to-from)*(now%c.WavePeriod*steps/c.WavePeriod)/steps
}

const (
	// A queue drains in real time, and each direction has half of that round trip.
	fadeHeights = 2
	// spacingHeights is the mean time between the spikes of a burst, in their heights.
	spacingHeights = 10
)

func (s *swell) spike(now Duration, c *Conditions) Duration {
	for c.SpikeHeight != 0 && s.nextSpike <= now {
		// The table's tail makes a spike from two thirds to three times the mean.
		tail := Duration(quantile(Pareto, Chance(s.spikes.Below(uint64(Always)))))
		height := c.SpikeHeight + c.SpikeHeight*tail/(2*tableScale)
		s.drained = max(s.drained, s.nextSpike+fadeHeights*height)
		if endsBurst := s.spikes.Chance(uint64(Packet), uint64(max(Packet, c.SpikeBurst))); endsBurst {
			s.nextSpike += s.wait(c.SpikeEvery)
		} else {
			s.nextSpike += s.wait(spacingHeights * c.SpikeHeight)
		}
	}
	return max(0, s.drained-now) / fadeHeights
}

func (s *swell) wait(mean Duration) Duration { return Duration(s.spikes.Between(0, 2*int64(mean))) }

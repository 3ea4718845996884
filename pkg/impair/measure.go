package impair

import (
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// noReply is the delay of a lost packet.
const noReply time.Duration = -1

// Figures describe a series of packets or probes.
type Figures struct {
	Samples int
	Loss    Chance
	// MeanBurst is the mean length of a run of losses, and LongestGap the time
	// that the longest one took.
	MeanBurst  Packets
	LongestGap time.Duration
	// The nearest-rank percentiles of the delays of those that arrived.
	Min, Median, P99, Max time.Duration
}

// Measurement is what a match's traffic meets on a link.
type Measurement struct {
	// RoundTrip pairs the packets that the peers send at the same instant.
	RoundTrip, From1, From2 Figures
	// Capacity is the mean rate of each direction's deliveries, if the link has any.
	Capacity [2]BitRate
}

func (m Measurement) String() string {
	trip := "no packet gets through both ways"
	if m.RoundTrip.Loss < Always {
		trip = fmt.Sprintf("round trip %v (median), %v (99th percentile)", rounded(m.RoundTrip.Median), rounded(m.RoundTrip.P99))
	}
	const hundredth = Percent / 100
	percent := func(f Figures) Chance { return (f.Loss + hundredth/2) / hundredth * hundredth }
	text := fmt.Sprintf("%s; loss %v from peer 1, %v from peer 2", trip, percent(m.From1), percent(m.From2))
	if m.Capacity[0] != 0 {
		text += fmt.Sprintf("; capacity %v from peer 1, %v from peer 2", m.Capacity[0].Rounded(), m.Capacity[1].Rounded())
	}
	return text
}

// The traffic of a match, roughly.
const (
	trafficInterval = time.Second / 60
	trafficBytes    = 64
)

// Measure sends 60 packets a second each way for ten minutes, or for up to an
// hour to cover every phase and whole loops of a recording, from its offset. An
// invalid profile measures as zero.
func (p Profile) Measure(seed uint64) Measurement {
	count := int(p.measuredSpan() / trafficInterval)
	var delays [2][]time.Duration
	var capacity [2]BitRate
	for i := range delays {
		link, err := NewLink(p, i+1, Options{Seed: seed})
		if err != nil {
			return Measurement{}
		}
		delays[i] = link.probe(count)
		if d := p.Capacity.Of(i + 1); d != nil {
			capacity[i] = d.MeanRate()
		}
	}
	trips := make([]time.Duration, count)
	for i := range trips {
		if trips[i] = delays[0][i] + delays[1][i]; min(delays[0][i], delays[1][i]) == noReply {
			trips[i] = noReply
		}
	}
	return Measurement{figures(trips, trafficInterval, 0), figures(delays[0], trafficInterval, 0), figures(delays[1], trafficInterval, 0), capacity}
}

func (p Profile) measuredSpan() time.Duration {
	const shortest, longest = 10 * time.Minute, time.Hour
	span := shortest
	for _, phase := range slices.Concat(p.From1.Phases, p.From2.Phases) {
		span = max(span, (phase.Start + phase.Duration).Std())
	}
	if loop := p.Loop(); loop > 0 {
		span = (span + loop - 1) / loop * loop
	}
	return min(span, longest)
}

// probe returns the delay of each of count packets; a corrupted one is as good as lost.
func (l *Link) probe(count int) []time.Duration {
	delays := make([]time.Duration, count)
	var packet [trafficBytes]byte
	for i := range delays {
		now := clock.Time(i) * clock.Time(trafficInterval)
		for l.NextArrival() <= now {
			l.Receive(now)
		}
		fate := l.Send(now, packet[:])
		arrival := fate.DuplicateArrival
		if !fate.Corrupted {
			arrival = min(arrival, fate.Arrival)
		}
		if delays[i] = arrival.Sub(now); arrival == clock.Never {
			delays[i] = noReply
		}
	}
	return delays
}

// Figures describes the probes as they were recorded.
func (t *Trace) Figures() Figures {
	delays := make([]time.Duration, len(t.DelaysUS))
	for i, microseconds := range t.DelaysUS {
		delays[i] = max(noReply, time.Duration(microseconds)*time.Microsecond)
	}
	return figures(delays, t.Interval.Std(), t.Waits)
}

// figures sorts delays in place. Of those lost, waits take time but are no samples.
func figures(delays []time.Duration, interval time.Duration, waits int) Figures {
	f := Figures{Samples: len(delays) - waits}
	lost, bursts, run := 0, 0, 0
	for _, delay := range delays {
		if delay != noReply {
			run = 0
			continue
		}
		if run == 0 {
			bursts++
		}
		lost, run = lost+1, run+1
		f.LongestGap = max(f.LongestGap, time.Duration(run)*interval)
	}
	if samplesLost := lost - waits; samplesLost > 0 && bursts > 0 {
		f.Loss, f.MeanBurst = Chance(samplesLost)*Always/Chance(f.Samples), Packets(samplesLost)*Packet/Packets(bursts)
	}
	slices.Sort(delays)
	if arrived := delays[lost:]; len(arrived) > 0 {
		f.Min, f.Median, f.P99, f.Max = arrived[0], percentile(arrived, 50), percentile(arrived, 99), arrived[len(arrived)-1]
	}
	return f
}

func percentile(sorted []time.Duration, percent int) time.Duration {
	return sorted[(int64(len(sorted))*int64(percent)+99)/100-1]
}

// rounded drops the digits of a time that a reader has no use for.
func rounded(d time.Duration) Duration {
	switch {
	case d >= time.Second:
		return Duration(d.Round(time.Second / 10))
	case d >= time.Millisecond:
		return Duration(d.Round(time.Millisecond / 10))
	}
	return Duration(d.Round(time.Microsecond))
}

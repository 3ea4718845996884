package impair

import (
	"fmt"
	"slices"
	"time"
)

// sparseInterval is eight frames, the default prediction limit. Probes further
// apart can miss a burst that stalls a match.
const sparseInterval = 8 * trafficInterval

// Warnings says what about a valid profile may spoil a match with this
// time-out, or mislead about the link, each with its remedy.
func (p Profile) Warnings(timeout time.Duration) []string {
	var all []string
	warn := func(applies bool, format string, args ...any) {
		if text := fmt.Sprintf(format, args...); applies && !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	endsMatch := func(what string, length time.Duration) {
		warn(timeout > 0 && length >= timeout, "%s lasts %v, and the time-out is %v: raise --timeout to play through it", what, rounded(length), timeout)
	}
	gaps := func(what string, r gapped, loop, longest time.Duration) {
		start, found := r.firstGap(timeout, p.TraceOffset.Into(loop, 0))
		warn(timeout > 0 && found && p.TraceOffset != RandomOffset,
			"the %s's longest gap lasts %v, and the first as long as the time-out of %v begins %v in: raise --timeout for a match that gets so far",
			what, rounded(longest), timeout, rounded(start))
		warn(timeout > 0 && found && p.TraceOffset == RandomOffset,
			"the %s's longest gap lasts %v, and the time-out is %v: from a random offset any match may meet it, so raise --timeout to play through it",
			what, rounded(longest), timeout)
	}
	if t := p.Trace; t != nil {
		all = append(all, t.Notes...)
		recorded := t.Figures()
		gaps("trace", t, t.loop(), max(recorded.LongestGap, t.gapAcrossLoop()))
		endsMatch("the trace's longest delay", recorded.Max)
		warn(t.Interval.Std() > sparseInterval,
			"probes %v apart are too sparse to show the bursts that a match meets, and one lost probe replays as an outage that long: record with ping -D -i 0.02",
			rounded(t.Interval.Std()))
	}
	for i, path := range []Path{p.From1, p.From2} {
		if d := p.Capacity.Of(i + 1); d != nil {
			gaps("capacity", d, d.Loop(), d.LongestGap())
			mean := Conditions{Rate: max(1, d.MeanRate()), Overhead: path.Overhead}
			warn(mean.transmission(trafficBytes) > trafficInterval,
				"the capacity's mean of %v is less than a match sends, so the queue will fill: are its times in milliseconds?", mean.Rate.Rounded())
		}
		warn(path.JitterCorrelation != 0 && path.Jitter != 0 && !p.LinuxRules,
			"jitter_correlation narrows the jitter, which netem's correlation does not: for netem's meaning, set linux_rules to true")
		warn(path.WavePeriod != 0 && path.WaveHeight == 0 || path.SpikeEvery != 0 && path.SpikeHeight == 0,
			"waves and spikes without a height change nothing: give wave_height or spike_height")
		conditions := []Conditions{path.Conditions}
		warn(path.Loss == Always && (path.Duplicate == 0 || !p.LinuxRules), "the link loses every packet, so no match can finish: lower loss")
		for _, phase := range path.Phases {
			during := phase.over(path.Conditions)
			conditions = append(conditions, during)
			if during.Loss == Always {
				endsMatch(fmt.Sprintf("the outage at %v", phase.Start), phase.Duration.Std())
				warn(phase.Duration == 0, "the outage at %v never ends, so no longer match can finish: give it a duration", phase.Start)
			}
		}
		for _, c := range conditions {
			endsMatch("the delay", c.Delay.Std())
			warn(p.Trace == nil && c.WaveHeight > c.Delay,
				"a wave_height of %v is more than the delay of %v, so the troughs are cut off: the mean delay is higher than asked", c.WaveHeight, c.Delay)
			warn(p.Trace == nil && c.Jitter > c.Delay,
				"a jitter of %v is more than the delay of %v, and no packet takes less than no time: the mean delay is higher than asked", c.Jitter, c.Delay)
			warn(c.Loss != 0 && c.LossCorrelation != 0,
				"as in netem, correlated loss does not lose the %v asked for: for bursts use burst in a profile, or loss gemodel", c.Loss)
			warn(c.transmission(trafficBytes) > trafficInterval,
				"a rate of %v is less than a match sends, so the queue will fill: raise the rate or shorten the queue", c.Rate)
		}
	}
	for i, peer := range []Peer{p.Peer1, p.Peer2} {
		endsMatch(fmt.Sprintf("peer %d's freeze", i+1), peer.FreezeFor.Std())
		warn(peer.FreezeEvery > 0 && peer.FreezeFor == 0, "a peer with freeze_every alone never freezes: give freeze_for too")
	}
	return all
}

// gapped is a recording in which the link may go dark.
type gapped interface {
	firstGap(length, offset time.Duration) (start time.Duration, found bool)
}

// firstGap is how long after an offset a run of losses of at least that length first begins.
func (t *Trace) firstGap(length, offset time.Duration) (start time.Duration, found bool) {
	interval := t.Interval.Std()
	first := int(offset / interval)
	for i := first; i < first+2*len(t.DelaysUS); i++ { // a gap may span the loop's end
		if end := time.Duration(i+1)*interval - offset; t.DelaysUS[i%len(t.DelaysUS)] != LostProbe {
			start = end
		} else if end-start >= length {
			return start, true
		}
	}
	return 0, false
}

// gapAcrossLoop joins the losses at the end of a trace to those at its start.
func (t *Trace) gapAcrossLoop() time.Duration {
	first := slices.IndexFunc(t.DelaysUS, func(delay int32) bool { return delay != LostProbe })
	end := len(t.DelaysUS)
	for end > 0 && t.DelaysUS[end-1] == LostProbe {
		end--
	}
	return time.Duration(first+len(t.DelaysUS)-end) * t.Interval.Std()
}

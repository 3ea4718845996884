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
		warn(timeout > 0 && length >= timeout, "%s lasts %v, which the time-out of %v does not outlast: raise --timeout to play through it", what, rounded(length), timeout)
	}
	if t := p.Trace; t != nil {
		all = append(all, t.Notes...)
		recorded := t.Figures()
		endsMatch("the trace's longest gap", max(recorded.LongestGap, t.gapAcrossLoop()))
		endsMatch("the trace's longest delay", recorded.Max)
		warn(t.Interval.Std() > sparseInterval,
			"probes %v apart are too sparse to show the bursts that a match meets, and one lost probe replays as an outage that long: record with ping -D -i 0.02",
			rounded(t.Interval.Std()))
	}
	for _, path := range []Path{p.From1, p.From2} {
		conditions := []Conditions{path.Conditions}
		warn(path.Loss == Always, "the link loses every packet, so no match can finish: lower loss")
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
			warn(p.Trace == nil && c.Jitter > c.Delay,
				"a jitter of %v is more than the delay of %v, and no packet takes less than no time: the mean delay is higher than asked", c.Jitter, c.Delay)
			warn(c.Loss != 0 && c.LossCorrelation != 0,
				"as in netem, correlated loss does not lose the %v asked for: for bursts use burst in a profile, or loss gemodel", c.Loss)
			warn(c.transmission(trafficBytes) > trafficInterval,
				"a rate of %v is less than a match sends, so the queue will fill: raise the rate or shorten the queue", c.Rate)
		}
	}
	endsMatch("peer 1's freeze", p.Peer1.FreezeFor.Std())
	endsMatch("peer 2's freeze", p.Peer2.FreezeFor.Std())
	return all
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

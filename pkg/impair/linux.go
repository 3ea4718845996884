package impair

import (
	"math"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// needsLinuxRules reports whether the kernel's netem would treat packets unlike
// a profile with these conditions. Where the two agree, a link keeps the
// profile's draws, and so the results that were stored for it.
func (c *Conditions) needsLinuxRules() bool {
	// A match's own packets fill the kernel's default queue only past twice this delay.
	const longDelay = defaultQueue / 2 * Duration(trafficInterval)
	copyMeetsFaults := c.Loss != 0 || c.BadEnter != 0 || c.Corrupt != 0 || c.Reorder != 0
	return c.JitterCorrelation != 0 || c.ReorderCorrelation != 0 || c.CorruptCorrelation != 0 ||
		c.Duplicate != 0 && copyMeetsFaults ||
		c.Queue == 0 && c.Rate == 0 && c.Delay > longDelay
}

// sendAsLinux is Send under Profile.LinuxRules. A fault draws only for the
// packets that reach it, which matters once draws are correlated.
func (l *Link) sendAsLinux(now clock.Time, c *Conditions, extra Duration, traceLost bool, packet []byte) Fate {
	duplicated := l.duplicate.roll(c.DuplicateCorrelation) < c.Duplicate
	lost := l.loses(c)
	// No duplicate gets through an outage, which is not netem's own loss.
	outage := traceLost || c != &l.usual && c.Loss == Always
	if outage || lost && !duplicated {
		return dropped(Lost)
	}
	// The copy goes first, and may be lost in its turn.
	twin := dropped(Lost)
	if duplicated && !lost && !l.loses(c) {
		twin = l.enqueueAsLinux(now, c, extra, packet)
	}
	fate := l.enqueueAsLinux(now, c, extra, packet)
	switch {
	case twin.Drop != NotDropped:
		return fate
	case fate.Drop != NotDropped:
		return twin
	case twin.Corrupted:
		fate, twin = twin, fate
	}
	l.stats.Duplicated++
	if !twin.Corrupted {
		fate.DuplicateArrival = twin.Arrival
	}
	return fate
}

func (l *Link) enqueueAsLinux(now clock.Time, c *Conditions, extra Duration, packet []byte) Fate {
	corrupted := l.corrupt.roll(c.CorruptCorrelation) < c.Corrupt
	if l.full(now, c) {
		return dropped(QueueFull)
	}
	l.sinceReorder++
	reordered := l.sinceReorder >= c.ReorderGap && l.reorder.roll(c.ReorderCorrelation) < c.Reorder
	delay := c.Delay + extra
	if !reordered || c.ReorderDelay != 0 {
		delay += c.linuxJitter(l.jitterWord(c.JitterCorrelation))
	}
	arrival, corrupted := l.carry(now, c, delay, packet, reordered, corrupted)
	return Fate{Arrival: arrival, DuplicateArrival: clock.Never, Corrupted: corrupted, Reordered: reordered}
}

const wordValues = 1 << 32

// jitterWord draws 32 bits, mixed with the last such draw.
func (l *Link) jitterWord(correlation Chance) uint64 {
	kept := uint64(correlation) * wordValues / uint64(Always)
	l.lastWord = (l.jitter.stream.Below(wordValues)*(wordValues-kept) + l.lastWord*kept) / wordValues
	return l.lastWord
}

// linuxJitter takes the remainder of the word, by the width of the jitter in
// nanoseconds or by the size of a distribution's table. The mixing narrows the
// word, but it still spans many such widths, so the remainder is spread as evenly as ever.
func (c *Conditions) linuxJitter(word uint64) Duration {
	const tableEntries = 4096
	jitter := min(c.Jitter, math.MaxInt32*Duration(time.Nanosecond))
	switch {
	case jitter == 0:
		return 0
	case c.Distribution == Uniform:
		return Duration(word%uint64(2*jitter)) - jitter
	}
	middleOfEntry := Always * Chance(2*(word%tableEntries)+1) / (2 * tableEntries)
	return jitter * Duration(quantile(c.Distribution, middleOfEntry)) / tableScale
}

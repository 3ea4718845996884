package rollback

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

func stampOf(t clock.Time) stamp { return stamp(t / clock.Time(time.Microsecond)) }

func (s stamp) duration() time.Duration { return time.Duration(int32(s)) * time.Microsecond }

// roundTrip smooths round-trip times as RFC 6298 does.
type roundTrip struct {
	smoothed, variation time.Duration
	least               time.Duration
	measured            bool
}

func (r *roundTrip) sample(rtt time.Duration) {
	if !r.measured {
		*r = roundTrip{smoothed: rtt, variation: rtt / 2, least: rtt, measured: true}
		return
	}
	r.variation += ((r.smoothed - rtt).Abs() - r.variation) / 4
	r.smoothed += (rtt - r.smoothed) / 8
	r.least = min(r.least, rtt)
}

// repeatEvery is the number of ticks between packets that only repeat the last one.
// It is 1 unless the round trip shows a long queue: on a link too slow for a packet
// every tick, repeats would fill the queue and bring the game to a standstill.
func (r *roundTrip) repeatEvery() int64 {
	const longQueue, slowest = 125 * time.Millisecond, 8
	return min(1+int64((r.smoothed-r.least)/longQueue), slowest)
}

const (
	// The mean transit time is over all packets at first, and then over about
	// transitMemory of them: enough to bring 20 ms of jitter below 1 ms.
	transitMemory = 256
	// It is trusted after transitWarmUp, and from then on one packet that sat
	// in a queue counts as no more than transitOutlier late.
	transitWarmUp  = 12
	transitOutlier = 64 * time.Millisecond
	// A lead below leadTolerance is left alone.
	leadTolerance = 500 * time.Microsecond
)

// timeSync works out how far this peer is ahead of the other.
//
// A peer's origin is the time at which it would have run frame 0, had it always
// kept its present pace. Each side sends its own exactly, on its own clock. The
// offset between the clocks is half the difference of the mean transit times,
// as in NTP. Only that offset is smoothed, and stretching a tick does not change
// it, so a lead can be given back at once without overshooting.
type timeSync struct {
	samples      int
	firstTransit stamp
	meanTransit  time.Duration // relative to firstTransit

	remoteOrigin, remoteTransit stamp
	heard                       bool
}

func (t *timeSync) sample(transit stamp) {
	if t.samples == 0 {
		t.firstTransit = transit
	}
	surprise := (transit - t.firstTransit).duration() - t.meanTransit
	if t.warm() {
		surprise = min(max(surprise, -transitOutlier), transitOutlier)
	}
	if t.samples == transitMemory {
		t.meanTransit += surprise / transitMemory
		return
	}
	t.samples++
	t.meanTransit += surprise / time.Duration(t.samples)
}

func (t *timeSync) warm() bool { return t.samples >= transitWarmUp }

func (t *timeSync) transit() stamp { return t.firstTransit + stamp(t.meanTransit/time.Microsecond) }

func (t *timeSync) oneWay() stamp { return stamp(int32(t.transit()+t.remoteTransit) / 2) }

// lead is how far ahead of the other peer one with this origin is, if it matters.
func (t *timeSync) lead(origin stamp) time.Duration {
	if !t.heard || !t.warm() {
		return 0
	}
	offset := t.remoteTransit - t.oneWay()
	if lead := (t.remoteOrigin - offset - origin).duration(); lead >= leadTolerance {
		return lead
	}
	return 0
}

const million = 1_000_000

// pacer schedules ticks at an exact rate, so that rounding never adds up to drift.
type pacer struct {
	period    time.Duration
	remainder int64 // period's missing fraction of a nanosecond, in parts of whole
	whole     int64
	carry     int64
	skewPPM   int64
	catchUp   time.Duration

	due      clock.Time
	position time.Duration // the nominal length of the frames shown
}

func newPacer(rate clock.Rate, skewPPM int64, catchUpTicks int) pacer {
	nanoseconds := rate.Seconds * int64(time.Second)
	period := time.Duration(nanoseconds / rate.Ticks)
	return pacer{
		period: period, remainder: nanoseconds % rate.Ticks, whole: rate.Ticks,
		skewPPM: skewPPM, catchUp: period * time.Duration(catchUpTicks),
	}
}

// begin starts a tick and returns the origin. Lateness beyond catchUp is never made up.
func (p *pacer) begin(now clock.Time) (origin stamp) {
	p.due = max(p.due, now.Add(-p.catchUp))
	return stampOf(p.due.Add(-p.position))
}

// schedule sets the next tick, later by as much of lead as a player will not notice.
func (p *pacer) schedule(lead time.Duration) {
	const maxStretchDivisor = 3
	step := p.period
	if p.carry += p.remainder; p.carry >= p.whole {
		p.carry -= p.whole
		step++
	}
	if p.skewPPM != 0 {
		step = step * million / time.Duration(million+p.skewPPM)
	}
	p.due = p.due.Add(step + min(lead, p.period/maxStretchDivisor))
}

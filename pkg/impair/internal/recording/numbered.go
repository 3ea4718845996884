package recording

import (
	"fmt"
	"time"
)

// Sequence numbers have 16 bits, so a step forwards is also a step back, and
// an outage may hide whole laps of them.
const (
	lap = 1 << 16
	// A step of up to nearby probes, either way, needs no explaining.
	nearby = 64
	// An error may be reported seconds after its probe, so many probes late.
	lateErrors = 4096
	// No ping sends faster for long, which bounds how far back a late reply can belong.
	fastestInterval = 100 * time.Microsecond
)

// sighting is a line about a numbered probe.
type sighting struct {
	sequence int64
	delay    time.Duration
	stamp    int64
}

// totals are the numbers of a closing summary.
type totals struct{ sent, received int64 }

// numberedRun is one run of a ping that numbers its probes. Its lines are kept
// until it ends, since what a number means can depend on those after it.
type numberedRun struct {
	// hasHeader says that the log holds the start of the run, whose first probe is first.
	hasHeader bool
	first     int64
	sightings []sighting
	asides    []aside
	// skipped is the first line among the sightings that has words, but not the shape of a loss.
	skipped string
}

func (r *numberedRun) see(s sighting) error {
	if len(r.sightings) >= 2*MaxProbes { // a probe may be reported missing, and then answered
		return errTooManyProbes
	}
	r.sightings = append(r.sightings, s)
	return nil
}

// placer turns a run's sequence numbers into the indexes of a series.
type placer struct {
	*series
	hasHeader bool
	interval  time.Duration // zero without timestamps
	start     int64         // the index of the run's first probe
	newest    sighting      // the highest so far
	stampedAt int64         // the index of the probe that gave newest its stamp
	// unproven is the longest outage that only the sequence numbers vouch for, and
	// unprovenAt where it begins.
	unproven, unprovenAt int64
	// roughLaps says that the clock has added laps to an outage without fitting it closely.
	roughLaps bool
}

// writeTo adds the run to a series, and checks it against its summary, if any.
func (r *numberedRun) writeTo(s *series, summary *totals) error {
	if r.isLoop() && summary == nil {
		return r.writeLoop(s)
	}
	start, interval := s.count(), r.interval()
	err := r.write(placer{series: s, hasHeader: r.hasHeader, interval: interval, start: start}, summary)
	if err != nil && summary != nil && interval != 0 { // the summary knows better than the clock
		s.delaysUS, s.stamps = s.delaysUS[:start], s.stamps[:start]
		return r.write(placer{series: s, hasHeader: r.hasHeader, start: start}, summary)
	}
	if err == nil && summary == nil {
		return r.writeEnd(s)
	}
	return err
}

func (r *numberedRun) write(p placer, summary *totals) error {
	for i, seen := range r.sightings {
		index := p.start
		switch {
		case i > 0:
			index = p.place(seen, r.sightings[i+1:])
		case r.hasHeader:
			index += max(0, seen.sequence-r.first)
		}
		if index < p.start { // a late answer to a probe from before the log begins
			continue
		}
		if summary != nil && p.interval != 0 && p.hasHeader && index-p.start >= summary.sent {
			return summary.mismatch(index-p.start+1, p.answeredSince(p.start))
		}
		if index >= p.count() {
			if p.newest.sequence = seen.sequence; seen.stamp != unstamped || index == p.start || i == 0 {
				p.newest.stamp, p.stampedAt = seen.stamp, index
			}
		}
		if seen.delay == noReply {
			seen.stamp = unstamped
		}
		if err := p.record(index, seen.delay, seen.stamp); err != nil {
			return err
		}
	}
	if summary != nil {
		if checked, err := p.check(*summary); checked || err != nil {
			return err
		}
	}
	if p.unproven >= lap/2 {
		p.notef("a jump in the sequence numbers is read as an outage of %d probes, which no timestamp or summary confirms: if it joins two recordings, cut the file there", p.unproven)
	}
	if p.roughLaps {
		p.notef("an outage of over %d probes is measured by the timestamps, which no summary confirms: if the computer slept then, cut the file there", lap)
	}
	return nil
}

// interval is the usual time between the answers to neighbouring probes, or zero.
func (r *numberedRun) interval() time.Duration {
	var steps []time.Duration
	for i := 1; i < len(r.sightings); i++ {
		if a, b := r.sightings[i-1], r.sightings[i]; b.sequence == a.sequence+1 && a.stamp != unstamped && b.stamp != unstamped {
			steps = append(steps, time.Duration(b.stamp-a.stamp))
		}
	}
	if len(steps) == 0 {
		return 0
	}
	return max(0, typicalStep(steps))
}

// place returns the index of a probe that is not the run's first.
func (p *placer) place(seen sighting, later []sighting) int64 {
	last := p.count() - 1
	forwards := int64(uint16(seen.sequence - p.newest.sequence))
	back := (lap - forwards) % lap
	expected, timed := p.expectedStep(seen)
	if timed {
		if step, ok := stepAcrossOutage(forwards, expected); ok {
			p.roughLaps = p.roughLaps || step >= lap && max(step-expected, expected-step) > nearby
			return last + step
		}
	}
	if forwards > 0 && forwards <= nearby {
		return last + forwards
	}
	earlier := last - back
	unanswered := earlier >= p.start && p.delaysUS[earlier] == Lost
	reach := int64(lateErrors)
	if seen.delay != noReply {
		reach = nearby + int64(seen.delay/fastestInterval)
	}
	if unanswered && back <= min(reach, lap/2) {
		return earlier
	}
	// A duplicate stands alone, but a new run or the end of an outage goes on from its number.
	goesOn := len(later) > 0 && later[0].sequence > seen.sequence && later[0].sequence-seen.sequence < back
	isFirst := seen.sequence <= 1
	if isFirst && !p.hasHeader || goesOn && seen.sequence <= nearby && forwards >= lap/2 && (isFirst || !p.hasHeader) {
		p.start, p.hasHeader = p.count(), false
		return p.start
	}
	if back <= nearby || forwards >= lap/2 && !goesOn && back <= reach {
		return earlier
	}
	if timed && forwards >= lap/2 { // too little time has passed for such an outage
		if !goesOn {
			return earlier
		}
		p.start, p.hasHeader = p.count(), false
		return p.start
	}
	if forwards > p.unproven {
		p.unproven, p.unprovenAt = forwards-1, last+1
	}
	return last + forwards
}

// expectedStep is how many probes after the newest one the clock puts this one.
func (p *placer) expectedStep(seen sighting) (step int64, timed bool) {
	if p.interval == 0 || seen.stamp == unstamped || p.newest.stamp == unstamped {
		return 0, false
	}
	elapsed := time.Duration(seen.stamp - p.newest.stamp)
	if elapsed < -time.Hour { // a time of day has passed midnight
		elapsed += 24 * time.Hour
	}
	return int64(elapsed/p.interval) - (p.count() - 1 - p.stampedAt), true
}

// stepAcrossOutage adds to a step the laps that bring it nearest to the clock's,
// if the clock shows an outage.
func stepAcrossOutage(forwards, expected int64) (step int64, ok bool) {
	laps := max(0, (expected-forwards+lap/2)/lap)
	step = forwards + laps*lap
	miss := max(step-expected, expected-step)
	// After a computer has slept the numbers go on almost where they stopped,
	// which an outage does only by chance.
	if forwards <= nearby {
		return step, laps > 0 && miss <= nearby
	}
	// Ping keeps its interval only roughly while nothing answers.
	return step, expected > nearby && miss <= step/3
}

// check compares the run with its summary, and adds the probes lost at its end,
// which show nowhere else. A summary may also cover more than an excerpt holds.
func (p *placer) check(summary totals) (checked bool, err error) {
	probes, replies := p.count()-p.start, p.answeredSince(p.start)
	if !p.hasHeader && (replies < summary.received || probes > summary.sent) {
		p.usedf("a summary is of more than the file holds, and is not used")
		return false, nil
	}
	if replies != summary.received || probes > summary.sent {
		return false, summary.mismatch(probes, replies)
	}
	if err := p.extend(p.start + summary.sent); err != nil {
		return false, err
	}
	if hidden := (summary.sent - probes) / lap * lap; hidden > 0 {
		where := "at the end of their run"
		if p.unprovenAt > p.start {
			where = "in the longest outage of their run"
			shiftRight(p.delaysUS[p.unprovenAt:], hidden, Lost)
			shiftRight(p.stamps[p.unprovenAt:], hidden, unstamped)
		}
		p.notef("the summary counts %d more probes than the sequence numbers, which repeat: they are replayed as lost, %s", hidden, where)
	}
	p.usedf("checked against the summary")
	return true, nil
}

// shiftRight moves values up by n places, and fills those that they leave.
func shiftRight[T any](values []T, n int64, fill T) {
	copy(values[n:], values)
	for i := range n {
		values[i] = fill
	}
}

func (t totals) mismatch(probes, replies int64) error {
	if probes == 0 {
		return fmt.Errorf("the summary counts %d replies, but no line above it gives the delay of one: record a line for each probe, without -q or -f", t.received)
	}
	return fmt.Errorf("the summary counts %d probes and %d replies, but the lines above it show %d and %d: "+
		"give the log as it was written, or delete the summary to replay the lines as they stand", t.sent, t.received, probes, replies)
}

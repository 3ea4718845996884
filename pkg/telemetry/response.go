package telemetry

import (
	"time"

	"github.com/snesbench/snesbench/internal/histogram"
	"github.com/snesbench/snesbench/pkg/clock"
)

// responseFold times an imagined press on every tick of a match, from that tick
// until the first frame that uses it is ready. A press during a stall waits for
// the next time that the pad is read.
type responseFold struct {
	tick     time.Duration
	filed    int // the pad has been read for the frames below this
	lastRead clock.Time
	reads    fifo[padRead] // those whose frames are yet to be shown
	times    histogram.Times

	// thisTick is the latest tick, and spent says that it has shown its frame.
	thisTick clock.Time
	spent    bool
}

// padRead takes in the presses of the ticks since the read before.
type padRead struct {
	frame   int
	at      clock.Time
	presses int64
}

func (f *responseFold) start(r *Record) {
	f.tick, f.filed, f.lastRead, f.thisTick = r.Tick, r.InputDelay, r.Time.Add(-r.Tick), r.Time
}

// read notes that the pad was read for the frames up to this one, unless it had been.
func (f *responseFold) read(frame int, at clock.Time) {
	if frame < f.filed || f.reads.len() >= maxDepth {
		return
	}
	f.reads.push(padRead{f.filed, at, ticksIn(at.Sub(f.lastRead), f.tick)})
	f.filed, f.lastRead = frame+1, at
}

func (f *responseFold) stall(r *Record, delay int, m *Model) {
	switch {
	case m.Waits: // a wait is known to be a stall only on the tick after it
		f.read(r.Frame+delay, max(r.Time.Add(-f.tick), f.thisTick))
	case !m.SilentStalls:
		f.read(r.Frame+delay, r.Time)
	}
	f.thisTick, f.spent = r.Time, false
}

// totals come at the time of a tick, which a frame that waited does not.
func (f *responseFold) totals(r *Record, lastShown clock.Time) {
	f.thisTick, f.spent = r.Time, r.Time == lastShown
}

func (f *responseFold) frame(r *Record, delay int, ready clock.Time, m *Model) {
	switch {
	case !m.Waits:
		f.thisTick = r.Time
	case f.spent:
		f.thisTick = min(max(f.thisTick.Add(f.tick), r.Time.Add(-f.tick)), r.Time)
	}
	f.spent = true
	f.read(r.Frame+delay, f.thisTick)
	if f.reads.len() == 0 || f.reads.first().frame > r.Frame {
		return
	}
	read := *f.reads.first()
	if f.reads.pop(); read.presses == 1 { // all but after a stall
		f.times.Add(ready.Sub(read.at), 1)
	} else {
		f.answer(&f.times, read, ready)
	}
}

// answer adds the times of a read's presses. Those of a very long freeze go in groups.
func (f *responseFold) answer(times *histogram.Times, read padRead, ready clock.Time) {
	const mostGroups = 1024
	group := read.presses/mostGroups + 1
	for earlier := int64(0); earlier < read.presses; earlier += group {
		times.Add(ready.Sub(read.at)+time.Duration(earlier)*f.tick, min(group, read.presses-earlier))
	}
}

// cutOff gives the times of a match that ended in a freeze. The presses that were
// never shown count as having waited until then.
func (f *responseFold) cutOff(end clock.Time) *histogram.Times {
	times := f.times.Clone()
	for _, read := range f.reads.all() {
		f.answer(times, read, end)
	}
	f.answer(times, padRead{at: end, presses: ticksIn(end.Sub(f.lastRead), f.tick)}, end)
	return times
}

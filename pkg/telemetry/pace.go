package telemetry

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// Model is what late frames and response times need beyond a peer's records. A
// log has it in its header, and match.Config.Summarizer fills it in.
type Model struct {
	// The virtual time that each operation takes.
	FrameCost, SilentFrameCost, SaveCost, LoadCost, ChecksumCost time.Duration
	// Saved reports whether the state before a frame is saved. It may be nil if that is free.
	Saved func(frame int) bool
	// SkewPPM is how fast the peer's clock runs, and Freezes that it stops now and then.
	SkewPPM int64
	Freezes bool
	// Waits says that a frame may run between two ticks, when the input that it
	// waits for arrives, as in delay-based play.
	Waits bool
	// SilentStalls says that a stalled tick does not read the pad.
	SilentStalls bool
	// Priced says that the records give the time of the peer's work, as they must if
	// it saves and loads by other rules than the engine's.
	Priced bool
	// RunAhead is how many frames later than its own each picture is. FrameCost includes them.
	RunAhead int
	// GameLag[n] counts the moments at which the game was found to take n frames
	// to show a press. Without any, it is taken to show one at once.
	GameLag []int
}

// canBeLate reports whether the model has anything that could hold a frame up.
func (m *Model) canBeLate() bool {
	return m.Freezes || max(m.FrameCost, m.SilentFrameCost, m.SaveCost, m.LoadCost, m.ChecksumCost) > 0
}

func (m *Model) saving(frame int) time.Duration {
	if m.SaveCost > 0 && m.Saved != nil && m.Saved(frame) {
		return m.SaveCost
	}
	return 0
}

// paceFold follows a peer's schedule and prices its work, to tell when each
// frame was ready and whether the next tick was due by then.
type paceFold struct {
	period, step time.Duration // a tick, and the same by the peer's own clock
	stretch      time.Duration // the most by which time synchronisation puts a tick off
	due          clock.Time    // of the latest tick
	busyUntil    clock.Time
	working      bool // a tick has begun with a rollback
	late         int
}

func (p *paceFold) start(r *Record, m *Model) {
	const million, longestStretchDivisor = 1_000_000, 3
	p.stretch = r.Tick / longestStretchDivisor
	p.period, p.step = r.Tick, r.Tick*million/time.Duration(max(million+m.SkewPPM, 1))
	p.due, p.busyUntil = r.Time.Add(-p.step), r.Time
}

// begin works out when the tick that starts now was due.
func (p *paceFold) begin(now clock.Time) {
	if p.working {
		return
	}
	due := p.due.Add(p.step)
	if now > p.busyUntil {
		// The last tick's work did not hold this one up, so it may have been put off on purpose.
		due = due.Add(p.stretch)
	}
	p.due, p.busyUntil, p.working = min(due, now), now, true
}

// finish ends the tick that began now. A peer makes up at most one tick of lateness.
func (p *paceFold) finish(now clock.Time) {
	p.due, p.working = max(p.due, now.Add(-p.period)), false
}

func (p *paceFold) charge(cost time.Duration) { p.busyUntil = p.busyUntil.Add(cost) }

func (p *paceFold) rollback(r *Record, m *Model) {
	if m.Priced {
		return
	}
	p.begin(r.Time)
	p.charge(m.LoadCost + m.SilentFrameCost*time.Duration(r.Depth))
	for i := 1; i < r.Depth && m.SaveCost > 0; i++ {
		p.charge(m.saving(r.Frame + i))
	}
}

func (p *paceFold) stall(r *Record, m *Model) {
	if m.Priced {
		p.busyUntil = r.IdleSince
	}
	p.begin(r.Time)
	p.finish(r.Time)
}

// frame returns the time at which the frame's picture was ready.
func (p *paceFold) frame(r *Record, m *Model) clock.Time {
	work := m.saving(r.Frame) + m.FrameCost
	if m.Priced {
		p.busyUntil, work = r.IdleSince, r.Work
	}
	p.begin(r.Time)
	p.charge(work)
	if p.busyUntil > p.due.Add(p.step) {
		p.late++
	}
	p.finish(r.Time)
	return p.busyUntil
}

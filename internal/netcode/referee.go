package netcode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// totalsInterval is the number of ticks between records of the totals, as in the engine.
const totalsInterval = 60

// referee is one peer as the match sees it. This file has its time and its
// packets, and judge.go its frames.
type referee struct {
	netcode  Netcode
	settings rollback.Settings
	seat     match.Seat
	other    *referee
	// period is a frame's length, and beat the same on a slow clock.
	period, beat time.Duration

	now, busyUntil  clock.Time
	tickAt, alarmAt clock.Time
	ticks           int
	// lastBeat is the last tick or frame, and waiting says that a tick without
	// prediction still has until the next to show its frame.
	lastBeat clock.Time
	waiting  bool
	// progress is the frames that were confirmed at progressAt.
	progress   int
	progressAt clock.Time
	spent      budget

	call     Call
	step     rollback.SessionStep
	timeline timeline
	sums     checksums

	outbox, leaving []*letter
	lastTimed       clock.Time
	mailbox         mailbox

	totals telemetry.Totals
	record telemetry.Record
	done   bool // by the netcode's own word
	status rollback.Status
	err    error
}

// budget is what a netcode has asked for since the start of one period.
type budget struct {
	since                      clock.Time
	wakes, packets, operations int
}

func (r *referee) blame(err error) error {
	if err == nil {
		return nil
	}
	if _, named := errors.AsType[*program.Error](err); named {
		return fmt.Errorf("peer %d: %w", r.seat.Peer, err)
	}
	return fmt.Errorf("peer %d's netcode %w", r.seat.Peer, err)
}

func (r *referee) setTime(now clock.Time) {
	if r.now = now; now.Sub(r.spent.since) >= r.period {
		r.spent = budget{since: now}
	}
}

// Receive drops a corrupted packet, as the checksum of UDP would.
func (r *referee) Receive(now clock.Time, packet []byte) bool {
	r.setTime(now)
	intact := r.mailbox.take(now, packet, &r.totals)
	if intact && r.err == nil {
		r.err = r.blame(r.deliver(now, packet))
		r.conclude()
	}
	return intact
}

func (r *referee) deliver(now clock.Time, packet []byte) error {
	answer, err := r.netcode.Packet(now, packet)
	if err != nil {
		return err
	}
	return r.heedAside(answer)
}

// heedAside takes an answer that may come while the computer is busy.
func (r *referee) heedAside(answer *Answer) error {
	if len(answer.Ops) > 0 {
		return errors.New("has operations in an answer that is not to a waking: it must ask for an alarm")
	}
	return r.heed(answer, false)
}

// heed takes all of an answer but its frames.
func (r *referee) heed(answer *Answer, tick bool) error {
	r.tickAt, r.alarmAt, r.done = answer.Tick, answer.Alarm, r.done || answer.State == Done
	if answer.State == GaveUp {
		r.end(telemetry.Timeout, "peer %d's netcode gave up at frame %d: %q", r.seat.Peer, r.timeline.confirmed, answer.Reason)
	}
	if r.spent.packets += len(answer.Packets); r.spent.packets > maxPackets {
		return fmt.Errorf("sends over %d packets in the time of one frame", maxPackets)
	}
	for i, data := range answer.Packets {
		if len(data) == 0 || len(data) > MaxPacketSize {
			return fmt.Errorf("sends a packet of %d bytes: it must have from 1 to %d", len(data), MaxPacketSize)
		}
		// The figures of the round trip expect one sample a tick.
		r.outbox = append(r.outbox, &letter{data: slices.Clone(data), timed: tick && i == 0})
	}
	return nil
}

// NextWake is when the netcode or the referee has something to do.
func (r *referee) NextWake() clock.Time {
	wake := min(r.tickAt, r.alarmAt, r.overdue(), r.deadline())
	if len(r.outbox) > 0 || r.err != nil || r.done && len(r.sums.asked) > 0 {
		wake = r.now
	}
	return max(wake, r.busyUntil)
}

// overdue is when a tick counts as missed, so that no netcode can sleep through its stalls.
func (r *referee) overdue() clock.Time {
	if at := r.lastBeat.Add(r.beat * 3 / 2); r.ticks > 0 && r.timeline.shown < r.settings.Frames && at < r.tickAt {
		return at
	}
	return clock.Never
}

// deadline applies the time-out to a netcode that has stopped ticking.
func (r *referee) deadline() clock.Time {
	if r.Ended() {
		return clock.Never
	}
	return r.progressAt.Add(r.settings.Timeout + 2*r.beat)
}

// Tick wakes the netcode if it is due, and sends what it has to send.
func (r *referee) Tick(now clock.Time, sums []uint64) (*rollback.SessionStep, error) {
	step := &r.step
	step.Packets, step.Batch.Ops, step.Batch.Inputs, step.Checksums = step.Packets[:0], step.Batch.Ops[:0], step.Batch.Inputs[:0], 0
	r.setTime(now)
	r.takeChecksums(sums)
	if r.spent.wakes++; r.spent.wakes > maxWakes {
		r.end(telemetry.Timeout, "peer %d's netcode never lets time pass: it woke %d times in one frame's time, at frame %d", r.seat.Peer, maxWakes, r.timeline.shown)
		r.tickAt, r.alarmAt, r.outbox = clock.Never, clock.Never, nil
	}
	tick := now >= r.tickAt
	if r.err == nil && (tick || now >= r.alarmAt) {
		r.wake(tick)
	}
	if !tick && now >= r.overdue() {
		r.stopWaiting()
		r.stall()
		r.lastBeat = max(r.lastBeat.Add(r.beat), now.Add(-r.beat/2))
	}
	r.post()
	r.conclude()
	if tick || now >= r.deadline() {
		r.watchProgress()
	}
	if tick && r.ticks%totalsInterval == 0 {
		r.emit(telemetry.Record{Type: telemetry.TypeTotals, Totals: r.totals})
	}
	return step, r.err
}

func (r *referee) wake(tick bool) {
	call, t := &r.call, &r.timeline
	call.Now, call.Tick, call.Inputs = r.now, tick, call.Inputs[:0]
	if tick {
		if r.ticks++; r.ticks == 1 {
			r.progressAt = r.now
			r.emit(telemetry.Record{Type: telemetry.TypeStart, InputDelay: r.seat.Delay.Frames, Tick: r.period})
		}
		r.stopWaiting()
		r.lastBeat = r.now
		call.Inputs = t.pads[t.seat].give(call.Inputs, min(t.shown+r.seat.Delay.Frames+1, r.settings.Frames))
	}
	answer, err := r.netcode.Wake(call)
	call.Checksums = call.Checksums[:0]
	if err == nil {
		err = cmp.Or(r.judge(answer, tick), r.heed(answer, tick))
	}
	if wrong, ok := errors.AsType[falsehood](err); ok {
		r.status.Outcome = ""
		r.end(telemetry.Desync, "peer %d's netcode %v", r.seat.Peer, wrong)
	} else {
		r.err = cmp.Or(r.err, r.blame(err))
	}
}

// post hands the outbox to the match.
func (r *referee) post() {
	r.leaving, r.outbox = r.outbox, r.leaving[:0]
	ticked := slices.ContainsFunc(r.leaving, func(l *letter) bool { return l.timed })
	for _, l := range r.leaving {
		if l.timed || !ticked && r.now.Sub(r.lastTimed) > 2*r.beat {
			l.timed, r.lastTimed = r.mailbox.heard, r.now
		}
		l.sequence, l.sent, l.echo = r.totals.PacketsSent, r.now, r.mailbox.transit
		r.totals.PacketsSent++
		r.totals.BytesSent += int64(len(l.data))
		r.step.Packets = append(r.step.Packets, rollback.Packet{To: r.other.seat.Peer, Data: l.data})
	}
}

// Sent tells the other peer's mailbox what to expect.
func (r *referee) Sent(fate impair.Fate) {
	r.other.mailbox.expect(r.leaving[0], fate)
	r.leaving = r.leaving[1:]
}

// Charge holds the peer up for the time of its last step.
func (r *referee) Charge(d time.Duration) {
	if d > 0 {
		r.busyUntil = r.now.Add(d)
	}
	r.totals.Busy += d
}

// conclude takes the netcode's word that it is done, as far as the facts bear it out.
func (r *referee) conclude() {
	switch {
	case !r.done:
	case r.timeline.confirmed < r.settings.Frames:
		r.end(telemetry.Timeout, "peer %d's netcode ended with %d of the %d frames confirmed", r.seat.Peer, r.timeline.confirmed, r.settings.Frames)
	case r.sums.logged == r.settings.Frames:
		r.end(telemetry.Completed, "")
	}
}

func (r *referee) watchProgress() {
	switch confirmed := r.timeline.confirmed; {
	case confirmed != r.progress:
		r.progress, r.progressAt = confirmed, r.now
	case r.now.Sub(r.progressAt) < r.settings.Timeout:
	case confirmed == r.settings.Frames:
		r.end(telemetry.Timeout, "peer %d's netcode never ended: it was still playing %v after it had confirmed the last frame", r.seat.Peer, r.settings.Timeout)
	default:
		r.end(telemetry.Timeout, "peer %d waited %v for frame %d to be confirmed", r.seat.Peer, r.settings.Timeout, confirmed)
	}
}

// end gives the outcome, unless there is one.
func (r *referee) end(outcome telemetry.Outcome, format string, args ...any) {
	if !r.Ended() {
		r.status.Outcome, r.status.Reason = outcome, fmt.Sprintf(format, args...)
	}
}

func (r *referee) emit(record telemetry.Record) {
	if r.seat.Sink == nil || r.err != nil {
		return
	}
	r.record = record
	r.record.Peer, r.record.Time, r.record.RTT = r.seat.Peer, r.now, r.mailbox.rtt
	r.err = r.seat.Sink.Emit(&r.record)
}

// ReportTotals writes the last totals, also after a failure, which Tick has reported.
func (r *referee) ReportTotals(now clock.Time) error {
	r.now, r.err = now, nil
	r.emit(telemetry.Record{Type: telemetry.TypeTotals, Totals: r.totals})
	return r.err
}

func (r *referee) Ended() bool { return r.status.Outcome != "" }

func (r *referee) Status() rollback.Status {
	r.status.Confirmed = r.timeline.confirmed
	return r.status
}

// Saved is empty, since the lab does not know how long the netcode keeps a state.
func (r *referee) Saved() []rollback.Saved { return nil }

func (r *referee) Present(int) bool { return true }

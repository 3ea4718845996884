package netcode

import (
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// judge turns an answer's operations into the step's batch and into records.
// If it fails, the game gets only those before the one at fault.
func (r *referee) judge(answer *Answer, tick bool) error {
	t, batch := &r.timeline, &r.step.Batch
	if r.spent.operations += len(answer.Ops); r.spent.operations > maxOperations {
		return fmt.Errorf("asks for over %d operations in the time of one frame", maxOperations)
	}
	if len(answer.Ops) > 0 && r.ticks == 0 {
		return errors.New("has operations before its first tick")
	}
	picture, err := r.follow(answer.Ops)
	if err != nil {
		return err
	}
	confirmed := min(max(answer.Confirmed, t.confirmed), t.shown)
	if err := t.verify(confirmed); err != nil {
		return err
	}
	switch depth := t.shown - confirmed; {
	case depth > r.settings.PredictionLimit:
		return fmt.Errorf("shows frame %d with %d frames unconfirmed, and the prediction limit is %d", t.shown-1, depth, r.settings.PredictionLimit)
	case picture > 0:
		record := r.idleRecord(telemetry.TypeFrame, t.shown-1)
		record.Depth, record.Inputs, record.Work = depth, t.used[record.Frame%history], r.seat.Price(batch.Ops[:picture])
		r.emit(record)
		r.waiting, r.lastBeat = false, r.now
	case !tick || t.shown == r.settings.Frames:
	case r.settings.PredictionLimit == 0:
		r.waiting = true
	default:
		r.stall()
	}
	for ; t.confirmed < confirmed; t.confirmed++ {
		r.emit(telemetry.Record{Type: telemetry.TypeConfirm, Frame: t.confirmed, Inputs: t.used[t.confirmed%history]})
	}
	r.planChecksums()
	return nil
}

// follow takes each operation, and returns how many it takes until a frame is shown, or 0.
func (r *referee) follow(ops []rollback.Op) (picture int, _ error) {
	t := &r.timeline
	rerun := telemetry.Record{Type: telemetry.TypeRollback}
	for i, op := range ops {
		if picture > 0 && (op.Kind == rollback.OpAdvance || op.Kind == rollback.OpLoad) {
			return 0, fmt.Errorf("goes on after showing frame %d: a waking shows one new frame, after any rollback", t.shown-1)
		}
		if op.Kind == rollback.OpAdvance && t.live.frame == r.settings.Frames {
			return 0, fmt.Errorf("runs frame %d, and the match ends before it", t.live.frame)
		}
		if err := t.follow(&op); err != nil {
			return 0, err
		}
		r.add(op)
		switch {
		case op.Shown:
			picture = i + 1
		case op.Kind == rollback.OpChecksum:
			r.sums.asked = append(r.sums.asked, askedSum{state: *t.slots[op.Slot]})
		case op.Kind == rollback.OpLoad:
			rerun.Frame, rerun.AtFrame, rerun.Depth, rerun.Rerun = op.Frame, t.shown, t.shown-op.Frame, rerun.Rerun[:0]
		case op.Kind == rollback.OpAdvance:
			if rerun.Rerun = append(rerun.Rerun, op.Inputs); !t.rerunning() {
				r.emit(rerun)
			}
		}
	}
	if t.rerunning() {
		return 0, t.unfinished()
	}
	return picture, nil
}

func (r *referee) add(op rollback.Op) {
	batch := &r.step.Batch
	batch.Ops = append(batch.Ops, op)
	switch op.Kind {
	case rollback.OpAdvance:
		batch.Inputs = append(batch.Inputs, op.Inputs[:]...)
	case rollback.OpSave:
		r.totals.Saves++
	case rollback.OpLoad:
		r.totals.Loads++
	case rollback.OpChecksum:
		r.step.Checksums++
	}
}

func (r *referee) idleRecord(kind telemetry.Type, frame int) telemetry.Record {
	record := telemetry.Record{Type: kind, Frame: frame}
	if r.totals.Busy > 0 || r.busyUntil == r.now {
		record.IdleSince = r.busyUntil
	}
	return record
}

func (r *referee) stall() { r.emit(r.idleRecord(telemetry.TypeStall, r.timeline.shown)) }

// stopWaiting counts the tick before as a stall, if its frame never came.
func (r *referee) stopWaiting() {
	if r.waiting {
		r.stall()
		r.waiting, r.busyUntil = false, r.now
	}
}

// checksums are the game's, as they pass the referee on their way to the netcode.
type checksums struct {
	asked []askedSum
	// planned and logged are the frames of the latest that count, asked for and taken.
	planned, logged int
	// unmatched are those that the other peer has not reached.
	unmatched []takenSum
	agreed    int
}

type askedSum struct {
	state state
	// counts is set for a confirmed state at which a checksum is due, and labs
	// for one that the netcode did not ask for.
	counts, labs bool
}

type takenSum struct {
	frame int
	sum   uint64
}

// planChecksums picks those that go into the log, and adds the final one if the netcode has not.
func (r *referee) planChecksums() {
	t, c, last := &r.timeline, &r.sums, r.settings.Frames
	for i := range c.asked {
		s, every := c.asked[i].state, r.settings.ChecksumInterval
		if due := s.frame == last || every > 0 && s.frame%every == 0; due && s.frame > c.planned && s.frame <= t.confirmed && t.current(s) {
			c.asked[i].counts, c.planned = true, s.frame
		}
	}
	if t.confirmed == last && c.planned < last {
		own := len(t.slots)
		r.add(rollback.Op{Kind: rollback.OpSave, Slot: own, Frame: last})
		r.add(rollback.Op{Kind: rollback.OpChecksum, Slot: own, Frame: last})
		c.asked, c.planned = append(c.asked, askedSum{state: t.live, counts: true, labs: true}), last
	}
}

func (r *referee) takeChecksums(sums []uint64) {
	for i, asked := range r.sums.asked[:min(len(sums), len(r.sums.asked))] {
		if !asked.labs {
			r.call.Checksums = append(r.call.Checksums, sums[i])
		}
		if asked.counts {
			r.compare(takenSum{asked.state.frame, sums[i]})
		}
	}
	r.sums.asked = r.sums.asked[:0]
}

// compare logs a checksum, and holds it against the other peer's once both are there.
func (r *referee) compare(own takenSum) {
	r.emit(telemetry.Record{Type: telemetry.TypeChecksum, Frame: own.frame, Checksum: own.sum})
	if r.sums.logged = own.frame; own.frame == r.settings.Frames {
		r.status.Checksum = own.sum
	}
	other := r.other
	other.sums.unmatched = slices.DeleteFunc(other.sums.unmatched, func(s takenSum) bool { return s.frame < own.frame })
	if len(other.sums.unmatched) == 0 || other.sums.unmatched[0].frame != own.frame {
		r.sums.unmatched = append(r.sums.unmatched, own)
		return
	}
	theirs := other.sums.unmatched[0].sum
	other.setTime(r.now)
	r.noteComparison(own.frame, own.sum, theirs)
	other.noteComparison(own.frame, theirs, own.sum)
}

func (r *referee) noteComparison(frame int, local, remote uint64) {
	r.emit(telemetry.Record{Type: telemetry.TypeCompare, Frame: frame, Checksum: local, Remote: remote})
	if local == remote {
		r.sums.agreed = frame
	} else if r.status.Mismatch == nil {
		r.status.Outcome, r.status.Mismatch = "", &rollback.Mismatch{Frame: frame, Agreed: r.sums.agreed, Local: local, Remote: remote}
		r.end(telemetry.Desync, "the checksums differ at frame %d", frame)
	}
}

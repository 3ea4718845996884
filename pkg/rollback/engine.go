package rollback

import "math"

// history is the number of frames of input that are kept. It covers the deepest
// rollback behind the present and the furthest that the other peer can be ahead.
const (
	history     = 4096
	historyMask = history - 1
	noFrame     = math.MaxInt32
)

// engine is rollback in terms of frames alone: it knows nothing of time or packets.
type engine struct {
	side         int // index of the local player in Op.Inputs
	plan         slotPlan
	limit        int
	neverPredict uint16
	source       Source
	predictor    Predictor
	journal      *journal
	bugs         plantedBugs

	frame     int // the next frame to show
	delay     int
	filed     int // local inputs below this frame have been read
	known     int // remote inputs below this frame have all arrived
	confirmed int // frames below this have been run on true inputs
	wrong     int // the first frame that was run on a wrong guess, or noFrame
	hashed    int // checksums asked for
	guessFrom int // until this many remote inputs are known, every guess is neutral

	ops        []Op
	keptFrames []int // the frame in each slot of the checksum ring

	local, remote [history]uint16
	used          [history]uint16 // the remote input that each frame was last run with
	early         [history]bool   // a remote input has arrived beyond a gap
}

// file reads local inputs up to, but not including, frame end. A longer delay
// therefore reads several at once, and a shorter one reads none for a while.
func (e *engine) file(end int) {
	for end = min(end, e.plan.frames); e.filed < end; e.filed++ {
		e.local[e.filed&historyMask] = e.source.Input(e.filed)
	}
}

// learn takes the remote input of the frames from first up to end.
func (e *engine) learn(first, end int, input uint16) {
	end = min(end, e.plan.frames, e.confirmed+history-MaxSaveInterval)
	for f := max(first, e.known); f < end; f++ {
		e.remote[f&historyMask], e.early[f&historyMask] = input, true
	}
	for ; e.early[e.known&historyMask]; e.known++ {
		i := e.known & historyMask
		e.early[i] = false
		e.predictor.Observe(e.remote[i])
		if e.known < e.frame && e.used[i] != e.remote[i] {
			e.wrong = min(e.wrong, e.known)
		}
	}
}

func (e *engine) finished() bool   { return e.frame == e.plan.frames }
func (e *engine) windowFull() bool { return e.frame-e.known >= e.limit }

// repair rolls back to the first wrong guess, if any, and re-runs to the present.
func (e *engine) repair() {
	wrong := e.wrong
	e.wrong = noFrame
	if e.bugs.shortRollback() && wrong != noFrame {
		wrong++
	}
	if wrong >= e.frame {
		return
	}
	from := e.plan.lastSaved(wrong)
	slot, _ := e.plan.slot(from)
	e.ops = append(e.ops, Op{Kind: OpLoad, Slot: slot, Frame: from})
	rerun := e.journal.rerunBuffer()
	for f := from; f < e.frame; f++ {
		if f > from {
			e.saveIfPlanned(f)
		}
		rerun = append(rerun, e.run(f, false))
	}
	e.journal.rollback(from, rerun)
}

// show runs the next frame for the player to see.
func (e *engine) show() {
	e.saveIfPlanned(e.frame)
	inputs := e.run(e.frame, true)
	e.frame++
	e.journal.frame(e.frame-1, max(e.frame-e.known, 0), inputs)
}

func (e *engine) run(frame int, shown bool) [2]uint16 {
	i := frame & historyMask
	e.used[i] = e.remote[i]
	if frame >= e.known && !e.early[i] {
		e.used[i] = e.guess(frame)
	}
	inputs := e.inputs(frame)
	e.ops = append(e.ops, Op{Kind: OpAdvance, Shown: shown, Inputs: inputs, Frame: frame})
	return inputs
}

func (e *engine) guess(frame int) uint16 {
	if e.known < e.guessFrom {
		return 0
	}
	return e.predictor.Predict(frame-e.known+1) &^ e.neverPredict
}

func (e *engine) inputs(frame int) [2]uint16 {
	local, remote := e.local[frame&historyMask], e.used[frame&historyMask]
	if e.side == 0 {
		return [2]uint16{local, remote}
	}
	return [2]uint16{remote, local}
}

func (e *engine) saveIfPlanned(frame int) {
	if slot, saved := e.plan.slot(frame); saved {
		e.save(slot, frame)
	}
}

func (e *engine) save(slot, frame int) {
	e.ops = append(e.ops, Op{Kind: OpSave, Slot: slot, Frame: frame})
	e.journal.totals.Saves++
	if slot >= e.plan.ordinary {
		e.keptFrames[slot-e.plan.ordinary] = frame
	}
}

// settle confirms the frames that can no longer change, and asks for the
// checksums of the saved states among them. It must follow repair.
func (e *engine) settle() {
	for end := min(e.known, e.frame); e.confirmed < end; e.confirmed++ {
		e.journal.confirm(e.confirmed, e.inputs(e.confirmed))
	}
	for ; e.hashed < e.plan.checksums; e.hashed++ {
		frame := e.plan.checksumFrame(e.hashed)
		// The state before the next frame is saved only when that frame is run.
		if frame > e.confirmed || frame == e.frame && !e.finished() {
			return
		}
		slot := e.plan.checksumSlot(e.hashed)
		if frame == e.plan.frames {
			e.save(slot, frame)
		}
		e.ops = append(e.ops, Op{Kind: OpChecksum, Slot: slot, Frame: frame})
	}
}

// saved lists the checksummed states that have not been overwritten, oldest first.
func (e *engine) saved() (states []Saved) {
	for index := max(e.hashed-e.plan.kept, 0); index < e.hashed; index++ {
		frame, slot := e.plan.checksumFrame(index), e.plan.checksumSlot(index)
		if e.keptFrames[slot-e.plan.ordinary] == frame {
			states = append(states, Saved{Frame: frame, Slot: slot})
		}
	}
	return states
}

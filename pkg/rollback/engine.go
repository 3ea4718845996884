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
// A seat is a player's number less one.
type engine struct {
	seat         int // the local player's; beyond the queues for a spectator
	width        int // words in an input
	stride       int // words in a row, which has every player's
	plan         slotPlan
	neverPredict uint16
	source       func(frame int, input []uint16)
	journal      *journal
	bugs         plantedBugs
	queues       []queue

	// playing is false while the peer only watches, and then its limit is 0.
	playing bool
	limit   int

	frame     int // the next frame to show
	delay     int
	filed     int // local inputs below this frame have been read
	known     int // remote inputs below this frame have all arrived
	awaited   int // the seat whose input of that frame has not
	reach     int // no input from this frame on has been stored
	confirmed int // frames below this have been run on true inputs
	wrong     int // the first frame that was run on a wrong guess, or noFrame
	wrongSeat int
	hashed    int // checksums asked for
	guessFrom int // until this many remote inputs are known, every guess is neutral

	batch      *Batch
	keptFrames []int // the frame in each slot of the checksum ring

	// Two rings of history rows: the true inputs, and those that each frame was last run with.
	words, used []uint16
	early       [history]uint8 // a bit for each seat whose input has arrived beyond a gap
}

// file reads local inputs up to, but not including, frame end. A longer delay
// therefore reads several at once, and a shorter one reads none for a while.
func (e *engine) file(end int) {
	q := &e.queues[e.seat]
	for end = min(end, e.plan.frames); q.known < end; q.known++ {
		at := e.place(e.seat, q.known)
		words := e.words[at : at+e.width : at+e.width]
		if words[0] = 0; len(words) > 1 {
			clear(words)
		}
		e.source(q.known, words)
		e.filed = q.known + 1
	}
	e.reach = max(e.reach, end)
}

func (e *engine) finished() bool   { return e.frame == e.plan.frames }
func (e *engine) windowFull() bool { return e.frame-e.known >= e.limit }

// repair rolls back to the first wrong guess, if any, and re-runs to the present.
func (e *engine) repair() {
	if e.wrong != noFrame {
		e.rollBack()
	}
}

func (e *engine) rollBack() {
	wrong := e.wrong
	e.wrong = noFrame
	if e.bugs.shortRollback() {
		wrong++
	}
	if wrong >= e.frame {
		return
	}
	from := e.plan.lastSaved(wrong)
	slot, _ := e.plan.slot(from)
	e.ask(OpLoad, from).Slot = slot
	e.journal.rollback(from, e.frame, e.wrongSeat+1, e.rerun(from, true))
}

// rerun runs silently from a frame to the present, and returns the rows of inputs.
func (e *engine) rerun(from int, saving bool) []uint16 {
	start := len(e.batch.Inputs)
	for f := from; f < e.frame; f++ {
		if f > from && saving {
			e.saveIfPlanned(f)
		}
		e.run(f, false)
	}
	return e.batch.Inputs[start:]
}

// advance runs the next frame, and returns its row of inputs.
func (e *engine) advance(shown bool) []uint16 {
	e.saveIfPlanned(e.frame)
	e.frame++
	return e.run(e.frame-1, shown)
}

func (e *engine) run(frame int, shown bool) []uint16 {
	at := e.place(0, frame)
	row := e.used[at : at+e.stride]
	if len(row) == 2 { // a pair is not worth a call to copy
		row[1], row[0] = e.words[at+1], e.words[at]
	} else {
		copy(row, e.words[at:])
	}
	if frame >= e.known {
		e.guess(frame, row)
	}
	if b := e.batch; len(row) == 2 {
		b.Inputs = append(b.Inputs, row[0], row[1])
	} else {
		b.Inputs = append(b.Inputs, row...)
	}
	op := e.ask(OpAdvance, frame)
	op.Shown, op.Inputs[0], op.Inputs[1] = shown, row[0], row[e.width]
	return row
}

// ask adds an operation to the batch, to be filled in where it lies.
func (e *engine) ask(kind OpKind, frame int) *Op {
	b := e.batch
	b.Ops = append(b.Ops, Op{})
	op := &b.Ops[len(b.Ops)-1]
	op.Kind, op.Frame = kind, frame
	return op
}

// guess fills in the inputs of a row that have not arrived.
func (e *engine) guess(frame int, row []uint16) {
	for seat := range e.queues {
		switch q := &e.queues[seat]; {
		case frame < q.known || e.early[frame&historyMask]>>(uint(seat)%MaxPlayers)&1 != 0:
		case q.known < e.guessFrom:
			clear(row[seat*e.width:][:e.width])
		default:
			row[seat*e.width] = q.predictors[0].Predict(frame-q.known+1) &^ e.neverPredict
			for w := 1; w < e.width; w++ {
				row[seat*e.width+w] = q.predictors[w].Predict(frame - q.known + 1)
			}
		}
	}
}

// usedRow is the inputs that a frame was last run with.
func (e *engine) usedRow(frame int) []uint16 {
	at := e.place(0, frame)
	return e.used[at : at+e.stride]
}

func (e *engine) saveIfPlanned(frame int) {
	if slot, saved := e.plan.slot(frame); saved {
		e.save(slot, frame)
	}
}

func (e *engine) save(slot, frame int) {
	e.ask(OpSave, frame).Slot = slot
	e.journal.totals.Saves++
	if slot >= e.plan.ordinary {
		e.keptFrames[slot-e.plan.ordinary] = frame
	}
}

// settle confirms the frames that can no longer change, and asks for the
// checksums of the saved states among them. It must follow repair.
func (e *engine) settle() {
	for end := min(e.known, e.frame); e.confirmed < end; e.confirmed++ {
		e.journal.confirm(e.confirmed, e.usedRow(e.confirmed))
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
		e.ask(OpChecksum, frame).Slot = slot
	}
}

// confirmedState is the latest state that no input can change and the game holds.
// Every peer that may yet roll back saves the state of that frame too.
func (e *engine) confirmedState() Saved {
	frame := e.confirmed
	if e.plan.saveEvery > 0 && frame < e.plan.frames {
		frame = e.plan.lastSaved(frame)
	}
	if frame == e.frame {
		return Saved{Frame: frame, Slot: Live}
	}
	slot, _ := e.plan.slot(frame)
	return Saved{Frame: frame, Slot: slot}
}

// restart forgets the past, because the game now has the state before frame.
func (e *engine) restart(frame int) {
	e.frame, e.confirmed, e.reach, e.wrong = frame, frame, frame, noFrame
	e.hashed = e.plan.checksumAfter(frame)
	clear(e.keptFrames)
	clear(e.early[:])
	for seat := range e.queues {
		e.queues[seat].known = frame
	}
	e.findAwaited()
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

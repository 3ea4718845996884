package netcode

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// history is the number of frames that are remembered. It exceeds the deepest
// rollback plus the furthest that a player can be ahead.
const history = 4096

// pad is the inputs that one player's netcode has been given.
type pad struct {
	source func(frame int, input []uint16)
	given  int
	words  [history]uint16
}

// give appends the inputs that are new, up to frame end.
func (p *pad) give(inputs []uint16, end int) []uint16 {
	for ; p.given < end; p.given++ {
		word := p.words[p.given%history:][:1]
		word[0] = 0
		p.source(p.given, word)
		inputs = append(inputs, word[0])
	}
	return inputs
}

// falsehood is an operation or a confirmation that would part the game from the true match.
type falsehood struct{ error }

func falsehoodf(format string, args ...any) error { return falsehood{fmt.Errorf(format, args...)} }

// state names a state of the game by the frame that it stands before, and a hash of all inputs so far.
type state struct {
	frame   int
	lineage uint64
}

func (s state) after(inputs telemetry.Inputs) state {
	var words [4]byte
	binary.BigEndian.PutUint32(words[:], uint32(inputs[0])<<16|uint32(inputs[1]))
	return state{s.frame + 1, xxh3.HashSeed(words[:], s.lineage)}
}

// timeline follows one peer's operations, and so knows what its game holds without running it.
type timeline struct {
	seat int
	pads *[2]pad

	live             state
	slots            []*state
	shown, confirmed int
	// The inputs that each frame was last run with, and the state that it was run from.
	used [history]telemetry.Inputs
	from [history]state
}

// follow checks an operation, and fills in its frame and whether it is shown.
func (t *timeline) follow(op *rollback.Op) error {
	if op.Kind == rollback.OpAdvance {
		return t.advance(op)
	}
	if op.Slot < 0 || op.Slot >= len(t.slots) {
		return fmt.Errorf("names slot %d, and asked for %d slots", op.Slot, len(t.slots))
	}
	if op.Kind == rollback.OpSave {
		if t.slots[op.Slot] == nil {
			t.slots[op.Slot] = new(state)
		}
		*t.slots[op.Slot] = t.live
	}
	saved := t.slots[op.Slot]
	if saved == nil {
		return fmt.Errorf("reads slot %d before saving it", op.Slot)
	}
	if op.Frame = saved.frame; op.Kind != rollback.OpLoad {
		return nil
	}
	switch {
	case t.rerunning():
		return t.unfinished()
	case t.shown-saved.frame > maxRollback:
		return fmt.Errorf("rolls back %d frames, and the limit is %d", t.shown-saved.frame, maxRollback)
	case !t.current(*saved):
		return falsehoodf("loaded a state of frame %d that it saved before a rollback changed the frames below", saved.frame)
	}
	t.live = *saved
	return nil
}

func (t *timeline) rerunning() bool { return t.live.frame < t.shown }

func (t *timeline) unfinished() error {
	return fmt.Errorf("stops a rollback at frame %d: it must run on to frame %d", t.live.frame, t.shown)
}

// current reports whether a state is on the timeline as it was last run.
func (t *timeline) current(s state) bool {
	return s == t.live || s.frame < t.live.frame && t.shown-s.frame < history && s == t.from[s.frame%history]
}

func (t *timeline) advance(op *rollback.Op) error {
	frame, own := t.live.frame, &t.pads[t.seat]
	at := frame % history
	switch {
	case frame >= own.given:
		return fmt.Errorf("runs frame %d, for which it has not been given the local input", frame)
	case op.Inputs[t.seat] != own.words[at]:
		return falsehoodf("ran frame %d with %04x for its own player, who pressed %04x", frame, op.Inputs[t.seat], own.words[at])
	case frame < t.confirmed && op.Inputs != t.used[at]:
		return falsehoodf("ran frame %d again with the wrong input %04x for player %d, after confirming it", frame, op.Inputs[1-t.seat], 2-t.seat)
	}
	op.Frame, op.Shown = frame, frame == t.shown
	t.used[at], t.from[at], t.live = op.Inputs, t.live, t.live.after(op.Inputs)
	t.shown = max(t.shown, t.live.frame)
	return nil
}

// verify holds the frames that a netcode newly calls confirmed against what the other player pressed.
func (t *timeline) verify(end int) error {
	other, player := &t.pads[1-t.seat], 2-t.seat
	for frame := t.confirmed; frame < end; frame++ {
		if frame >= other.given {
			return falsehoodf("confirmed frame %d before player %d had pressed anything for it", frame, player)
		}
		if ran, pressed := t.used[frame%history][1-t.seat], other.words[frame%history]; ran != pressed {
			return falsehoodf("confirmed a wrong input: frame %d ran with %04x for player %d, who pressed %04x", frame, ran, player, pressed)
		}
	}
	return nil
}

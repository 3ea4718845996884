package udp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

const (
	// trailFrames is how far back a trail goes, and sentFrames how much of it the
	// other side is sent. The difference covers the frames run since the mismatch.
	trailFrames = 2048
	sentFrames  = 600

	trailInterval = 100 * time.Millisecond
	// Each side sends its trail until it has the other's and for spareRounds
	// more, but for no more than maxRounds.
	spareRounds = 3
	maxRounds   = 20
)

// mark is the low half of each chip's checksum, in the state before a frame.
type mark struct {
	frame int
	chips []uint32
}

// trail marks every confirmed state that the engine saves. The match compares
// one checksum a second; after a mismatch, two trails name the frame and the chip.
type trail struct {
	instance sim.Instance
	players  int
	// witness is where a match that goes on after a desync leaves the trail, which
	// is then frozen. saved are the states that it was given, unless lost says why not.
	witness sim.Instance
	frozen  bool
	saved   []rollback.Saved
	lost    error

	names []string
	slots map[int]int // the frame that each slot holds
	next  int         // the first frame that may yet be marked
	steps [trailFrames]trailStep
}

type trailStep struct {
	mark
	marked bool
	slot   int
	inputs []uint16 // none for a frame that passed before this peer joined
}

func newTrail(s *stage, players int) *trail {
	return &trail{instance: s.instance, witness: s.witness, players: players, slots: map[int]int{}}
}

// freeze keeps the evidence of a desync, to be explained once the match is over.
func (t *trail) freeze(saved []rollback.Saved) {
	for _, state := range saved {
		file, err := t.instance.Export(state.Slot)
		if err == nil {
			err = cmp.Or(t.witness.Import(file), t.witness.Save(state.Slot))
		}
		t.lost = cmp.Or(t.lost, err)
	}
	t.instance, t.witness, t.frozen, t.saved = t.witness, nil, true, slices.Clone(saved)
}

func (t *trail) step(frame int) *trailStep {
	step := &t.steps[frame%trailFrames]
	if step.frame != frame {
		*step = trailStep{mark: mark{frame, step.chips[:0]}, inputs: step.inputs[:0]}
	}
	return step
}

// follow takes a batch that the game has run, and the frames confirmed after it.
func (t *trail) follow(batch *rollback.Batch, confirmed int) error {
	if t.frozen {
		return nil
	}
	for op, row := range batch.All() {
		switch op.Kind {
		case rollback.OpSave:
			t.step(op.Frame).slot, t.slots[op.Slot] = op.Slot, op.Frame
		case rollback.OpAdvance:
			step := t.step(op.Frame)
			step.inputs = append(step.inputs[:0], row...)
		}
	}
	for frame := max(t.next, confirmed-trailFrames/2); frame <= confirmed; frame++ {
		step := t.step(frame)
		if held, saved := t.slots[step.slot]; step.marked || !saved || held != frame {
			continue
		}
		var err error
		if step.chips, err = t.sums(step.slot, step.chips); err != nil {
			return err
		}
		step.marked = true
	}
	t.next = confirmed // that frame's state may not have been saved yet
	return nil
}

func (t *trail) sums(slot int, into []uint32) ([]uint32, error) {
	chips, err := t.instance.Chips(slot)
	t.names = t.names[:0]
	for _, chip := range chips {
		t.names, into = append(t.names, chip.Name), append(into, uint32(chip.Checksum))
	}
	return into, err
}

// kept is a frame's step, or nil if the trail has moved past it.
func (t *trail) kept(frame int) *trailStep {
	if step := &t.steps[frame%trailFrames]; step.frame == frame {
		return step
	}
	return nil
}

// marks lists those from first to last, or as many of the latest as are sent.
func (t *trail) marks(first, last int) (marks []mark) {
	for frame := max(first, last-sentFrames, 0); frame <= last; frame++ {
		if step := t.kept(frame); step != nil && step.marked {
			marks = append(marks, step.mark)
		}
	}
	return marks
}

// trailExchange swaps trails with the peer whose checksums differ.
type trailExchange struct {
	*meeting
	received map[*contact]*receivedTrail
}

type receivedTrail struct {
	parts map[uint8][]mark
	count int
}

func (x *trailExchange) of(from *contact) *receivedTrail {
	if x.received[from] == nil {
		x.received[from] = &receivedTrail{parts: map[uint8][]mark{}}
	}
	return x.received[from]
}

// receive reports whether a datagram is part of another peer's trail.
func (x *trailExchange) receive(d *datagram) bool {
	from := x.sender(d)
	if from == nil {
		return false
	}
	content, ok := from.trails.open(d.bytes())
	if !ok {
		return false
	}
	part, ok := parseTrailPart(content)
	if theirs := x.of(from); ok {
		theirs.parts[part.index], theirs.count = part.marks, int(part.count)
	}
	return ok
}

// swap returns as much of a peer's trail as arrives. The host sends its own to every
// guest, so that each can tell whether it is one that differs.
func (x *trailExchange) swap(ctx context.Context, with int, ours []mark) []mark {
	parts, theirs := splitTrail(x.seat, ours), x.of(&x.contacts[with])
	for round, spare := 0, spareRounds; round < maxRounds && spare > 0; round++ {
		if theirs.count > 0 && len(theirs.parts) >= theirs.count {
			spare--
		}
		for peer := range x.contacts {
			if to := &x.contacts[peer]; to.address.IsValid() && (peer == with || x.door != nil) {
				for _, part := range parts {
					x.socket.send(to.trails.seal(part.encode()), to.address)
				}
			}
		}
		if x.socket.serve(ctx, time.Now().Add(trailInterval), func(d *datagram) bool { x.receive(d); return true }) != nil {
			break
		}
	}
	return slices.Concat(slices.Collect(maps.Values(theirs.parts))...)
}

package udp

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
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
	names    []string
	slots    map[int]int // the frame that each slot holds
	next     int         // the first frame that may yet be marked
	steps    [trailFrames]trailStep
}

type trailStep struct {
	mark
	marked bool
	slot   int
	inputs telemetry.Inputs
}

func newTrail(instance sim.Instance) *trail { return &trail{instance: instance, slots: map[int]int{}} }

func (t *trail) step(frame int) *trailStep {
	step := &t.steps[frame%trailFrames]
	if step.frame != frame {
		*step = trailStep{mark: mark{frame, step.chips[:0]}}
	}
	return step
}

// follow takes a batch that the game has run, and the frames confirmed after it.
func (t *trail) follow(ops []rollback.Op, confirmed int) error {
	for _, op := range ops {
		switch op.Kind {
		case rollback.OpSave:
			t.step(op.Frame).slot, t.slots[op.Slot] = op.Slot, op.Frame
		case rollback.OpAdvance:
			t.step(op.Frame).inputs = op.Inputs
		}
	}
	for frame := t.next; frame <= confirmed; frame++ {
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

// trailExchange swaps trails with the other side.
type trailExchange struct {
	sealer *sealer
	player int
	parts  map[uint8][]mark
	count  int
}

// receive reports whether a datagram is part of the other side's trail.
func (x *trailExchange) receive(d *datagram) bool {
	content, ok := x.sealer.open(d.bytes())
	if !ok {
		return false
	}
	part, ok := parseTrailPart(content)
	if ok = ok && int(part.player) != x.player; ok {
		x.parts[part.index], x.count = part.marks, int(part.count)
	}
	return ok
}

// swap returns as much of the other side's trail as arrives.
func (x *trailExchange) swap(ctx context.Context, m *meeting, ours []mark) []mark {
	parts := splitTrail(x.player, ours)
	for round, spare := 0, spareRounds; round < maxRounds && spare > 0; round++ {
		if x.count > 0 && len(x.parts) >= x.count {
			spare--
		}
		for _, part := range parts {
			m.socket.send(x.sealer.seal(part.encode()), m.to)
		}
		if m.socket.serve(ctx, time.Now().Add(trailInterval), func(d *datagram) bool { x.receive(d); return true }) != nil {
			break
		}
	}
	return slices.Concat(slices.Collect(maps.Values(x.parts))...)
}

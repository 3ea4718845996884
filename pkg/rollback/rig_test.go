package rollback

import (
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/pkg/clock"
)

type fataler interface {
	Fatal(...any)
}

// strictGame hashes its inputs, and refuses any operation that breaks Op's contract.
type strictGame struct {
	live  strictState
	slots []*strictState
	shown int
}

type strictState struct {
	frame int
	hash  uint64
}

func (s *strictState) advance(inputs [2]uint16) {
	s.frame++
	s.hash = (s.hash + 1 + uint64(inputs[0])<<16 + uint64(inputs[1])<<32) * 0x9e3779b97f4a7c15
	s.hash ^= s.hash >> 29
}

func newStrictGame(s Settings) *strictGame {
	return &strictGame{slots: make([]*strictState, s.Slots())}
}

func (g *strictGame) Run(ops []Op, sums []uint64) ([]uint64, error) {
	for _, op := range ops {
		state := &g.live
		if op.Kind == OpLoad || op.Kind == OpChecksum {
			state = g.slots[op.Slot]
		}
		if state == nil || state.frame != op.Frame || op.Shown && op.Frame != g.shown {
			return sums, fmt.Errorf("%v found the state %+v, after %d frames shown", op, state, g.shown)
		}
		switch op.Kind {
		case OpSave:
			g.slots[op.Slot] = new(g.live)
		case OpLoad:
			g.live = *state
		case OpChecksum:
			sums = append(sums, state.hash)
		case OpAdvance:
			g.live.advance(op.Inputs)
		}
		if op.Shown {
			g.shown++
		}
	}
	return sums, nil
}

// rig is two peers whose ticks and packets a test moves by hand.
type rig struct {
	t     fataler
	now   clock.Time
	sides [2]*rigSide
}

type rigSide struct {
	*Peer
	game   *strictGame
	sums   []uint64
	flight [][]byte // sent, and neither delivered nor dropped yet
}

func newRig(t fataler, settings Settings, options [2]Options) *rig {
	r := &rig{t: t}
	for i, o := range options {
		o.Player = i + 1
		if o.Source == nil {
			o.Source = SourceFunc(func(frame int) uint16 { return uint16(frame/3+i) << 4 })
		}
		peer, err := NewPeer(settings, o)
		if err != nil {
			t.Fatal(err)
		}
		r.sides[i] = &rigSide{Peer: peer, game: newStrictGame(settings)}
	}
	return r
}

func (r *rig) tick(i int) Step {
	s := r.sides[i]
	if s.NextWake() == clock.Never {
		return Step{}
	}
	r.now = max(r.now, s.NextWake())
	step, err := s.Tick(r.now, s.sums)
	if err == nil {
		s.sums, err = s.game.Run(step.Ops, s.sums[:0])
	}
	if err != nil {
		r.t.Fatal(err)
	}
	for _, packet := range step.Packets {
		if len(packet) > MaxPacketSize {
			r.t.Fatal("a packet of ", len(packet), " bytes")
		}
		s.flight = append(s.flight, slices.Clone(packet))
	}
	return step
}

func (r *rig) deliver(from int) {
	for _, packet := range r.sides[from].flight {
		r.sides[1-from].Receive(r.now, packet)
	}
	r.drop(from)
}

func (r *rig) drop(from int) { r.sides[from].flight = nil }

// playOut runs both peers on a perfect link until they have closed.
func (r *rig) playOut() {
	for {
		r.deliver(0)
		r.deliver(1)
		switch one, two := r.sides[0].NextWake(), r.sides[1].NextWake(); {
		case min(one, two) == clock.Never:
			return
		case one <= two:
			r.tick(0)
		default:
			r.tick(1)
		}
	}
}

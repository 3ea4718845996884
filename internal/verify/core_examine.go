package verify

import (
	"context"
	"errors"
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
)

const (
	// widestValue is the most bytes that a counter is taken to have, and usualValue the least.
	widestValue, usualValue = 8, 4
	// historySamples is about how many states of a run are read.
	historySamples = 400
)

// examine looks for a reason to doubt that the differing bytes are harmless. That
// RAM and picture agree is not enough: a player's health may be in neither. It
// also widens the ranges to whole values, since a run is too short for a
// counter's high bytes to move.
func (s *surveyor) examine(ctx context.Context) (doubt string, err error) {
	kept, doubt, err := s.scramble(ctx)
	if doubt != "" || err != nil {
		return doubt, err
	}
	plain, err := s.history(ctx, wayPlain)
	if err != nil {
		return "", err
	}
	// What a load does not put right can pass only as a count of loads. A clock that
	// the core writes out and never reads back would escape the scrambling.
	if (s.check == checkRollback || s.check == checkRestore) && !plain.isZero(s.ranges) {
		return "they are in use during play, and a load does not put them right", nil
	}
	idle, err := s.history(ctx, wayIdle)
	if err != nil {
		return "", err
	}
	if plain.movesLike(idle, s.ranges) {
		if !kept && !tooManyToType(s.ranges) {
			err = s.widenRewritten(ctx, plain)
		}
		return "", err
	}
	const ofTheGame = "they change with the players' inputs or by chance, as a part of the game would"
	if kept {
		return ofTheGame, nil
	}
	// Bytes that are rewritten on every frame remember nothing, unless they are
	// copied from something that a load leaves alone.
	rolledBack, err := s.history(ctx, checkRollback)
	if err != nil || plain.movesLike(rolledBack, s.ranges) {
		return "", err
	}
	return ofTheGame, nil
}

// history is the values that bytes of the state take through a run, by offset.
type history map[int][]byte

// history covers the ranges and the bytes beside them.
func (s *surveyor) history(ctx context.Context, way string) (_ history, err error) {
	p, err := s.newPlayer(1, way)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, p.instance.Close()) }()
	p.fault = nil
	watched := s.ranges
	if !tooManyToType(watched) {
		for _, r := range s.ranges {
			watched = watched.Union(sim.ByteRange{First: max(r.First-widestValue, 0), Last: r.Last + widestValue})
		}
	}
	h, offsets, stride := history{}, watched.Offsets(), max(len(s.Inputs)/historySamples, 1)
	for frame := 0; ; frame++ {
		if err := errors.Join(ctx.Err(), p.instance.Save(0)); err != nil {
			return nil, err
		}
		last := frame == len(s.Inputs)
		if frame%stride == 0 || last {
			state, err := p.core().State(0)
			if err != nil {
				return nil, err
			}
			for _, held := range s.hostValues {
				held.blank(state.Bytes)
			}
			for _, at := range offsets {
				if at < len(state.Bytes) {
					h[at] = append(h[at], state.Bytes[at])
				}
			}
		}
		if last {
			return h, nil
		}
		if _, err := p.advance(frame); err != nil {
			return nil, err
		}
	}
}

// movesLike reports whether the bytes change alike in two runs, wherever each began.
func (h history) movesLike(other history, ranges sim.ByteRanges) bool {
	return !slices.ContainsFunc(ranges.Offsets(), func(at int) bool {
		a, b := h[at], other[at]
		return !slices.EqualFunc(a, b, func(x, y byte) bool { return x-a[0] == y-b[0] })
	})
}

func (h history) isConstant(at int) bool {
	return len(h[at]) > 0 && slices.Min(h[at]) == slices.Max(h[at])
}

func (h history) isZero(ranges sim.ByteRanges) bool {
	return !slices.ContainsFunc(ranges.Offsets(), func(at int) bool { return !h.isConstant(at) || h[at][0] != 0 })
}

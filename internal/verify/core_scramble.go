package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro"
)

const (
	// The bytes are scrambled at scramblePoints places in the run, and the game
	// watched for scrambleFrames after each change.
	scramblePoints = 4
	scrambleFrames = 30
	// Every silentStride-th of those is not drawn, so that counts of either kind move.
	silentStride = 3
)

// scrambles change a byte. The first few make a counter carry, whichever way it counts.
var scrambles = []func(byte) byte{
	func(byte) byte { return 0xff }, func(byte) byte { return 0 }, invert, func(byte) byte { return 1 },
}

const carryingScrambles = 2

func invert(b byte) byte { return ^b }

// twins are two processes that are treated alike, so that even what a core
// leaves out of its state is the same in both.
type twins struct {
	sides  [2]*corePlayer
	frame  int
	states [2]libretro.State
}

func (s *surveyor) withTwins(use func(*twins) error) (err error) {
	var t twins
	for side := range t.sides {
		if t.sides[side], err = s.newPlayer(1, wayPlain); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, t.sides[side].instance.Close()) }()
	}
	return use(&t)
}

// reach plays on to a frame, from which each experiment will then start.
func (t *twins) reach(ctx context.Context, frame int) (err error) {
	for side, p := range t.sides {
		if t.frame > 0 {
			err = p.core().SetState(t.states[side])
		}
		for next := t.frame; next < frame && err == nil; next++ {
			err = cmp.Or(ctx.Err(), p.instance.Advance(p.inputs[next].First, true))
		}
		if err == nil {
			t.states[side], err = p.core().State(sim.Live)
		}
		if err != nil {
			return err
		}
	}
	t.frame = frame
	return nil
}

// effect is what came of changing bytes in one twin.
type effect struct {
	// visible means that RAM, picture or the state's size followed.
	visible bool
	// spread are the first other bytes that followed.
	spread sim.ByteRanges
	// kept means that the changed bytes still differed at the end.
	kept bool
}

// try changes bytes in the second twin and plays both, until something outside
// the ignored bytes follows.
func (t *twins) try(changed, ignored sim.ByteRanges, change func(byte) byte, frames int) (e effect, err error) {
	altered := t.states[1]
	altered.Bytes = slices.Clone(altered.Bytes)
	offsets := slices.DeleteFunc(changed.Offsets(), func(at int) bool { return at >= len(altered.Bytes) })
	for _, at := range offsets {
		altered.Bytes[at] = change(altered.Bytes[at])
	}
	if err := cmp.Or(t.sides[0].core().SetState(t.states[0]), t.sides[1].core().SetState(altered)); err != nil {
		return e, err
	}
	for step := 0; step < frames && !e.visible && e.spread == nil; step++ {
		var (
			states [2]libretro.State
			output trace
		)
		for side, p := range t.sides {
			shown := step%silentStride != silentStride-1
			if err = p.instance.Advance(p.inputs[(t.frame+step)%len(p.inputs)].First, shown); err == nil {
				states[side], err = p.core().State(sim.Live)
			}
			if err := cmp.Or(err, output.addOutput(p.instance)); err != nil {
				return e, err
			}
		}
		a, b := states[0].Bytes, states[1].Bytes
		e.visible = len(a) != len(b) || !bytes.Equal(states[0].RAM, states[1].RAM) || output.Pictures[0] != output.Pictures[1]
		e.spread = libretro.Differing(a, b, ignored)
		e.kept = !e.visible && slices.ContainsFunc(offsets, func(at int) bool { return at < len(a) && a[at] != b[at] })
	}
	return e, nil
}

// scramble gives the differing bytes other values, to see whether the game reads
// them and whether it keeps them. Bytes into which they carry join the ranges.
func (s *surveyor) scramble(ctx context.Context) (kept bool, doubt string, err error) {
	room := s.ranges.Bytes() + (widestValue-1)*len(s.ranges)
	// A slow counter needs as long to carry as it took to differ.
	slowFrames := scrambleFrames + silentStride*s.first.Frame
	err = s.withTwins(func(t *twins) error {
		for point := range scramblePoints {
			if err := t.reach(ctx, 1+point*(len(s.Inputs)-1)/scramblePoints); err != nil {
				return err
			}
			for next := 0; next < len(scrambles) && doubt == ""; {
				frames := scrambleFrames
				if point == 0 && next < carryingScrambles {
					frames = slowFrames
				}
				e, err := t.try(s.withoutAddresses(), s.rules.Exclude.Union(s.ranges...), scrambles[next], frames)
				wider := s.ranges.Union(e.spread...)
				switch kept = kept || e.kept; {
				case err != nil:
					doubt = "the core cannot go on from a state in which they are changed"
				case e.visible:
					doubt = fmt.Sprintf("changing them at frame %d changes RAM or picture", t.frame)
				case e.spread == nil:
					next++
				case len(wider) <= len(s.ranges) && wider.Bytes() <= room:
					s.ranges = wider
				default:
					doubt = fmt.Sprintf("changing them at frame %d changes state[%s] too", t.frame, e.spread[0])
				}
			}
			if doubt != "" {
				break
			}
		}
		return ctx.Err()
	})
	return kept, doubt, err
}

// withoutAddresses is the ranges less their pointers, which no core survives having changed.
func (s *surveyor) withoutAddresses() sim.ByteRanges {
	size := s.ranges[len(s.ranges)-1].Last + 1
	spared := s.ranges.Outside(size)
	for _, held := range s.hostValues {
		if held.what == anAddress {
			spared = spared.Union(held.ByteRange)
		}
	}
	return spared.Outside(size)
}

// widenRewritten is for bytes that the core writes and never reads back, in which
// no carry can be provoked. The rest of such a value is the bytes beside them that
// have not moved yet and are not read back either.
func (s *surveyor) widenRewritten(ctx context.Context, plain history) error {
	return s.withTwins(func(t *twins) error {
		if err := t.reach(ctx, 1); err != nil {
			return err
		}
		unread := func(at int) bool {
			if !plain.isConstant(at) {
				return false
			}
			e, err := t.try(sim.ByteRanges{{First: at, Last: at}}, s.rules.Exclude.Union(s.ranges...), invert, 1)
			return err == nil && !e.visible && !e.kept && e.spread == nil
		}
		for _, r := range s.ranges {
			if slices.ContainsFunc(s.hostValues, func(held heldValue) bool { return held.ByteRange == r }) {
				continue
			}
			for r.Last-r.First+1 < widestValue && unread(r.Last+1) {
				r.Last++
			}
			if r.Last-r.First+1 < usualValue { // it may be big-endian
				for r.Last-r.First+1 < widestValue && unread(r.First-1) {
					r.First--
				}
			}
			s.ranges = s.ranges.Union(r)
		}
		return ctx.Err()
	})
}

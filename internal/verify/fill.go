package verify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
)

// Emulators and consoles power on with different things in RAM. A game that uses
// them is deterministic in each, and desyncs between them.

const partMemory = "memory"

// filledMemories are in the order in which a difference says most.
var filledMemories = []string{"wram", "sram", "aram", "vram", "cgram", "oam"}

// filled is a copy of the game, and what its memories held at power-on.
type filled struct {
	instance sim.Instance
	fill     sim.Fill
	fresh    [][]byte
	// live and output are as of the last frame.
	live   [][]byte
	output trace
}

// dependence is how the game with another fill first parts from the game as given.
type dependence struct {
	found []Divergence
	// byteOf and values are the first byte that the game made out of the fill.
	byteOf string
	values [2]byte
}

// tryFills plays the game with each other fill, in step with the game as given.
// The game is deterministic all the same, so this fails only when it is asked for by name.
func (s *session) tryFills(ctx context.Context, t trial) (_ Check, err error) {
	defer s.advance(len(s.Inputs))
	switch {
	case s.Game.Refilled(sim.FillZero) == nil:
		return Check{Name: t.name, Verdict: Skipped, Claim: "this game has no choice of RAM at power-on"}, nil
	case s.Game.Start.State != nil && s.Game.Lead == nil:
		return Check{Name: t.name, Verdict: Skipped, Claim: "the starting state sets all of RAM"}, nil
	}
	own := s.Game.Description.RAMFill
	others := slices.DeleteFunc([]sim.Fill{sim.FillZero, sim.FillRandom.Seeded(s.Seed), sim.FillOnes, sim.Fill55}, func(f sim.Fill) bool { return f == own })
	var copies []*filled
	for _, fill := range append([]sim.Fill{own}, others...) {
		instance, failed := s.Game.Refilled(fill).PowerOn(sim.Options{})
		if failed != nil {
			return Check{}, failed
		}
		defer func() { err = errors.Join(err, instance.Close()) }()
		copies = append(copies, &filled{instance: instance, fill: fill})
	}
	found, err := s.playFilled(ctx, copies)
	if err != nil {
		return Check{}, err
	}
	worst := 0
	for i, d := range found {
		if d.weight() > found[worst].weight() {
			worst = i
		}
	}
	return s.judgeFill(t, found[worst], others[worst]), nil
}

func (s *session) playFilled(ctx context.Context, copies []*filled) ([]dependence, error) {
	for _, c := range copies {
		if err := c.look(); err != nil {
			return nil, err
		}
		for _, memory := range c.live {
			c.fresh = append(c.fresh, bytes.Clone(memory))
		}
	}
	found := make([]dependence, len(copies)-1)
	for frame, inputs := range slices.Concat(s.Game.Lead, s.Inputs) {
		for _, c := range copies {
			if err := errors.Join(ctx.Err(), c.instance.Advance(inputs, true), c.output.addOutput(c.instance), c.look()); err != nil {
				return nil, err
			}
		}
		for i := range found {
			if found[i].byteOf == "" {
				found[i].findByte(copies[0], copies[i+1], frame+1)
			}
		}
	}
	for i := range found {
		found[i].found = append(found[i].found, compare(&copies[0].output, &copies[i+1].output, false)...)
	}
	return found, nil
}

func (f *filled) look() error {
	f.live = f.live[:0]
	for _, name := range filledMemories {
		memory, err := f.instance.Memory(name)
		if err != nil {
			return err
		}
		f.live = append(f.live, memory)
	}
	return nil
}

func (d *dependence) findByte(a, b *filled, frame int) {
	for m, name := range filledMemories {
		if at := firstDerived(a.live[m], b.live[m], a.fresh[m], b.fresh[m]); at >= 0 {
			d.byteOf, d.values = fmt.Sprintf("%s[%#x]", name, at), [2]byte{a.live[m][at], b.live[m][at]}
			d.found = append(d.found, Divergence{partMemory, frame})
			return
		}
	}
}

// firstDerived finds a byte on which a and b differ, though it is no longer what both began with, or gives -1.
func firstDerived(a, b, freshA, freshB []byte) int {
	const block = 256
	for start := 0; start < len(a); start += block {
		end := min(start+block, len(a))
		if bytes.Equal(a[start:end], b[start:end]) || bytes.Equal(a[start:end], freshA[start:end]) && bytes.Equal(b[start:end], freshB[start:end]) {
			continue
		}
		for at := start; at < end; at++ {
			if a[at] != b[at] && (a[at] != freshA[at] || b[at] != freshB[at]) {
				return at
			}
		}
	}
	return -1
}

// weight puts what a player would notice above what only the memory shows.
func (d dependence) weight() int { return len(d.found) }

func (s *session) judgeFill(t trial, d dependence, other sim.Fill) Check {
	check := Check{Name: t.name, Verdict: Passed, Claim: t.claim, Divergences: d.found}
	if d.found == nil {
		return check
	}
	check.Claim = "the game depends on what RAM holds at power-on"
	if check.Verdict = Warned; len(s.Checks) > 0 {
		check.Verdict = Failed
	}
	own := s.Game.Description.RAMFill
	first := slices.MinFunc(d.found, func(a, b Divergence) int { return a.Frame - b.Frame })
	e := desync.Between([2]string{"fill " + own.String(), "fill " + other.String()}, first.Frame-1, first.Frame, []string{first.Part})
	for _, part := range d.found {
		if part.Part == partMemory {
			e.Notef("  %s is %#02x and %#02x at frame %d, so the game has used RAM that it never set", d.byteOf, d.values[0], d.values[1], part.Frame)
		} else {
			e.Notef("  the %s differs from frame %d", part.Part, part.Frame)
		}
	}
	if len(d.found) == 1 && first.Part == partMemory {
		e.Notef("  the picture and the sound agree in these %d frames", len(s.Game.Lead)+len(s.Inputs))
	}
	if lead := len(s.Game.Lead); lead > 0 {
		e.Notef("  frames count from power-on, and so include the script's %d", lead)
	}
	e.Notef("matches here stay in step, as all peers have one fill; between emulators or consoles, start from one saved state")
	check.Explanation = e
	return check
}

package desync

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// DiffRuns compares the confirmed matches of two run folders or logs. Links and
// settings may differ, since they do not change a confirmed match. It is an error
// if there is no difference to tell of and no state to compare.
func DiffRuns(ctx context.Context, pathA, pathB string, limit int) (Comparison, error) {
	a, err := readSide(ctx, AB[0], pathA)
	if err != nil {
		return Comparison{}, err
	}
	b, err := readSide(ctx, AB[1], pathB)
	if err != nil {
		return Comparison{}, err
	}
	revision, err := a.game.MatchAnyRevision(b.game)
	if err != nil {
		return Comparison{}, err
	}
	c, err := compareRuns(a, b, limit)
	if err != nil {
		return Comparison{}, err
	}
	if revision != nil && !c.Equal {
		return Comparison{}, revision
	}
	for _, s := range []*side{a, b} {
		if s.desynced() {
			c.Desynced = append(c.Desynced, s.name)
			if said := s.describeDesync(); said != c.Summary {
				c.Notef("%s", said)
			}
		}
		if s.truncated {
			c.Notef("the log of %s is truncated, and was compared as far as it goes", s.path)
		} else if s.outcome == telemetry.Timeout || s.outcome == telemetry.Interrupted {
			c.Notef("%s was compared as far as it goes: %s", s.name, s.describeEnd())
		}
	}
	return c, nil
}

func compareRuns(a, b *side, limit int) (Comparison, error) {
	otherInputs := OtherInputs(a.inputs, b.inputs, a.game)
	agreed, compared := -1, 0
	for _, frame := range sharedFrames(a.sums, b.sums) {
		if otherInputs != nil && frame > otherInputs.Frames.To {
			break
		}
		if chips, differ := differingNotes(a.sums[frame], b.sums[frame]); differ {
			e, err := explainRuns(a.run, b.run, Between(AB, agreed, frame, chips), limit)
			return Comparison{Explanation: e, run: a.run}, err
		}
		agreed, compared = frame, compared+1
	}
	if otherInputs != nil {
		if a.header.Seed != b.header.Seed {
			otherInputs.Notef("the seeds are %d and %d", a.header.Seed, b.header.Seed)
		}
		return Comparison{Explanation: otherInputs}, nil
	}
	for _, pair := range [][2]*side{{a, b}, {b, a}} {
		if s := pair[0]; s.desynced() && !s.clearedBy(pair[1]) {
			e := &Explanation{Sides: AB, Summary: s.describeDesync()}
			e.Notef("A and B cannot be compared there; frames with a checksum in both: %d, of which none differs", compared)
			e.suggestOwnStates(s.states())
			return Comparison{Explanation: e}, nil
		}
	}
	if compared == 0 {
		return Comparison{}, nothingToCompare(a, b)
	}
	c := Agreement(fmt.Sprintf("A and B agree on the inputs of %d frames and on the checksums of %d", min(len(a.inputs), len(b.inputs)), compared))
	if len(a.inputs) != len(b.inputs) {
		c.Notef("A confirmed %d frames and B %d", len(a.inputs), len(b.inputs))
	}
	return c, nil
}

func sharedFrames[T any](a, b map[int][]T) []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(frame int) bool { return b[frame] == nil })
}

// differingNotes compares every peer of one run with every peer of the other.
func differingNotes(a, b []note) (chips []string, differ bool) {
	for _, x := range a {
		for _, y := range b {
			if x.checksum != y.checksum {
				return DifferingChips(x.chips, y.chips), true
			}
		}
	}
	return nil, false
}

// explainRuns narrows what the checksums say with the states in both folders,
// or else says how to make some.
func explainRuns(a, b *run, e *Explanation, limit int) (*Explanation, error) {
	statesA, statesB := a.states(), b.states()
	agreed, differed := e.Frames.From-1, e.Frames.To
	for _, frame := range sharedFrames(statesA, statesB) {
		if frame <= agreed {
			continue
		}
		differences, paths, err := diffAny(statesA[frame], statesB[frame])
		if err != nil {
			return nil, err
		}
		if len(differences) == 0 {
			agreed = min(frame, differed-1)
			continue
		}
		if frame < differed {
			differed, e.Chips = frame, ChipsOf(differences)
		}
		e = Between(AB, agreed, differed, e.Chips)
		if e.List(differences, limit); frame == differed && agreed == frame-1 {
			e.Summary += NameFirst(differences)
		}
		e.States, e.valuesOf = paths, frame
		e.Notef("the values are those of frame %d, from %s and %s", frame, paths[0], paths[1])
		return e, nil
	}
	e = Between(AB, agreed, differed, e.Chips)
	if e.suggestOwnStates(statesA) || e.suggestOwnStates(statesB) {
		return e, nil
	}
	e.SuggestStates(differed, [2]string{"on the machine that made A", "on the machine that made B"}, [2][]string{a.playArgs(), b.playArgs()})
	return e, nil
}

// suggestOwnStates points to both peers' states, which a simulated match that
// met a desync holds, and reports whether there are any.
func (e *Explanation) suggestOwnStates(states map[int][]string) bool {
	for _, frame := range slices.Sorted(maps.Keys(states)) {
		if pair := states[frame]; len(pair) == len(Peers) {
			e.SuggestDiff(fmt.Sprintf("that run's own peers parted at frame %d", frame), pair[0], pair[1])
			return true
		}
	}
	return false
}

// diffAny returns the first two state files, one of each list, that differ.
func diffAny(a, b []string) ([]sim.Difference, []string, error) {
	for _, x := range a {
		for _, y := range b {
			if differences, err := diffFiles(x, y); err != nil || len(differences) > 0 {
				return differences, []string{x, y}, err
			}
		}
	}
	return nil, nil, nil
}

package verify

import (
	"cmp"
	"fmt"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
)

// beginPrograms settles which parts of two builds of a program can be compared.
func (j CoreDiffJob) beginPrograms(result CoreDiff) (CoreDiff, error) {
	if old, next := j.Core.Description.InputBytes(), j.Other.Description.InputBytes(); old != next {
		return result, fmt.Errorf("the two cannot play the same inputs: the old one's have %d bytes, and the new one's %d", old, next)
	}
	if lack := cmp.Or(j.Core.Needs(true, sim.NoPicture), j.Other.Needs(true, sim.NoPicture)); lack != nil {
		if result.Picture != nil && j.Parts != nil {
			return result, lack
		}
		result.Picture = nil
	}
	result.Other, result.State = &j.Other.Description, j.part(wram)
	return result, nil
}

// compareSights holds two programs' fields and hashes against each other.
func (j CoreDiffJob) compareSights(sides [2]sim.Instance, frame int, part *PartDiff) error {
	a, errA := see(sides[0])
	b, errB := see(sides[1])
	if a.Fields == nil || b.Fields == nil {
		a.Fields, b.Fields = nil, nil
	}
	if err := cmp.Or(errA, errB); err != nil || a.equals(b) {
		return err
	}
	if e := part.count(j.sides(), frame, sim.WholeState); e != nil {
		differences := (&parting{want: a, got: b}).differences()
		e.Summary += desync.NameFirst(differences)
		e.List(differences, j.Limit)
	}
	return nil
}

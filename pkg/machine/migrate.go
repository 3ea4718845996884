package machine

import (
	"fmt"

	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

// migrations[n] turns the fields of a state of revision n into those of revision
// n+1. Every earlier revision has an entry, which is empty if no field changed.
var migrations = map[uint32][]state.Change{
	1: fromRevision1(),
	2: nil,
}

// Builds of revision 1 have some or none of these changes already.
func fromRevision1() []state.Change {
	const voices = 8
	changes := []state.Change{
		state.Rename("apu.spc700.regs", "apu.spc700"),
		state.Resize("io.dma.paused", state.Shape{Width: 4}),
		state.Remove("ppu.mosaic_line"), // it follows from ppu.mosaic_left
	}
	for voice := range voices {
		changes = append(changes, state.Add(fmt.Sprintf("apu.dsp.voices[%d].oldest", voice), state.Shape{Width: 1}, 0))
	}
	return changes
}

// migrate brings the fields of a state of the given revision up to this build's.
func migrate(values []state.Value, revision uint32) ([]state.Value, error) {
	if revision > Revision {
		return nil, fmt.Errorf("the state is of machine revision %d, and this build has %d: use a newer snesbench", revision, Revision)
	}
	var changes []state.Change
	for from := revision; from < Revision; from++ {
		step, known := migrations[from]
		if !known {
			return nil, fmt.Errorf("the state is of machine revision %d, which this build does not know: save a new one", revision)
		}
		changes = append(changes, step...)
	}
	values, err := state.Migrate(values, changes...)
	if err != nil {
		return nil, misfit(revision, err)
	}
	return values, nil
}

// misfit explains why the fields of a state of the given revision could not be loaded.
func misfit(revision uint32, cause error) error {
	if revision == Revision {
		return fmt.Errorf("the state file does not fit this machine: %w", cause)
	}
	return fmt.Errorf("the state is of machine revision %d, and cannot be brought up to %d (%w): use the snesbench that saved it, or save a new one",
		revision, Revision, cause)
}

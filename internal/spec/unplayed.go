package spec

import (
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/impair"
)

// Length is how long the match lasts if no peer ever waits.
func (s Spec) Length() time.Duration { return s.Rate.Span(int64(s.Frames)) }

func (s Spec) phases() []impair.Phase {
	return slices.Concat(s.Profile.From1.Phases, s.Profile.From2.Phases)
}

// PhasesEnd is when each of the link's phases has been through once, or has
// begun if it never ends.
func (s Spec) PhasesEnd() (end time.Duration) {
	for _, phase := range s.phases() {
		end = max(end, (phase.Start + phase.Duration).Std())
	}
	return end
}

// unplayedWarnings name what the spec describes and its figures will leave out.
func (s Spec) unplayedWarnings() (warnings []string) {
	if i := slices.IndexFunc(s.phases(), func(phase impair.Phase) bool { return phase.Start.Std() >= s.Length() }); i >= 0 {
		warnings = append(warnings, fmt.Sprintf("the phase at %v begins after the match's %.0f s, so no figure has it: play for longer",
			s.phases()[i].Start, s.Length().Seconds()))
	}
	modelled, free := false, 0
	for peer := s.Game.Players(); peer > 0; peer-- {
		c := s.Computer(peer)
		modelled = modelled || max(c.FrameCost, c.SilentFrameCost, c.SaveCost, c.LoadCost, c.ChecksumCost, c.FreezeFor) > 0
		if c.FrameCost == 0 {
			free = peer
		}
	}
	if modelled && free > 0 {
		warnings = append(warnings, fmt.Sprintf("peer %d's frames cost nothing, so its late frames and CPU load leave out the game itself: give it a frame cost", free))
	}
	return warnings
}

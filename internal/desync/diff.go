package desync

import (
	"fmt"
	"strings"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

// AB names the two things that `diff` compares.
var AB = [2]string{"A", "B"}

// Comparison is the answer of `diff`.
type Comparison struct {
	// Equal says that states were compared, and that all of them agreed.
	Equal bool `json:"equal"`
	// Desynced names the sides that are runs whose own peers differed.
	Desynced []string `json:"desynced,omitempty"`
	*Explanation

	// run is side A, if runs were compared.
	run *run
}

// Failure says in a few words why the sides are not equal.
func (c Comparison) Failure() string {
	if len(c.Desynced) > 0 {
		return strings.Join(c.Desynced, " and ") + " desynced"
	}
	return "they differ"
}

// Agreement is the comparison that found nothing.
func Agreement(summary string) Comparison {
	return Comparison{Equal: true, Explanation: &Explanation{Sides: AB, Summary: summary}}
}

// DiffStates compares two state files, and lists at most limit differences.
func DiffStates(pathA, pathB string, limit int) (Comparison, error) {
	differences, err := diffFiles(pathA, pathB)
	if err != nil || len(differences) == 0 {
		return Agreement("the states are the same"), err
	}
	e := &Explanation{Sides: AB, Chips: ChipsOf(differences)}
	e.Summary = "the states differ in " + strings.Join(e.Chips, ", ")
	if e.Chips == nil {
		e.Summary = "the states differ" + NameFirst(differences)
	}
	e.List(differences, limit)
	return Comparison{Explanation: e}, nil
}

func diffFiles(pathA, pathB string) ([]sim.Difference, error) {
	a, err := games.ReadState(pathA)
	if err != nil {
		return nil, err
	}
	b, err := games.ReadState(pathB)
	if err != nil {
		return nil, err
	}
	differences, err := games.DiffStates(a, b)
	if err != nil {
		return nil, fmt.Errorf("cannot compare %s with %s: %w", pathA, pathB, err)
	}
	return differences, nil
}

// OtherInputs explains two runs whose inputs part, and is nil if they do not.
func OtherInputs(a, b []sim.Frame, game sim.Description) *Explanation {
	text := func(frame sim.Frame) string { return input.FormatRow(game.Row(frame), game.InputBytes()) }
	for frame := range min(len(a), len(b)) {
		if a[frame] == b[frame] {
			continue
		}
		return &Explanation{
			Sides: AB, Frames: &Range{frame, frame},
			Summary:     fmt.Sprintf("different inputs from frame %d, not a desync", frame),
			Differences: []sim.Difference{{Field: "inputs", A: text(a[frame]), B: text(b[frame])}},
		}
	}
	return nil
}

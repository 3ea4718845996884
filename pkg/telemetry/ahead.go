package telemetry

import (
	"math/bits"
	"slices"
	"time"
)

// AheadFigures are those of a match in which some peer runs ahead.
type AheadFigures struct {
	// HiddenLagMS is never more than the game's own lag.
	HiddenLagMS float64 `json:"hidden_lag_ms"`
}

// overshoot is how many frames of a picture's inputs are yet to be pressed, and may show in it.
func (m *Model) overshoot() int {
	least := max(slices.IndexFunc(m.GameLag, func(moments int) bool { return moments > 0 }), 0)
	return max(m.RunAhead-least, 0)
}

// aheadFold finds the frames that had their own inputs right, but ran ahead into a change.
type aheadFold struct {
	// right has a bit for each recent frame that is right so far, the latest lowest.
	right uint64
	last  []uint16
}

// confirm takes a frame's true inputs, and gives the number of earlier frames that they prove wrong.
func (f *aheadFold) confirm(r *Record, shownRight bool, m *Model) (wrong int) {
	row := r.Words
	if len(row) == 0 {
		row = r.Inputs[:]
	}
	if !slices.Equal(row, f.last) {
		wrong, f.right, f.last = bits.OnesCount64(f.right), 0, append(f.last[:0], row...)
	}
	if f.right <<= 1; shownRight {
		f.right |= 1
	}
	f.right &= 1<<m.overshoot() - 1
	return wrong
}

// addAhead adds what running ahead gains, and the work that the engine's totals leave out.
func (s *Summarizer) addAhead(index int, figures *PeerSummary) {
	runsAhead := func(m Model) bool { return m.RunAhead > 0 }
	if !slices.ContainsFunc(s.Models[:], runsAhead) && !slices.ContainsFunc(s.SessionModels, runsAhead) {
		return
	}
	p, m := &s.peers[index], s.model(index)
	var hidden, moments int
	for lag, count := range m.GameLag {
		hidden, moments = hidden+min(lag, m.RunAhead)*count, moments+count
	}
	// A moment above the median is more often a game that makes its player wait than lag.
	hidden = min(hidden, medianLag(m.GameLag, moments)*moments)
	figures.AheadFigures = &AheadFigures{ratio(float64(hidden)*float64(p.tick), float64(moments)*float64(time.Millisecond))}
	if m.RunAhead > 0 {
		figures.Saves, figures.Loads = figures.Saves+int64(p.shown), figures.Loads+int64(p.shown)
	}
}

func medianLag(tally []int, moments int) int {
	below := 0
	for lag, count := range tally {
		if below += count; 2*below >= moments {
			return lag
		}
	}
	return 0
}

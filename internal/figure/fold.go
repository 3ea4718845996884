package figure

import "github.com/snesbench/snesbench/pkg/telemetry"

// Tally counts how the matches of one setting ended.
type Tally struct {
	Runs     int `json:"runs"`
	Timeouts int `json:"timeouts"`
	Desyncs  int `json:"desyncs"`
	// Resynced counts those of the desyncs that were mended and played to the end.
	Resynced int `json:"resynced,omitempty"`
}

// Count takes one more match, and reports whether it was played to the end.
func (t *Tally) Count(match *telemetry.Summary) bool {
	switch t.Runs++; match.Outcome {
	case telemetry.Completed:
		return true
	case telemetry.Desync:
		if t.Desyncs++; match.FinalChecksum != 0 {
			t.Resynced++
			return true
		}
	default:
		t.Timeouts++
	}
	return false
}

// Completed is how many matches the means are over.
func (t Tally) Completed() int { return t.Runs - t.Timeouts - t.Desyncs + t.Resynced }

// Means is one figure over the completed matches of one setting.
type Means struct {
	// Worse takes from each match the peer that did worse.
	Worse Estimate   `json:"worse"`
	Peers []Estimate `json:"peers"`
	// Change is Worse minus the baseline's, seed by seed, where both completed.
	Change Estimate `json:"change,omitzero"`
}

// Fold turns the matches of one setting into means, in constant memory. A match
// that did not complete is counted, and left out of every mean: its figures are
// those of a shorter match.
type Fold struct {
	Tally
	figures []Figure
	samples []samples
}

type samples struct {
	worse, change Sample
	peers         []Sample
}

// NewFold starts the means of some figures.
func NewFold(figures []Figure) *Fold {
	return &Fold{figures: figures, samples: make([]samples, len(figures))}
}

// Add takes a match and, if there is a baseline, its match of the same seed.
func (f *Fold) Add(match, baseline *telemetry.Summary) {
	if !f.Count(match) {
		return
	}
	for i, figure := range f.figures {
		s := &f.samples[i]
		value, peer := figure.Worse(*match)
		if peer == 0 {
			continue
		}
		s.worse.Add(value)
		for p := range match.Peers {
			if p == len(s.peers) {
				s.peers = append(s.peers, Sample{})
			}
			if own, ok := figure.Of(&match.Peers[p]); ok {
				s.peers[p].Add(own)
			}
		}
		if baseline != nil && new(Tally).Count(baseline) {
			if base, peer := figure.Worse(*baseline); peer != 0 {
				s.change.Add(value - base)
			}
		}
	}
}

// Means gives the figures by name. One that no completed match has is absent.
func (f *Fold) Means() map[string]Means {
	means := map[string]Means{}
	for i, figure := range f.figures {
		s := &f.samples[i]
		if worse := s.worse.Estimate(); worse.N > 0 {
			m := Means{Worse: worse, Change: s.change.Estimate()}
			for _, peer := range s.peers {
				m.Peers = append(m.Peers, peer.Estimate())
			}
			means[figure.Name] = m
		}
	}
	return means
}

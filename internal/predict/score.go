// Package predict scores input predictors offline, by how far ahead they must guess.
package predict

import "github.com/snesbench/snesbench/pkg/rollback"

// MaxAhead is a second of frames, which is further than any match guesses for long.
const MaxAhead = 60

// Score is how one predictor did.
type Score struct {
	Predictor string `json:"predictor"`
	// Rollbacks are the wrong guesses of the very next input. Each mends all the
	// frames after it too, so a match has as many however far ahead it runs.
	Rollbacks int64 `json:"rollbacks"`
	// Frames counts each player's but the first.
	Frames           int64   `json:"frames"`
	RollbacksPer1000 float64 `json:"rollbacks_per_1000"`
	ByAhead          []Count `json:"by_ahead"`

	// revisions count the right guesses after which the predictor changed its next one,
	// which a match has already run with. foreseen is that guess, if the last was right.
	revisions int64
	foreseen  uint16
	wasRight  bool
}

// Count is the guesses at one distance, and how many had every button right.
type Count struct {
	Ahead    int     `json:"ahead"`
	Guesses  int64   `json:"guesses"`
	Right    int64   `json:"right"`
	RightPct float64 `json:"right_pct"`
}

// newScore takes the distances in rising order.
func newScore(predictor string, aheads []int) Score {
	s := Score{Predictor: predictor}
	for _, ahead := range aheads {
		s.ByAhead = append(s.ByAhead, Count{Ahead: ahead})
	}
	return s
}

// play shows a predictor the first count pads in order, and asks it after each for
// every distance, as the engine does. The pads after those are only guessed at.
func (s *Score) play(predictor rollback.Predictor, pads []uint16, count int) {
	for known := range count {
		predictor.Observe(pads[known])
		next := predictor.Predict(1)
		if s.wasRight && next != s.foreseen {
			s.revisions++
		}
		s.wasRight, s.foreseen = next == pads[known+1], predictor.Predict(2)
		if s.Frames++; !s.wasRight {
			s.Rollbacks++
		}
		for i := range s.ByAhead {
			if at := &s.ByAhead[i]; known+at.Ahead < len(pads) {
				if at.Guesses++; predictor.Predict(at.Ahead) == pads[known+at.Ahead] {
					at.Right++
				}
			}
		}
	}
	s.settle()
}

func (s *Score) add(other Score) {
	s.Rollbacks += other.Rollbacks
	s.Frames += other.Frames
	s.revisions += other.revisions
	for i, count := range other.ByAhead {
		s.ByAhead[i].Guesses += count.Guesses
		s.ByAhead[i].Right += count.Right
	}
	s.settle()
}

func (s *Score) settle() {
	s.RollbacksPer1000 = share(1000*s.Rollbacks, s.Frames)
	for i, count := range s.ByAhead {
		s.ByAhead[i].RightPct = share(100*count.Right, count.Guesses)
	}
}

// share divides to four decimals, in integers so that every host agrees.
func share(part, whole int64) float64 {
	const scale = 10_000
	return float64((part*scale+whole/2)/max(whole, 1)) / scale
}

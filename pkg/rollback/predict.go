package rollback

import (
	"fmt"
	"strings"
)

// Predictor guesses one player's inputs. It needs no engine: to score one
// offline, call Observe for each frame and compare Predict with what follows.
type Predictor interface {
	// Observe gives the player's true input for the next frame, in order from frame 0.
	Observe(input uint16)
	// Predict guesses the input ahead >= 1 frames after the last one observed.
	Predict(ahead int) uint16
}

// PredictorNames lists the built-in predictors. The first is the default.
func PredictorNames() []string { return []string{"repeat-last", "neutral", "learning"} }

// NewPredictor makes a fresh built-in predictor. An empty name means repeat-last.
func NewPredictor(name string) (Predictor, error) {
	switch strings.ToLower(name) {
	case "", "repeat-last":
		return new(repeatLast), nil
	case "neutral":
		return neutral{}, nil
	case "learning":
		return new(learner), nil
	}
	return nil, fmt.Errorf("unknown predictor %q: use one of %s", name, strings.Join(PredictorNames(), ", "))
}

type repeatLast struct{ last uint16 }

func (r *repeatLast) Observe(input uint16) { r.last = input }
func (r *repeatLast) Predict(int) uint16   { return r.last }

type neutral struct{}

func (neutral) Observe(uint16)     {}
func (neutral) Predict(int) uint16 { return 0 }

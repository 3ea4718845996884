package match_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// tiring guesses that nothing is pressed, and fails after so many inputs.
type tiring struct{ left int }

var errTired = errors.New("tired")

func (p *tiring) Observe(uint16)     { p.left-- }
func (p *tiring) Predict(int) uint16 { return 0 }
func (p *tiring) Err() error {
	if p.left < 0 {
		return errTired
	}
	return nil
}

func TestAnOwnPredictorHasItsOwnName(t *testing.T) {
	c := onProfile(t, "combined", 2*second)
	c.Players[1].Predictor = "Oracle"
	options := match.Options{Games: hashGames(c), Sources: bots(t, "masher", 1)}
	if _, err := match.Run(t.Context(), c, options); !strings.Contains(fmt.Sprint(err), `peer 2: unknown predictor "Oracle"`) {
		t.Errorf("a name without its predictor gave %v", err)
	}
	options.Predictors[1] = &tiring{left: c.Frames}
	if result, err := match.Run(t.Context(), c, options); err != nil || result.Checksum != offline(bots(t, "masher", 1), c.Frames) {
		t.Errorf("%+v, %v", result, err)
	}
	if c.Players[1].Predictor = "go:oracle"; c.Validate() != nil {
		t.Error(c.Validate())
	}
}

func TestAFailingPredictorEndsTheLog(t *testing.T) {
	c := onProfile(t, "combined", 2*second)
	var last telemetry.Record
	options := match.Options{Games: hashGames(c), Sources: bots(t, "masher", 1), Sink: telemetry.SinkFunc(func(r *telemetry.Record) error {
		last = *r
		return nil
	})}
	options.Predictors[0] = &tiring{left: second}
	_, err := match.Run(t.Context(), c, options)
	if !errors.Is(err, errTired) || last.Type != telemetry.TypeEnd || last.Reason != "peer 1: tired" {
		t.Errorf("%v, and the last record is %+v", err, last)
	}
}

// Package match plays rollback peers against each other over simulated
// links, with any game, in virtual time. Nothing waits for the wall clock, so a
// match runs as fast as the host allows and repeats exactly.
package match

import (
	"fmt"
	"time"

	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// Config decides a match's every event, given the inputs. It is plain data,
// all integers, and can be stored as JSON.
type Config struct {
	rollback.Settings
	// Seed fixes the link's faults, the start and the freezes.
	Seed    uint64    `json:"seed"`
	Players [2]Player `json:"players"`
	// Profile is the link, and the cost model of the computer at each end.
	Profile impair.Profile `json:"profile"`
	// WholeMilliseconds runs the link on a clock of whole milliseconds.
	WholeMilliseconds bool `json:"whole_milliseconds,omitempty"`
	Lead              Lead `json:"lead,omitzero"`
}

// Player is what each peer chooses for itself.
type Player struct {
	InputDelay rollback.Delay `json:"input_delay"`
	// Predictor is one of rollback.PredictorNames, where empty means the first, or any
	// name for a predictor that the match's options give. Validate cannot see those,
	// and so takes only a name with a kind before it, such as "go:markov", on trust.
	Predictor string `json:"predictor,omitempty"`
	// RunAhead says that the peer's game, for each frame shown, saves, runs so many
	// more frames on the same inputs, shows the last of them, and loads. That is the
	// game's own work: a match charges for it, and compares the picture with the
	// true one of that later frame.
	RunAhead int `json:"run_ahead,omitempty"`
	// GameLag is for the figures of RunAhead. It is as in telemetry.Model.
	GameLag []int `json:"game_lag,omitempty"`
}

// MaxRunAhead is the most frames that a player may run ahead.
const MaxRunAhead = 16

// Lead starts peer 2 before peer 1: by Ticks, and by a time drawn from Min to Max.
type Lead struct {
	Ticks int           `json:"ticks"`
	Min   time.Duration `json:"min_ns"`
	Max   time.Duration `json:"max_ns"`
}

// DefaultConfig is a match of the given length on a perfect link, with
// rollback.DefaultSettings, one frame of input delay and seed 4242.
func DefaultConfig(frames int) Config {
	player := Player{InputDelay: rollback.Delay{Frames: 1}}
	return Config{Settings: rollback.DefaultSettings(frames), Seed: 4242, Players: [2]Player{player, player}}
}

// Validate names the first value that is out of range.
func (c Config) Validate() error { return c.Session().Validate() }

func (l Lead) validate() error {
	if l.Ticks < 0 || l.Ticks > rollback.MaxFrames || l.Min < 0 || l.Max < l.Min || l.Max > rollback.MaxTimeout {
		return fmt.Errorf("lead of %d ticks and %v to %v: none may be negative, and the times must rise to at most %v",
			l.Ticks, l.Min, l.Max, rollback.MaxTimeout)
	}
	return nil
}

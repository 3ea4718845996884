package match_test

import (
	"testing"
	"time"

	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

const (
	us     = time.Microsecond
	ms     = time.Millisecond
	second = 60 // frames
)

// hashGame's state is a hash of every input so far.
type hashGame struct {
	state   uint64
	slots   []uint64
	work    int // rounds of busy work in a frame
	breakAt int // if above 0, the state before this frame is damaged
}

func mix(state uint64, inputs [2]uint16) uint64 {
	state = (state + 1 + uint64(inputs[0])<<16 + uint64(inputs[1])<<32) * 0x9e3779b97f4a7c15
	return state ^ state>>29
}

func (g *hashGame) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	for _, op := range ops {
		switch op.Kind {
		case rollback.OpSave:
			g.slots[op.Slot] = g.state
		case rollback.OpLoad:
			g.state = g.slots[op.Slot]
		case rollback.OpChecksum:
			sums = append(sums, g.slots[op.Slot])
		case rollback.OpAdvance:
			for range g.work + 1 {
				g.state = mix(g.state, op.Inputs)
			}
			if op.Frame+1 == g.breakAt {
				g.state ^= 1
			}
		}
	}
	return sums, nil
}

func bots(t testing.TB, name string, seed uint64) [2]rollback.Source {
	style, err := bot.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return [2]rollback.Source{bot.New(style, seed, 1), bot.New(style, seed, 2)}
}

func hashGames(c match.Config) [2]rollback.Game {
	return [2]rollback.Game{&hashGame{slots: make([]uint64, c.Slots())}, &hashGame{slots: make([]uint64, c.Slots())}}
}

func offline(sources [2]rollback.Source, frames int) (state uint64) {
	for frame := range frames {
		state = mix(state, [2]uint16{sources[0].Input(frame), sources[1].Input(frame)})
	}
	return state
}

func onProfile(t testing.TB, name string, frames int) match.Config {
	c := match.DefaultConfig(frames)
	var err error
	if c.Profile, err = profiles.Load(name); err != nil {
		t.Fatal(err)
	}
	return c
}

// onLink takes the keys and values of a profile file in turn.
func onLink(t testing.TB, frames int, keysAndValues ...string) match.Config {
	c := match.DefaultConfig(frames)
	for i := 0; i < len(keysAndValues); i += 2 {
		if err := c.Profile.Set(keysAndValues[i], keysAndValues[i+1]); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func outage(start, length time.Duration) []impair.Phase {
	all := impair.Always
	return []impair.Phase{{Start: impair.Duration(start), Duration: impair.Duration(length), Loss: &all}}
}

func tuned(c match.Config, delay, limit int) match.Config {
	c.Players[0].InputDelay.Frames, c.Players[1].InputDelay.Frames, c.PredictionLimit = delay, delay, limit
	return c
}

// play runs bots on the hash game. A completed match must equal the offline one.
func play(t testing.TB, c match.Config, botName string, sinks ...telemetry.Sink) (match.Result, telemetry.Summary) {
	t.Helper()
	summarizer := c.Summarizer(0)
	result, err := match.Run(t.Context(), c, match.Options{
		Games: hashGames(c), Sources: bots(t, botName, c.Seed), Sink: append(telemetry.Sinks{&summarizer}, sinks...),
	})
	if err != nil {
		t.Fatal(err)
	}
	if want := offline(bots(t, botName, c.Seed), c.Frames); result.Outcome == telemetry.Completed && result.Checksum != want {
		t.Fatalf("seed %d ended on %016x, and the offline game on %016x", c.Seed, result.Checksum, want)
	}
	return result, summarizer.Summary()
}

// finish is play for a match that must complete.
func finish(t testing.TB, c match.Config, botName string, sinks ...telemetry.Sink) telemetry.Summary {
	t.Helper()
	result, summary := play(t, c, botName, sinks...)
	if result.Outcome != telemetry.Completed || result.Frames != c.Frames {
		t.Fatalf("seed %d: %s at frame %d: %s", c.Seed, result.Outcome, result.Frames, result.Reason)
	}
	return summary
}

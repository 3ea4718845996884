package bench

import (
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/arena"
	"github.com/snesbench/snesbench/pkg/clock"
)

// priced is an arena whose operations move a clock by known amounts.
type priced struct {
	sim.Instance
	arena.Backend
	now time.Duration
}

func (p *priced) PowerOn(sim.Options) (sim.Simulation, error) { return p, nil }

func (p *priced) spend(us int) { p.now += time.Duration(us) * time.Microsecond }

// Advance costs a second on the frames marked as the warm-up.
func (p *priced) Advance(inputs sim.Inputs, shown bool) error {
	p.spend(500 + int(inputs[0])*1_000_000)
	if shown {
		p.spend(700)
	}
	return nil
}

func (p *priced) Save(int) error               { p.spend(20); return nil }
func (p *priced) Load(int) error               { p.spend(30); return nil }
func (p *priced) Checksum(int) (uint64, error) { p.spend(9); return 0, nil }

func TestFiguresAreTheCostsAfterTheWarmUp(t *testing.T) {
	const warmup = 10
	p := &priced{Instance: arena.New()}
	game := arena.Open(clock.NTSC)
	game.Backend = p
	script := func(frame int) sim.Inputs {
		if frame < warmup {
			return sim.Inputs{1}
		}
		return sim.Inputs{}
	}
	r, err := run(t.Context(), Job{Game: game, Script: script, Frames: 40, Warmup: warmup, Repeats: 2}, func() time.Duration { return p.now })
	want := Figures{Frame: 1200, SilentFrame: 500, Save: 20, Load: 30, Checksum: 9, Rollback: 30 + 8*520 + 1200}
	if err != nil || r.Figures != want || r.P99 != want || r.Spread != (Figures{}) {
		t.Fatalf("%+v, %v", r, err)
	}
	if r.MaxDepth != 29 { // (16639 - 1230) / 520
		t.Errorf("the deepest rollback is %d", r.MaxDepth)
	}
}

func TestStatistics(t *testing.T) {
	var s series
	for _, us := range []time.Duration{10, 20, 30} {
		samples := make([]time.Duration, 50)
		for i := range samples {
			samples[i] = us * time.Microsecond
		}
		samples[0] += 50 * us * time.Microsecond
		s = append(s, samples)
	}
	if s.mean() != 40 || s.best() != 20 || s.spread() != 20 || s.p99() != 1020 {
		t.Errorf("mean %v, best %v, spread %v, p99 %v", s.mean(), s.best(), s.spread(), s.p99())
	}
}

func TestDeepest(t *testing.T) {
	hidden := Figures{Frame: 1000, SilentFrame: 100, Rollback: 9000}
	if got := hidden.Deepest(16000); got != 15 {
		t.Errorf("a cost that only the whole rollback shows gives depth %d", got)
	}
	if got := hidden.Deepest(900); got != 0 {
		t.Errorf("a frame over the budget gives depth %d", got)
	}
}

func TestBadJobsAreRefused(t *testing.T) {
	for _, job := range []Job{
		{Frames: 5, Warmup: 5, Repeats: 1}, {Frames: 5, Warmup: -1, Repeats: 1}, {Frames: 5},
		{Frames: MaxFrames + 1, Repeats: 1}, {Frames: MaxFrames, Repeats: MaxRepeats},
	} {
		job.Game, job.Script = arena.Open(clock.NTSC), playback.Hold(sim.Inputs{})
		if _, err := Run(t.Context(), job); err == nil {
			t.Errorf("%+v was accepted", job)
		}
	}
}

func TestUndisturbedLeavesOutAnInterruptionOfEveryRepeat(t *testing.T) {
	s := series{{9000, 4000}, {2000, 9000}}
	if got := s.undisturbed(); got != 3 || s.best() != 5.5 {
		t.Errorf("%v µs undisturbed, %v at best", got, s.best())
	}
}

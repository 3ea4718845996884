package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/simtest"
	"github.com/snesbench/snesbench/internal/spec"
)

// lamp is a game of one pixel, which shows what rule made of the inputs lag frames ago.
type lamp struct {
	rule  func(frame int, inputs sim.Inputs) uint16
	lag   int
	state lampState
	slots map[int]lampState
}

type lampState struct {
	frame int
	lit   [8]uint16
}

func (l lamp) PowerOn(sim.Options) (sim.Simulation, error) {
	l.slots = map[int]lampState{}
	return &l, nil
}

func (l *lamp) Advance(inputs sim.Inputs, _ bool) error {
	copy(l.state.lit[1:], l.state.lit[:])
	l.state.lit[0] = l.rule(l.state.frame, inputs)
	l.state.frame++
	return nil
}

func (l *lamp) Save(slot int) error { l.slots[slot] = l.state; return nil }
func (l *lamp) Load(slot int) error { l.state = l.slots[slot]; return nil }
func (l *lamp) Close() error        { return nil }

func (l *lamp) Checksum(slot int) (uint64, error) { return uint64(l.slots[slot].lit[0]), nil }

func (l *lamp) Picture() (sim.Picture, error) {
	return sim.Picture{Width: 1, Height: 1, BGR555: l.state.lit[l.lag:][:1]}, nil
}

// lampJob has player 1 tap from frame 10 on, and player 2 from frame 20.
func lampJob(t *testing.T, l lamp, settings ...string) Job {
	job := newJob(t, arena, 200, settings...)
	job.Game = simtest.Bare()
	job.Game.Backend = l
	job.Spec.SetGame(job.Game)
	job.Recording = &input.Recording{Frames: make([]sim.Inputs, job.Spec.Frames)}
	for frame := 10; frame < job.Spec.Frames; frame += 10 {
		if job.Recording.Frames[frame][0] = pad.A; frame >= 20 {
			job.Recording.Frames[frame][1] = pad.B
		}
	}
	job.Spec.SetRecording(job.Recording)
	job.Survey, job.Parallel = new(Survey), true
	return job
}

func TestWhenEachPlayerFirstChangedThePicture(t *testing.T) {
	both := func(_ int, in sim.Inputs) uint16 { return in[0] | in[1] }
	between := func(first, end int) func(int, sim.Inputs) uint16 {
		return func(frame int, in sim.Inputs) uint16 {
			if frame < first || frame >= end {
				return 0
			}
			return both(frame, in)
		}
	}
	visual := []string{"visual=true", "delay=40ms"}
	for name, c := range map[string]struct {
		job      Job
		firsts   string
		warnings []string
	}{
		"a flash of one frame": {lampJob(t, lamp{rule: both, lag: 3}), "13 23", nil},
		"after a title":        {lampJob(t, lamp{rule: between(95, 200)}), "100 100", nil},
		"a game for one":       {lampJob(t, lamp{rule: func(_ int, in sim.Inputs) uint16 { return in[0] }}), "10 never", []string{fmt.Sprintf(unseenWarning, 2)}},
		"a deaf game":          {lampJob(t, lamp{rule: between(0, 0)}, visual...), "never never", []string{unplayedWarning}},
		"stuck in the credits": {lampJob(t, lamp{rule: between(0, 25)}, visual...), "10 20", []string{fmt.Sprintf(ignoredWarning, 100)}},
		"lag hides rollbacks":  {lampJob(t, lamp{rule: both, lag: 5}, visual...), "15 25", nil},
	} {
		result := must(Run(t.Context(), c.job))
		var firsts []string
		for _, effect := range result.Effects {
			if firsts = append(firsts, "never"); effect.Frame != nil {
				firsts[effect.Player-1] = fmt.Sprint(*effect.Frame)
			}
		}
		if got := strings.Join(firsts, " "); got != c.firsts || !slices.Equal(result.Warnings, c.warnings) {
			t.Errorf("%s: %s with %q, want %s with %q", name, got, result.Warnings, c.firsts, c.warnings)
		}
	}
}

func TestAGameWithoutAPictureIsNotSurveyed(t *testing.T) {
	game := simtest.Bare()
	result := must(Run(t.Context(), Job{Job: spec.Job{Game: game, Spec: spec.New(game, 60)}, Survey: new(Survey)}))
	if result.Effects != nil || result.Warnings != nil {
		t.Errorf("%+v", result)
	}
}

func TestASummaryHoldsTheWarningsGivenBeforeTheMatch(t *testing.T) {
	job := newJob(t, arena, 10, "frame-cost=1ms")
	job.Origin.Inputs, job.Warnings = []string{"--inputs", "/home/me/a.smv"}, []string{"/home/me/a.smv: odd"}
	job.Requirements = []figure.Requirement{must(figure.ParseRequirement("rtt_ms<60"))}
	got := must(Run(t.Context(), job)).Warnings
	if len(got) != 3 || got[0] != "a.smv: odd" || !strings.Contains(got[1], "--silent-frame-cost") || !strings.Contains(got[2], "rtt_p95_ms") {
		t.Errorf("%q", got)
	}
}

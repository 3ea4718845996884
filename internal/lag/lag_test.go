package lag_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/lag"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

func job(game *sim.Game) lag.Job {
	return lag.Job{Game: game, Feed: func(frame int) sim.Frame { return sim.Frame{First: sim.Inputs{uint16(frame) << 8}} }, Frames: 40, Moments: 2, Within: 5}
}

func TestExactOnCartridgesOfKnownLag(t *testing.T) {
	shown := [][]string{{"up", "down", "left", "right", "b", "y", "start", "select"}, {"x", "l", "r"}}
	for first := range 4 {
		want, path := []int{first, 3 - first}, filepath.Join(t.TempDir(), "lag.sfc")
		if err := os.WriteFile(path, fixtures.LagCartridge(byte(want[0]), byte(want[1])), 0o666); err != nil {
			t.Fatal(err)
		}
		j := job(fixtures.Must(games.Open(sim.Source{ROM: path})))
		r := fixtures.Must(lag.Measure(t.Context(), j))
		for i, player := range r.Players {
			if *player.Frames != want[i] {
				t.Errorf("lags %v: player %d has %d", want, i+1, *player.Frames)
			}
			for _, b := range player.Buttons {
				if shows := slices.Contains(shown[i], b.Button); shows != (b.Frames != nil) || shows && (*b.Least != want[i] || *b.Most != want[i]) {
					t.Errorf("lags %v: player %d's %s has %v", want, i+1, b.Button, b.Moments)
				}
			}
		}
		if overall := fixtures.Must(lag.Overall(t.Context(), j)); r.RunAhead != slices.Min(want) || !slices.Equal(overall, r.Moments) {
			t.Errorf("lags %v: %d is called safe, from %v or %v", want, r.RunAhead, r.Moments, overall)
		}
	}
}

// toy shows what a function makes of its frame and of the last press that it has read.
type toy struct {
	sim.Simulation
	// period is how often it reads player 1's pad.
	period int
	draw   func(frame int, read uint16) uint16
	now    toyState
	slots  [2]toyState
}

type toyState struct {
	frame int
	read  uint16
}

func (g toy) PowerOn(sim.Options) (sim.Simulation, error) { return &g, nil }
func (g *toy) Save(slot int) error                        { g.slots[slot] = g.now; return nil }
func (g *toy) Load(slot int) error                        { g.now = g.slots[slot]; return nil }
func (g *toy) Close() error                               { return nil }

func (g *toy) Advance(inputs sim.Inputs, _ bool) error {
	if g.now.frame++; g.now.frame%g.period == 0 {
		g.now.read = inputs[0]
	}
	return nil
}

func (g *toy) Picture() (sim.Picture, error) {
	return sim.Picture{Width: 1, Height: 1, BGR555: []uint16{g.draw(g.now.frame, g.now.read)}}, nil
}

func TestEveryPhaseOfASlowGameIsTried(t *testing.T) {
	for period := 2; period <= 4; period++ {
		j := job(&sim.Game{Backend: toy{period: period, draw: func(_ int, read uint16) uint16 { return read }}})
		j.Frames, j.Moments = 3600, lag.DefaultMoments
		r := fixtures.Must(lag.Measure(t.Context(), j))
		if want := slices.Repeat([]int{j.Moments / period}, period); !slices.Equal(r.Moments, want) || r.RunAhead != 0 || *r.Frames != (period-1)/2 {
			t.Errorf("period %d: %v, with a median of %d and %d safe", period, r.Moments, *r.Frames, r.RunAhead)
		}
	}
}

func TestChanceIsNotTakenForAPress(t *testing.T) {
	var drawn uint16
	_, err := lag.Measure(t.Context(), job(&sim.Game{Backend: toy{period: 1, draw: func(int, uint16) uint16 { drawn++; return drawn }}}))
	if !errors.Is(err, lag.ErrUnsteady) {
		t.Errorf("got %v", err)
	}
}

func TestAGameThatIgnoresThePadsHasNoLag(t *testing.T) {
	r := fixtures.Must(lag.Measure(t.Context(), job(&sim.Game{Backend: toy{period: 1, draw: func(frame int, _ uint16) uint16 { return uint16(frame) }}})))
	if r.Frames != nil || r.Players[0].Frames != nil || !strings.Contains(r.Warnings[0], "no press changed the picture") {
		t.Errorf("got %+v", r)
	}
}

func TestSafeAllowsOneQuickerMomentInEight(t *testing.T) {
	for want, tallies := range [][]lag.Tally{{nil, {3}, {2, 0, 13}}, {{0, 1}, {1, 7}, {1, 1, 6}}, {{2, 0, 14}, {0, 0, 1, 6}}} {
		for _, tally := range tallies {
			if got := tally.Safe(); got != want {
				t.Errorf("%v: %d, not %d", tally, got, want)
			}
		}
	}
}

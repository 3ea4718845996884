package bot

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

// side is one player's pad on each frame of a match.
type side []uint16

func (s side) Input(frame int) uint16 {
	if frame >= len(s) {
		return 0
	}
	return s[frame]
}

// holds yields each pad, and the frames until the next.
func (s side) holds(yield func(pad uint16, frames int64) bool) {
	for first, frame := 0, 1; frame <= len(s); frame++ {
		if frame == len(s) || s[frame] != s[first] {
			if !yield(s[first], int64(frame-first)) {
				return
			}
			first = frame
		}
	}
}

// people are the sides of the recorded matches, two by two.
func people(t *testing.T) (sides []side) {
	t.Helper()
	unpacker := fixtures.Must(zstd.NewReader(nil))
	defer unpacker.Close()
	for _, path := range fixtures.Must(filepath.Glob(filepath.Join(fixtures.Shared(t, "humans"), "*.txt.zst"))) {
		var one, two side
		for line := range bytes.Lines(fixtures.Must(unpacker.DecodeAll(fixtures.Must(os.ReadFile(path)), nil))) {
			var first, second uint16
			fixtures.Must(fmt.Sscanf(string(line), "%x %x", &first, &second))
			one, two = append(one, first), append(two, second)
		}
		sides = append(sides, one, two)
	}
	return sides
}

// performances are seven matches of three minutes, which is what the people played.
func performances(t *testing.T, name string) (sides []side) {
	t.Helper()
	for seed := range uint64(7) {
		for player := 1; player <= 2; player++ {
			sides = append(sides, perform(New(named(t, name), seed, player), 3*60*60))
		}
	}
	return sides
}

func countHabits(sides []side) Habits {
	h := Habits{Weight: humanHabits.Weight}
	for _, s := range sides {
		var last grip
		var lately pace
		for pad, frames := range s.holds {
			g := gripOf(pad)
			turned, pressed := g.direction != last.direction, g.chord != last.chord
			if turned {
				h.Directions[last.direction][g.direction]++
			}
			if pressed {
				h.Buttons[last.chord][g.chord]++
			}
			switch changes := &h.Changes[last.chord][last.tilt()]; {
			case turned && pressed:
				changes[changeBoth]++
			case turned:
				changes[changeDirection]++
			case pressed:
				changes[changeButtons]++
			}
			h.Holds[lately.row()][g.shape()][spanOf(frames)]++
			last, lately = g, lately.after(frames)
		}
	}
	for i := range h.Directions {
		toShares(h.Directions[i][:])
	}
	for i := range h.Buttons {
		toShares(h.Buttons[i][:])
		for tilt := range tilts {
			toShares(h.Changes[i][tilt][:])
		}
	}
	for shape := range shapes {
		for row := range paces {
			toShares(h.Holds[row][shape][:])
		}
	}
	return h
}

func spanOf(frames int64) int {
	span, _ := slices.BinarySearch(longestHolds[:len(longestHolds)-1], frames)
	return span
}

func toShares(counts []uint16) {
	total := 0
	for _, count := range counts {
		total += int(count)
	}
	for i, count := range counts {
		counts[i] = uint16((10_000*int(count) + total/2) / max(total, 1))
	}
}

func TestHumanHabitsAreCountedFromPeople(t *testing.T) {
	if counted := countHabits(people(t)); counted != humanHabits {
		t.Errorf("the people's habits are %d", counted)
	}
}

// busyness is what netcode feels of players: the median of their sides.
type busyness struct{ changePct, shortHoldPct, rollbacksPerMinute, rightInputPct float64 }

// stillGame has no state, since rollbacks depend on the inputs and the link alone.
type stillGame struct{}

func (stillGame) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	for _, op := range ops {
		if op.Kind == rollback.OpChecksum {
			sums = append(sums, 0)
		}
	}
	return sums, nil
}

func measureBusyness(t *testing.T, sides []side) busyness {
	t.Helper()
	var changes, short, rollbacks, right []float64
	for _, s := range sides {
		var all, brief float64
		for _, frames := range s.holds {
			if all++; frames <= 2 {
				brief++
			}
		}
		changes, short = append(changes, 100*all/float64(len(s))), append(short, 100*brief/all)
	}
	for pair := range slices.Chunk(sides, 2) {
		config := match.DefaultConfig(len(pair[0]))
		config.Profile = fixtures.Must(profiles.Load("combined"))
		var summarizer telemetry.Summarizer
		fixtures.Must(match.Run(context.Background(), config, match.Options{
			Games:   [2]rollback.Game{stillGame{}, stillGame{}},
			Sources: [2]rollback.Source{pair[0], pair[1]},
			Sink:    &summarizer,
		}))
		summary := summarizer.Summary()
		for _, peer := range summary.Peers {
			rollbacks, right = append(rollbacks, 60*float64(peer.Rollbacks)/summary.DurationS), append(right, peer.RightInputPct)
		}
	}
	return busyness{median(changes), median(short), median(rollbacks), median(right)}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func expectNear(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	t.Logf("%s: the bot %.2f, people %.2f", what, got, want)
	if math.Abs(got-want) > share*want {
		t.Errorf("%s: the bot is more than %.0f%% from people", what, 100*share)
	}
}

func TestHumanIsAsBusyAsPeople(t *testing.T) {
	got := measureBusyness(t, performances(t, Human))
	expect := func(t *testing.T, want busyness) {
		t.Helper()
		const within = 0.15
		expectNear(t, "frames with a new input (%)", got.changePct, want.changePct, within)
		expectNear(t, "holds of 1-2 frames (%)", got.shortHoldPct, want.shortHoldPct, within)
		expectNear(t, "rollbacks a minute", got.rollbacksPerMinute, want.rollbacksPerMinute, within)
		expectNear(t, "right inputs (%)", got.rightInputPct, want.rightInputPct, within)
		expectNear(t, "wrong inputs (%)", 100-got.rightInputPct, 100-want.rightInputPct, within)
	}
	t.Run("the published median of 26 sides", func(t *testing.T) { expect(t, busyness{14.5, 33, 488, 75.7}) })
	t.Run("the recordings", func(t *testing.T) { expect(t, measureBusyness(t, people(t))) })
}

// manner is how players play, over all their frames, as the habits are counted.
func manner(sides []side) map[string]float64 {
	const second = 60
	figures, all := map[string]float64{}, float64(len(slices.Concat(sides...)))
	for _, s := range sides {
		sum := map[string]float64{}
		var count, frame int64
		perSecond := make([]float64, len(s)/second+1)
		for pad, frames := range s.holds {
			count++
			perSecond[frame/second]++
			frame += frames
			for _, longest := range []int64{1, 4, 8, 16, 32} {
				if frames > longest {
					sum[fmt.Sprintf("frames in holds longer than %d (%%)", longest)] += float64(frames)
				}
			}
			sum[fmt.Sprintf("frames with %d of the cross pressed (%%)", gripOf(pad).tilt())] += float64(frames)
			for _, word := range []string{"up", "down", "left", "right", "a", "b", "x", "y", "l", "r"} {
				if uint32(pad)&buttonsByWord[word] != 0 {
					sum["frames with "+word+" (%)"] += float64(frames)
				}
			}
		}
		for name, frames := range sum {
			figures[name] += 100 * frames / all
		}
		seconds := perSecond[:len(perSecond)-1]
		mean := float64(count) * second / float64(len(s))
		for _, changes := range seconds {
			figures["burstiness: the variance of changes in a second, over their mean"] +=
				(changes - mean) * (changes - mean) / mean / (all / second)
		}
	}
	return figures
}

func TestHumanPlaysInTheMannerOfPeople(t *testing.T) {
	want, got := manner(people(t)), manner(performances(t, Human))
	for _, name := range slices.Sorted(maps.Keys(want)) {
		expectNear(t, name, got[name], want[name], 0.25)
	}
}

func TestHabitsWithoutWeightsPressNothing(t *testing.T) {
	for _, habits := range []Habits{{}, {Weight: 1}} {
		if pads := perform(New(Style{Habits: &habits}, 1, 1), 100); slices.Max(pads) != 0 {
			t.Errorf("weight %d plays %04x", habits.Weight, pads)
		}
	}
}

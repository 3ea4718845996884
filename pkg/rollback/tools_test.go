package rollback

import (
	"errors"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// misses counts the frames on which the guess from ahead frames before is wrong.
func misses(name string, inputs []uint16, ahead int) (count int) {
	predictor, _ := NewPredictor(name)
	for frame, input := range inputs[:len(inputs)-ahead] {
		predictor.Observe(input)
		if predictor.Predict(ahead) != inputs[frame+ahead] {
			count++
		}
	}
	return count
}

func TestPredictors(t *testing.T) {
	const down, forward, punch = 0x0400, 0x0100, 0x4000
	fireballs := slices.Repeat([]uint16{0, 0, 0, 0, down, down, down | forward, forward, forward | punch, punch}, 100)
	for _, c := range []struct {
		name          string
		ahead, lo, hi int
	}{
		{"repeat-last", 1, 599, 599}, {"neutral", 1, 600, 600}, {"learning", 1, 6, 30}, {"learning", 7, 6, 30},
	} {
		if got := misses(c.name, fireballs, c.ahead); got < c.lo || got > c.hi {
			t.Errorf("%s, %d ahead: %d misses, want %d to %d", c.name, c.ahead, got, c.lo, c.hi)
		}
	}
	if _, err := NewPredictor("oracle"); err == nil {
		t.Error("an unknown predictor was made")
	}
}

func TestLearnerIsUnchangedByQuestions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var asked learner
		for _, input := range slices.Repeat(rapid.SliceOfN(rapid.Uint16Range(0, 3), 1, 8).Draw(t, "motion"), 4) {
			asked.Observe(input)
		}
		fresh := asked
		asked.Predict(rapid.IntRange(1, 20).Draw(t, "first"))
		if ahead := rapid.IntRange(1, 20).Draw(t, "ahead"); asked.Predict(ahead) != fresh.Predict(ahead) {
			t.Fatal("an earlier question changed the answer")
		}
	})
}

// leakyGame lets a test reach into the live state after each frame.
type leakyGame struct {
	*strictGame
	leak func(Op, *strictState)
}

func (g leakyGame) Run(ops []Op, sums []uint64) (_ []uint64, err error) {
	for i, op := range ops {
		if sums, err = g.strictGame.Run(ops[i:i+1], sums); err != nil {
			return sums, err
		}
		if op.Kind == OpAdvance {
			g.leak(op, &g.live)
		}
	}
	return sums, nil
}

func TestSyncTest(t *testing.T) {
	var unsaved uint64
	for name, c := range map[string]struct {
		leak  func(Op, *strictState)
		frame int
	}{
		"sound": {func(Op, *strictState) {}, 0},
		"drawing changes state": {func(op Op, s *strictState) {
			if op.Shown && op.Frame == 30 {
				s.hash++
			}
		}, 31},
		"only a wrong guess sets what is not saved": {func(op Op, s *strictState) {
			if op.Frame == 20 && op.Inputs[0] != 0 {
				unsaved = 1
			}
			s.hash += unsaved
		}, 14},
	} {
		settings, idle := DefaultSettings(50), SourceFunc(func(int) uint16 { return 0 })
		err := SyncTest(settings, leakyGame{newStrictGame(settings), c.leak}, [2]Source{idle, idle})
		if failure, found := errors.AsType[*SyncError](err); found && failure.Frame != c.frame || !found && (err != nil || c.frame != 0) {
			t.Errorf("%s: %v, want frame %d", name, err, c.frame)
		}
	}
}

func TestTimedChargesEachKind(t *testing.T) {
	var now time.Duration
	var got []Timing
	game := Timed(newStrictGame(DefaultSettings(9)),
		func() time.Duration { now++; return now },
		func(timing Timing) error { got = append(got, timing); return nil })
	sums, err := game.Run([]Op{
		{Kind: OpSave}, {Kind: OpAdvance, Shown: true}, {Kind: OpChecksum},
		{Kind: OpLoad}, {Kind: OpAdvance}, {Kind: OpAdvance, Frame: 1, Shown: true},
	}, nil)
	want := []Timing{{Shown: 1, Save: 1}, {Frame: 1, Shown: 1, Silent: 1, Load: 1, Checksum: 1}}
	if err != nil || len(sums) != 1 || !slices.Equal(got, want) {
		t.Errorf("%+v, %v, %v", got, sums, err)
	}
}

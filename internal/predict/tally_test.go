package predict

import (
	"context"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/rollback"
)

func TestBatchesScoreAsOnePassDoesAndHoldNoMore(t *testing.T) {
	human := fixtures.Must(bot.Named(bot.Human))
	rapid.Check(t, func(t *rapid.T) {
		options := Options{Predictors: []string{"learning"}, Ahead: rapid.SliceOfN(rapid.IntRange(1, MaxAhead), 1, 2).Draw(t, "ahead")}
		if err := options.Check(); err != nil {
			t.Fatal(err)
		}
		pads := make([]uint16, rapid.IntRange(1, 2).Draw(t, "batches")*batchFrames+rapid.IntRange(-1, MaxAhead+1).Draw(t, "more"))
		player, tally := bot.New(human, rapid.Uint64().Draw(t, "seed"), 2), fixtures.Must(newTally(context.Background(), options))
		for frame := range pads {
			pads[frame] = player.Input(frame)
			if err := tally.add([]uint16{0, pads[frame]}); err != nil {
				t.Fatal(err)
			}
			if held := len(tally.players[1].pending); held > batchFrames+MaxAhead {
				t.Fatalf("%d frames are held", held)
			}
		}
		got, _ := tally.finish("")
		for p, name := range options.Predictors {
			want := newScore(name, options.Ahead)
			want.play(fixtures.Must(rollback.NewPredictor(name)), pads, len(pads)-1)
			if !reflect.DeepEqual(got.Scores[p], want) {
				t.Fatalf("got %v, want %v", got.Scores[p], want)
			}
		}
	})
}

func TestThousandsOfWarningsAreCounted(t *testing.T) {
	if got := Briefly(make([]string, 1000)); len(got) != shownWarnings+1 || got[shownWarnings] != "and 980 more warnings, which --json lists" {
		t.Errorf("got %q", got)
	}
}

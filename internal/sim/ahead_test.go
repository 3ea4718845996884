package sim_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/arena"
)

func TestRunningAheadChangesThePictureAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		frames := rapid.IntRange(1, 4).Draw(t, "frames")
		ahead, plain := sim.RunAhead(arena.New(), frames, pad.Console), arena.New()
		must := func(errs ...error) {
			for _, err := range errs {
				if err != nil {
					t.Fatal(err)
				}
			}
		}
		must(ahead.Save(0), plain.Save(0))
		for _, word := range rapid.SliceOfN(rapid.Uint16(), 1, 4).Draw(t, "words") {
			must(ahead.Advance(sim.Inputs{word}, true), plain.Advance(sim.Inputs{word}, false), plain.Save(1))
			for range frames {
				must(plain.Advance(sim.Inputs{word &^ pad.Console}, true))
			}
			if !fixtures.Must(ahead.Picture()).Equal(fixtures.Must(plain.Picture())) {
				t.Fatal("the picture is not the later one")
			}
			must(plain.Load(1))
			for _, slot := range []int{sim.Live, 0} {
				if fixtures.Must(ahead.Checksum(slot)) != fixtures.Must(plain.Checksum(slot)) {
					t.Fatalf("slot %d differs", slot)
				}
			}
		}
	})
}

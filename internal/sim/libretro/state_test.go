package libretro_test

import (
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro"
)

func TestStateFileOfFormat1(t *testing.T) {
	file := fixtures.Must(os.ReadFile("testdata/format1.state"))
	state, err := libretro.ParseState(file)
	if err != nil || state.Core != "Test core" || len(state.Bytes) != 616 || state.RAM[ramFrame] != 5 || state.ForDisk {
		t.Fatalf("%+v, %v", state, err)
	}
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i] ^= 0x80
		for _, damaged := range [][]byte{file[:i], flipped} {
			if _, err := libretro.ParseState(damaged); err == nil {
				t.Fatalf("damage at byte %d went unseen", i)
			}
		}
	}
}

func TestStateFileOfFormat2(t *testing.T) {
	state, err := libretro.ParseState(fixtures.Must(os.ReadFile("testdata/format2.state")))
	if err != nil || state.Core != "Test core" || len(state.Bytes) != 616 || !state.ForDisk {
		t.Fatalf("%+v, %v", state, err)
	}
}

func TestDifferingIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const size = 600
		offsets := rapid.SliceOf(rapid.IntRange(0, size-1))
		a, b := make([]byte, size), make([]byte, size)
		var exclude, want sim.ByteRanges
		for _, at := range offsets.Draw(t, "changed") {
			b[at] = 1
		}
		for _, at := range offsets.Draw(t, "excluded") {
			exclude = exclude.Union(sim.ByteRange{First: at, Last: at + 2})
		}
		for at := range size {
			if b[at] == 1 && !slices.ContainsFunc(exclude, func(r sim.ByteRange) bool { return r.First <= at && at <= r.Last }) {
				want = want.Union(sim.ByteRange{First: at, Last: at})
			}
		}
		if got := libretro.Differing(a, b, exclude); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

package libretro_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/internal/sim/libretro/coretest"
)

func TestQuirksUnderBothCallNumbers(t *testing.T) {
	for _, call := range []string{"44", "87"} {
		// Incomplete, must initialize and single session.
		source := sim.Source{Core: sim.CoreSource{Path: coretest.Build(t, "quirks.c", "-DQUIRKS=19", "-DQUIRKS_CALL="+call)}}
		if state := fixtures.Must(start(t, source).State(sim.Live)); binary.NativeEndian.Uint32(state.Bytes) != 5 {
			t.Errorf("call %s: began at % x, want the first frame that saves", call, state.Bytes)
		}
		if got := fixtures.Must(games.Open(source)).Warnings(); len(got) != 2 || !strings.Contains(got[0], "INCOMPLETE") || !strings.Contains(got[1], "SINGLE_SESSION") {
			t.Errorf("call %s: warned %q", call, got)
		}
	}
}

func TestAStateForAFileIsNeitherFastNorForNetplay(t *testing.T) {
	// The core notes what it was told at this offset, and loads a state only if it is told the same.
	const useAt, forDisk, forRollback = 32, 0x100, 0x134
	use := func(state libretro.State) uint32 { return binary.NativeEndian.Uint32(state.Bytes[useAt:]) }
	source := coretest.Duel(t, "LEAN_STATES")
	core, other := start(t, source), start(t, source)
	check(t, play(core, 3, true), core.Save(0), core.Load(0))
	lean, saved := fixtures.Must(core.State(0)), ram(core)
	if use(lean) != forRollback {
		t.Errorf("a snapshot was saved for %#x", use(lean))
	}
	live := fixtures.Must(core.Export(sim.Live))
	check(t, play(core, 2, true))
	before := sum(core)
	for name, file := range map[string][]byte{"live": live, "slot": fixtures.Must(core.Export(0))} {
		state := fixtures.Must(libretro.ParseState(file))
		if use(state) != forDisk || !state.ForDisk {
			t.Errorf("the %s state was saved for %#x", name, use(state))
		}
		// A file of format 1 holds a lean state.
		for _, form := range [][]byte{file, state.Bytes, lean.File()} {
			if check(t, play(other, 1, true), other.Import(form)); !slices.Equal(ram(other), saved) {
				t.Errorf("the %s state did not arrive", name)
			}
		}
	}
	if sum(core) != before {
		t.Error("exporting a slot changed the running state")
	}
}

func TestChangesOfRate(t *testing.T) {
	// Both go from 60 frames and 6,000 samples a second to 50 and 3,000.
	for fault, want := range map[string]struct{ fps, hertz, samples, warnings int }{
		"RATES_IN_FIRST_FRAME": {50, 3000, 60 * 60, 0},
		"RATES_LATER":          {60, 6000, 10*100 + 50*120, 1},
	} {
		game := fixtures.Must(games.Open(coretest.Duel(t, fault)))
		core := fixtures.Must(game.New(sim.Options{}))
		hertz, samples := core.SampleRate(), 0
		for range 60 {
			check(t, play(core, 1, true))
			sound := slices.Clone(fixtures.Must(core.Sound()))
			if samples += len(sound) / 2; slices.Max(sound) != 8000 || !slices.Equal(sound, fixtures.Must(core.Sound())) {
				t.Fatalf("%s: %v", fault, sound)
			}
		}
		check(t, core.Close())
		if game.NominalFPS() != want.fps || hertz != want.hertz || samples != want.samples || len(game.Warnings()) != want.warnings {
			t.Errorf("%s: %d frames a second, %d samples at %d Hz, warnings %q", fault, game.NominalFPS(), samples, hertz, game.Warnings())
		}
	}
}

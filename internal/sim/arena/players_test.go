package arena

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/clock"
	lab "github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

func TestEachOfEightCanWinARound(t *testing.T) {
	script := playback.Bots(slices.Repeat([]bot.Style{fixtures.Must(bot.Load("masher"))}, 8), 1)
	s := powerOn(8)
	for frame := range 40 * 60 * 60 {
		play(t, &s, script(frame), 1)
	}
	for i, f := range s.playing() {
		if f.wins == 0 {
			t.Errorf("player %d won none of %d rounds", i+1, s.match.round)
		}
	}
}

func TestARoundGoesOnUntilOneStands(t *testing.T) {
	s := powerOn(3)
	s.fighters[0].x, s.fighters[1].x, s.fighters[2].x = 100*one, 124*one, 200*one
	s.fighters[1].health = 1
	if play(t, &s, sim.Inputs{pad.Y}, 20); s.fighters[1].health != 0 || s.match.pause != 0 {
		t.Fatalf("after the first knock-out: %+v", s)
	}
	s.fighters[0].health = 1
	// The fireball passes over the fallen player 2.
	if play(t, &s, sim.Inputs{2: pad.A}, 40); s.fighters[2].wins != 1 || s.match.pause == 0 {
		t.Fatalf("after the second: %+v", s)
	}
}

func TestEveryPlayerShowsInThePictureAndTheChecksum(t *testing.T) {
	for players := 3; players <= pad.MaxPlayers; players++ {
		pictures, sums := map[uint32]bool{}, map[uint64]bool{}
		for player := range players {
			a := newInstance(players)
			var inputs sim.Inputs
			inputs[player] = pad.Down
			if err := a.Advance(inputs, true); err != nil {
				t.Fatal(err)
			}
			picture := fixtures.Must(a.Picture())
			pictures[picture.CRC()], sums[fixtures.Must(a.Checksum(sim.Live))] = true, true
			if slices.Index(outfits[:], outfits[player]) != player || !slices.Contains(picture.BGR555, outfits[player]) {
				t.Errorf("player %d of %d has no colour of its own", player+1, players)
			}
		}
		if len(pictures) != players || len(sums) != players {
			t.Errorf("%d players gave %d pictures and %d checksums", players, len(pictures), len(sums))
		}
	}
}

func TestAStateOfEightOpensForEightAlone(t *testing.T) {
	file := fixtures.Must(os.ReadFile("testdata/v2.state"))
	eight := newInstance(8)
	if err := eight.Import(file); err != nil || eight.live.match.frame != 100 || !bytes.Equal(eight.live.marshal(), file) {
		t.Fatalf("%+v, %v", eight.live, err)
	}
	if err := New().Import(file); err == nil || !strings.Contains(err.Error(), "--players 8") {
		t.Errorf("an arena for two gave %v", err)
	}
	if _, err := (Backend{}).Diff(file, newInstance(3).live.marshal()); err == nil {
		t.Error("it was compared with a state of three")
	}
	for size := range file {
		if eight.Import(file[:size]) == nil {
			t.Fatalf("its first %d bytes were accepted", size)
		}
	}
}

func TestAStickSetsThePace(t *testing.T) {
	walked := func(tilt int8) fixed {
		a := newInstance(2)
		if err := a.AdvanceWide([]uint16{0, 0, 0, uint16(tilt) << 8}, false); err != nil {
			t.Fatal(err)
		}
		return a.live.fighters[1].x - powerOn(2).fighters[1].x
	}
	if full, half, back := walked(127), walked(64), walked(-127); full != walkSpeed || half <= 0 || half >= full || back != -full {
		t.Errorf("the fighter went %d, %d and %d", full, half, back)
	}
}

func TestEveryBitOfAWideInputCounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		players, words := rapid.IntRange(2, 8).Draw(t, "players"), rapid.IntRange(1, rollback.MaxInputWords).Draw(t, "words")
		row := make([]uint16, players*words)
		still, moved := newInstance(players), newInstance(players)
		stillErr := still.AdvanceWide(row, false)
		row[rapid.IntRange(0, len(row)-1).Draw(t, "word")] = 1 << rapid.IntRange(0, 15).Draw(t, "bit")
		if err := moved.AdvanceWide(row, false); err != nil || stillErr != nil || still.live == moved.live {
			t.Fatal("the bit was lost", stillErr, err)
		}
	})
}

func TestASessionWithWideInputsEndsAsOneMachineDoes(t *testing.T) {
	const frames = 240
	for _, shape := range [][2]int{{2, 2}, {3, 1}, {5, 3}, {8, rollback.MaxInputWords}} {
		players, words := shape[0], shape[1]
		game := OpenFor(players, clock.NTSC)
		config := lab.DefaultConfig(frames).Session().WithPeers(players, 0)
		config.InputWords, config.Profile = words, fixtures.Must(profiles.Load("combined"))
		var options lab.SessionOptions
		timed := 0
		for player := range players {
			instance := sim.SessionBatch(fixtures.Must(game.New(sim.Options{})), players)
			options.Games = append(options.Games, sim.TimedSession(instance, func() time.Duration { return 0 }, func(rollback.Timing) error { timed++; return nil }))
			options.Inputs = append(options.Inputs, func(frame int, input []uint16) {
				draws := random.New(uint64(frame/3*players+player), "sticks")
				for i := range input {
					input[i] = uint16(draws.Uint64())
				}
				input[0] &= pad.Buttons
			})
		}
		alone, row := newInstance(players), make([]uint16, players*words)
		for frame := range frames {
			for player, input := range options.Inputs {
				input(frame, row[player*words:][:words])
			}
			if err := alone.AdvanceWide(row, false); err != nil {
				t.Fatal(err)
			}
		}
		result := fixtures.Must(lab.RunSession(t.Context(), config, options))
		if want := fixtures.Must(alone.Checksum(sim.Live)); result.Outcome != telemetry.Completed || result.Checksum != want || timed != players*frames {
			t.Errorf("%d players of %d words: %+v with %d frames timed, want %x", players, words, result.Result, timed, want)
		}
	}
}

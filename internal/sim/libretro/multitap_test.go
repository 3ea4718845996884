package libretro_test

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/sim/libretro/coretest"
	"github.com/snesbench/snesbench/pkg/rollback"
)

func tapCore(t *testing.T, ports, taps string, players int, more ...string) sim.Source {
	return sim.Source{Players: players, Core: sim.CoreSource{Path: coretest.Build(t, append([]string{"tap.c", "-DPORTS=" + ports, "-DTAPS=" + taps}, more...)...)}}
}

func TestEveryPlayerReachesTheCore(t *testing.T) {
	const joypad, multitap = 1, 0x101
	for _, c := range []struct {
		source  sim.Source
		devices [8]uint16
		warning string
	}{
		{tapCore(t, "2", "3", 2), [8]uint16{joypad, joypad}, ""},
		{tapCore(t, "2", "3", 5), [8]uint16{joypad, multitap}, ""},
		{tapCore(t, "2", "3", 8), [8]uint16{multitap, multitap}, "only 7 pads"},
		{tapCore(t, "2", "3", 5, "-DINDEXED=4"), [8]uint16{joypad, multitap}, ""},
		{tapCore(t, "2", "3", 7, "-DINDEXED=4"), [8]uint16{multitap, multitap}, ""},
		{tapCore(t, "4", "0", 3), [8]uint16{joypad, joypad, joypad}, "no multitap"},
	} {
		var inputs sim.Inputs
		var got, want struct{ Devices, Pads [8]uint16 }
		for player := range c.source.Players {
			inputs[player] = 0x8000 >> player
			want.Pads[player] = bits.Reverse16(inputs[player])
		}
		core := start(t, c.source)
		_, err := sim.SessionBatch(core, c.source.Players).RunBatch(&rollback.Batch{
			Ops: []rollback.Op{{Kind: rollback.OpSave}, {Kind: rollback.OpAdvance}}, Inputs: inputs[:c.source.Players], Stride: c.source.Players,
		}, nil)
		check(t, err)
		_, err = binary.Decode(ram(core), binary.NativeEndian, &got)
		if want.Devices = c.devices; got != want || err != nil {
			t.Errorf("%d players: got %x, want %x (%v)", c.source.Players, got, want, err)
		}
		game, err := games.Open(c.source)
		check(t, err)
		if said := strings.Join(game.Warnings(), ""); !strings.Contains(said, c.warning) || (said == "") != (c.warning == "") {
			t.Errorf("%d players: got the warnings %q", c.source.Players, said)
		}
	}
}

func TestACoreWithTooFewPadsSaysSo(t *testing.T) {
	for reason, source := range map[string]sim.Source{
		"no multitap, so it takes two players, not 3":     {Players: 3, Core: coretest.Duel(t, "0").Core},
		"no multitap, so it takes up to 4 players, not 5": tapCore(t, "4", "0", 5),
		"port 2 alone, so it takes up to 5 players":       tapCore(t, "2", "2", 6),
	} {
		_, err := games.Open(source)
		wantError(t, err, reason)
	}
}

func TestPadsThatACoreNeverReadsAreNamed(t *testing.T) {
	game, err := games.Open(tapCore(t, "2", "3", 5, "-DINDEXED=1"))
	check(t, err)
	if said := strings.Join(game.Warnings(), ""); !strings.Contains(said, "the last 3 of the 5 players") {
		t.Errorf("got the warnings %q", said)
	}
}

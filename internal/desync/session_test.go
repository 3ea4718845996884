package desync_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/arena"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

func TestADesyncOfAnyPeerIsTracedToItsFrame(t *testing.T) {
	const players, lateSpectator = 3, 4
	game := arena.OpenFor(players, clock.NTSC)
	for _, c := range []struct {
		peer   int
		resync bool
		side   string
	}{{3, false, "peer 3"}, {3, true, "peer 3"}, {lateSpectator, false, "peer 4"}} {
		fault := &sim.Fault{Peer: c.peer, Frame: 200, Field: "match.history"}
		config := match.DefaultConfig(400).Session().WithPeers(players, 1)
		config.Profile, config.Resync = fixtures.Must(profiles.Load("delay20")), c.resync
		config.Peers[lateSpectator-1].JoinAt = time.Second
		noticed, named := 0, false
		play := func(ctx context.Context, peers []sim.Instance) error {
			var options match.SessionOptions
			peers, options.Sink = desync.NoteChips(peers, telemetry.SinkFunc(func(r *telemetry.Record) error {
				named = named || r.Peer == c.peer && r.Chips != nil
				return nil
			}))
			for _, peer := range peers {
				options.Games = append(options.Games, sim.SessionBatch(peer, players))
			}
			options.Inputs = slices.Repeat([]func(int, []uint16){func(frame int, input []uint16) { input[0] = uint16(frame/3) << 8 }}, players)
			options.OnDesync = func(d match.Desync) error { noticed = d.Frame; return nil }
			result, err := match.RunSession(ctx, config, options)
			if result.Desync != nil && !c.resync {
				noticed = result.Desync.Frame
			}
			return err
		}
		var peers []sim.Instance
		for peer := range config.Peers {
			peers = append(peers, fixtures.Must(game.NewPeer(peer+1, fault)))
		}
		if err := play(t.Context(), peers); err != nil || noticed == 0 || !named {
			t.Fatalf("%+v: noticed at frame %d, chips noted %t: %v", c, noticed, named, err)
		}
		e := fixtures.Must(desync.ExplainMatch(t.Context(), desync.Match{
			Game: game, Fault: fault, Peers: len(peers), Peer: c.peer, Noticed: noticed, Folder: t.TempDir(), Rerun: play,
		}))
		if *e.Frames != (desync.Range{From: 200, To: 200}) || e.Sides != [2]string{"peer 1", c.side} || len(e.Differences) != 1 {
			t.Errorf("%+v was explained as %+v, in %+v", c, e, e.Frames)
		}
	}
}

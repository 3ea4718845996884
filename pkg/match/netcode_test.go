package match_test

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

func within(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	if got < low || got > high {
		t.Errorf("%s is %v, want %v to %v", what, got, low, high)
	}
}

// showTimes records when each peer showed each frame.
type showTimes [2][]clock.Time

func (s *showTimes) Emit(r *telemetry.Record) error {
	if r.Type == telemetry.TypeFrame {
		s[r.Peer-1] = append(s[r.Peer-1], r.Time)
	}
	return nil
}

func TestEveryProfileEqualsTheOfflineGame(t *testing.T) {
	for _, name := range profiles.Names() {
		for _, peer := range finish(t, onProfile(t, name, 60*second), "fighter").Peers {
			if peer.ChecksumsCompared != 60 || peer.FramesShown != 60*second {
				t.Errorf("%s: %+v", name, peer)
			}
		}
	}
}

func TestBurstLossEndsNoMatch(t *testing.T) {
	if count := finished(t, onLink(t, 60*second, "delay", "40ms", "loss", "2%", "burst", "8"), 100); count != 100 {
		t.Errorf("%d of 100 matches finished", count)
	}
}

func TestEarlyStarterDoesNotDoAllTheWork(t *testing.T) {
	for _, late := range []string{"peer1.late_start", "peer2.late_start"} {
		for _, noSync := range []bool{false, true} {
			c := onProfile(t, "delay20", 60*second)
			if err := c.Profile.Set(late, c.Rate.Span(3).String()); err != nil {
				t.Fatal(err)
			}
			c.Protocol.NoTimeSync = noSync
			var work [2]float64
			for c.Seed = 1; c.Seed <= seeds; c.Seed++ {
				for i, peer := range finish(t, c, "fighter").Peers {
					work[i] += float64(peer.ResimulatedFrames)
				}
			}
			if even := max(work[0], work[1]) <= 1.25*min(work[0], work[1]); even == noSync {
				t.Errorf("%s, time sync off %t: re-simulated frames %v", late, noSync, work)
			}
		}
	}
}

func TestPeersComeWithinTwoMilliseconds(t *testing.T) {
	for _, name := range []string{"natural", "delay20", "jitter30", "loss2", "combined", "transcontinental"} {
		c := onProfile(t, name, 60*second)
		c.Profile.Peer2 = impair.Peer{LateStart: impair.Duration(57 * ms), SkewPPM: 100}
		for c.Seed = 1; c.Seed <= 5; c.Seed++ {
			var shown showTimes
			summary := finish(t, c, "fighter", &shown)
			var worst time.Duration
			for frame := 10 * second; frame < c.Frames; frame++ {
				worst = max(worst, shown[0][frame].Sub(shown[1][frame]).Abs())
			}
			if worst > 2*ms || summary.Peers[1].FPS < 60.05 {
				t.Errorf("%s, seed %d: up to %v apart, at %v fps", name, c.Seed, worst, summary.Peers[1].FPS)
			}
		}
	}
}

// These situations have broken other rollback libraries. The one that remains, a
// wrong guess found while the window is full, is also a transcript in pkg/rollback.
func TestHardSituations(t *testing.T) {
	t.Run("300 ms round trip, no delay, a checksum every frame", func(t *testing.T) {
		c := tuned(onLink(t, 30*second, "delay", "150ms"), 0, 8)
		c.ChecksumInterval = 1
		for _, peer := range finish(t, c, "masher").Peers {
			within(t, "checksums compared", float64(peer.ChecksumsCompared), 30*second, 30*second)
			within(t, "round trip", peer.RTTMS, 299.9, 300.1)
			within(t, "fps", peer.FPS, 47, 54) // the window lets about 8 frames through in each trip
		}
	})
	t.Run("100 ms with 25% loss", func(t *testing.T) {
		for _, peer := range finish(t, onLink(t, 60*second, "delay", "100ms", "loss", "25%"), "fighter").Peers {
			within(t, "loss", peer.LossPct, 22, 28)
			within(t, "fps", peer.FPS, 57, 60.1)
		}
	})
	t.Run("a wrong guess found while the window is full", func(t *testing.T) {
		var stalled [3]bool
		found := 0
		finish(t, tuned(onLink(t, 10*second, "delay", "200ms"), 1, 4), "masher", telemetry.SinkFunc(func(r *telemetry.Record) error {
			if r.Type == telemetry.TypeRollback && stalled[r.Peer] && r.Depth == 4 {
				found++
			}
			if r.Type == telemetry.TypeStall || r.Type == telemetry.TypeFrame {
				stalled[r.Peer] = r.Type == telemetry.TypeStall
			}
			return nil
		}))
		within(t, "rollbacks of the whole window during a stall", float64(found), 10, math.MaxInt32)
	})
	t.Run("a 10 s outage", func(t *testing.T) {
		c := onProfile(t, "combined", 10*second)
		c.Profile.From1.Phases, c.Profile.From2.Phases = outage(3*time.Second, 10*time.Second), outage(3*time.Second, 10*time.Second)
		c.Timeout = 15 * time.Second
		within(t, "longest freeze", finish(t, c, "fighter").Peers[0].LongestFreezeMS, 9800, 10100)
		c.Timeout = 5 * time.Second
		if result, _ := play(t, c, "fighter"); result.Outcome != telemetry.Timeout || result.Time.Sub(0).Round(time.Second) != 8*time.Second {
			t.Errorf("under a shorter time-out: %+v", result)
		}
	})
	t.Run("one peer at 50 fps", func(t *testing.T) {
		for _, slow := range [][2]string{{"peer2.frame_cost", "20ms"}, {"peer1.skew_ppm", "-168037"}} {
			for _, peer := range finish(t, onLink(t, 30*second, "delay", "20ms", slow[0], slow[1]), "fighter").Peers {
				within(t, slow[0]+": fps", peer.FPS, 49.8, 50.2)
				within(t, slow[0]+": stalls", float64(peer.Stalls), 0, 0)
			}
		}
	})
	t.Run("the input delay changed mid-match", func(t *testing.T) {
		for _, protocol := range []func(match.Config) match.Config{defaultProtocol, match.Backstep} {
			c := protocol(onProfile(t, "jitter30", 10*second))
			changes := []rollback.DelayChange{{At: 100, Frames: 6}, {At: 200, Frames: 0}, {At: 300, Frames: 20}, {At: 305, Frames: 2}}
			c.Players[0].InputDelay.Changes = changes
			if got := delayChanges(t, c)[0]; !slices.Equal(got, changes) {
				t.Errorf("the delay went %v", got)
			}
		}
	})
}

func delayChanges(t *testing.T, c match.Config) (changes [2][]rollback.DelayChange) {
	finish(t, c, "masher", telemetry.SinkFunc(func(r *telemetry.Record) error {
		if r.Type == telemetry.TypeDelay {
			changes[r.Peer-1] = append(changes[r.Peer-1], rollback.DelayChange{At: r.Frame, Frames: r.InputDelay})
		}
		return nil
	}))
	return changes
}

func TestAutomaticDelayFollowsTheLink(t *testing.T) {
	for delay, want := range map[string]int{"1ms": 1, "20ms": 2, "80ms": 3, "200ms": 6} {
		c := onLink(t, 30*second, "delay", delay, "jitter", "1ms")
		c.Players[0].InputDelay = rollback.Delay{Frames: 0, Auto: true}
		c.Players[1].InputDelay = rollback.Delay{Frames: 9, Auto: true}
		for i, changes := range delayChanges(t, c) {
			if last := changes[len(changes)-1]; last.Frames < want || last.Frames > want+1 || last.At > 10*second {
				t.Errorf("%s, peer %d: %v, want it to settle at %d", delay, i+1, changes, want)
			}
		}
	}
}

func TestDelayBasedPlay(t *testing.T) {
	for _, row := range []struct {
		link      string
		delay     int
		low, high float64
	}{{"0ms", 0, 60, 60.2}, {"2ms", 0, 60, 60.2}, {"40ms", 0, 15, 25}, {"40ms", 3, 60, 60.2}} {
		c := tuned(onLink(t, 10*second, "delay", row.link), row.delay, 0)
		for _, peer := range finish(t, c, "fighter").Peers {
			within(t, row.link+" fps", peer.FPS, row.low, row.high)
			within(t, "guesses and loads", float64(peer.PredictedFrames)+float64(peer.Loads), 0, 0)
		}
		finish(t, match.Backstep(c), "fighter")
	}
}

func TestChecksumsKeepUpOnAVeryLongLink(t *testing.T) {
	c := tuned(onLink(t, 90*second, "delay", "2s", "loss", "10%"), 1, 200)
	c.ChecksumInterval = 1
	summary := finish(t, c, "idle")
	within(t, "duration", summary.DurationS, 90, 95)
	within(t, "checksums compared", float64(summary.Peers[0].ChecksumsCompared), 90*second, 90*second)
}

func TestLinkTooSlowForEveryPacket(t *testing.T) {
	for rate, fps := range map[string]float64{"45kbit": 30, "20kbit": 10} {
		within(t, "fps at "+rate, finish(t, onLink(t, 20*second, "delay", "20ms", "rate", rate), "fighter").Peers[0].FPS, fps, 59)
	}
}

// The stamps on the wire wrap after 71 minutes.
func TestMatchOutlastsItsTimeStamps(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	for _, peer := range finish(t, onProfile(t, "combined", 150*60*second), "fighter").Peers {
		within(t, "longest freeze", peer.LongestFreezeMS, 0, 6)
		within(t, "round trip", peer.RTTMS, 60, 100)
	}
}

func TestArenaAndSNESGiveTheSameFigures(t *testing.T) {
	c := onProfile(t, "combined", 2*second)
	var peers [2][]telemetry.PeerSummary
	for i, kind := range []sim.Kind{sim.Arena, sim.SNES} {
		game, err := games.Open(sim.Source{Kind: kind})
		if err != nil {
			t.Fatal(err)
		}
		var summarizer telemetry.Summarizer
		options := match.Options{Sources: bots(t, "masher", 1), Sink: &summarizer, Parallel: true}
		for side := range options.Games {
			instance, err := game.New(sim.Options{})
			if err != nil {
				t.Fatal(err)
			}
			options.Games[side] = sim.Batch(instance)
		}
		c.Rate = game.Rate
		if result, err := match.Run(t.Context(), c, options); err != nil || result.Outcome != telemetry.Completed {
			t.Fatal(result, err)
		}
		peers[i] = summarizer.Summary().Peers
	}
	if !reflect.DeepEqual(peers[0], peers[1]) || peers[0][0].Rollbacks == 0 {
		t.Errorf("arena %+v\nSNES  %+v", peers[0], peers[1])
	}
}

func TestLinkDyingAtTheEnd(t *testing.T) {
	c := tuned(match.DefaultConfig(second), 4, 8)
	end := outage(c.Rate.Span(second-3), 0)
	c.Profile.From1.Phases, c.Profile.From2.Phases = end, end
	finish(t, c, "fighter")

	games := hashGames(c)
	games[1].(*hashGame).breakAt = 30
	result, err := match.Run(t.Context(), c, match.Options{Games: games, Sources: bots(t, "fighter", 1)})
	if err != nil || result.Outcome != telemetry.Desync {
		t.Errorf("a desync that no packet reported: %+v, %v", result, err)
	}
}

func TestCostModel(t *testing.T) {
	with := func(profile string, costs impair.Peer) telemetry.PeerSummary {
		c := onProfile(t, profile, 30*second)
		c.Profile.Peer1 = costs
		return finish(t, c, "fighter").Peers[0]
	}
	near, far := with("delay20", lastBlade), with("transcontinental", lastBlade)
	within(t, "fps of a heavy game nearby", near.FPS, 60, 60.1)
	within(t, "fps of a heavy game far away", far.FPS, 50, 59)
	want := (near.FramesShown+int(near.ResimulatedFrames))*3400 + int(near.Saves)*2000 + int(near.Loads)*240
	within(t, "busy time", float64(near.Busy/us), float64(want), float64(want))

	frozen := with("natural", impair.Peer{FreezeEvery: impair.Duration(2 * time.Second), FreezeFor: impair.Duration(200 * ms)})
	within(t, "longest freeze", frozen.LongestFreezeMS, 183, 217)
	within(t, "fps with freezes", frozen.FPS, 54, 56)
}

func TestSparseSavingTradesSavesForFrames(t *testing.T) {
	c := onProfile(t, "combined", 30*second)
	dense := finish(t, c, "fighter").Peers[0]
	c.SaveInterval = 4
	sparse := finish(t, c, "fighter").Peers[0]
	if sparse.Saves > dense.Saves/3 || sparse.ResimulatedFrames <= dense.ResimulatedFrames || sparse.Rollbacks != dense.Rollbacks {
		t.Errorf("dense %+v\nsparse %+v", dense, sparse)
	}
}

func TestAnyLinkAndSettingsFinish(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		upTo := func(most int, name string) int { return rapid.IntRange(0, most).Draw(r, name) }
		millis := func(most int, name string) impair.Duration {
			return impair.Duration(upTo(most, name)) * impair.Duration(ms)
		}
		percent := func(name string) impair.Chance { return impair.Chance(upTo(30, name)) * impair.Percent }
		c := tuned(match.DefaultConfig(1+upTo(300, "frames")), upTo(10, "delay"), upTo(20, "limit"))
		c.ChecksumInterval, c.SaveInterval, c.Seed = upTo(70, "checksum interval"), upTo(8, "save interval"), uint64(upTo(999, "seed"))
		c.Players[1] = match.Player{InputDelay: rollback.Delay{Frames: upTo(10, "other delay"), Auto: upTo(1, "auto") == 1}, Predictor: "learning"}
		c.Profile = impair.Symmetric(impair.Conditions{
			Delay: millis(300, "latency"), Jitter: millis(100, "jitter"),
			Loss: percent("loss"), Duplicate: percent("duplicate"), Corrupt: percent("corrupt"),
		})
		c.Profile.Peer2 = impair.Peer{FrameCost: millis(30, "frame"), SilentFrameCost: millis(9, "silent"), LateStart: millis(900, "late")}
		if result, _ := play(t, c, "masher"); result.Outcome != telemetry.Completed {
			r.Fatalf("%+v", result)
		}
	})
}

func TestASplitOfTheSameTotalPlaysAsWell(t *testing.T) {
	for name, row := range map[string]struct {
		even  match.Config
		split [2]int
	}{
		"transcontinental": {tuned(onProfile(t, "transcontinental", 60*second), 3, 6), [2]int{1, 5}},
		"165 ms":           {tuned(onLink(t, 60*second, "delay", "165ms"), 3, 8), [2]int{0, 6}},
		"delay-based":      {tuned(onLink(t, 60*second, "delay", "82ms", "jitter", "2ms"), 5, 0), [2]int{4, 6}},
	} {
		even := finish(t, row.even, "fighter").Peers
		for _, split := range [][2]int{row.split, {row.split[1], row.split[0]}} {
			c := row.even
			c.Players[0].InputDelay.Frames, c.Players[1].InputDelay.Frames = split[0], split[1]
			for i, peer := range finish(t, c, "fighter").Peers {
				within(t, name+": fps", peer.FPS, even[i].FPS-0.02, 60.2)
				within(t, name+": stalls", float64(peer.Stalls), 0, float64(even[i].Stalls))
				within(t, name+": prediction depth", peer.MeanPredictionDepth, 0, even[i].MeanPredictionDepth+0.25)
			}
		}
	}
}

func TestTimeSyncFollowsAChangeOfEitherDelay(t *testing.T) {
	for _, to := range []int{0, 9} {
		c := tuned(onLink(t, 20*second, "delay", "100ms"), 4, 8)
		c.Players[1].InputDelay.Changes = []rollback.DelayChange{{At: 100, Frames: to}}
		var shown showTimes
		finish(t, c, "fighter", &shown)
		behind := float64(shown[1][c.Frames-1].Sub(shown[0][c.Frames-1])) / float64(c.Rate.Span(1))
		within(t, "ticks by which peer 2 is behind", behind, float64(to-4)/2-0.05, float64(to-4)/2+0.05)
	}
}

func TestTheSameChangeOfBothDelaysStretchesNoTick(t *testing.T) {
	c := tuned(onLink(t, 10*second, "delay", "100ms"), 2, 8)
	changes := []rollback.DelayChange{{At: 100, Frames: 12}, {At: 300, Frames: 1}}
	c.Players[0].InputDelay.Changes, c.Players[1].InputDelay.Changes = changes, changes
	for _, peer := range finish(t, c, "fighter").Peers {
		within(t, "longest freeze", peer.LongestFreezeMS, 0, 0)
	}
}

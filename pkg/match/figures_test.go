package match_test

import (
	"bytes"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func during(c match.Config, phases []impair.Phase) match.Config {
	c.Profile.From1.Phases, c.Profile.From2.Phases = phases, phases
	return c
}

func slowSpell(start, length, delay time.Duration) []impair.Phase {
	slow := impair.Duration(delay)
	return []impair.Phase{{Start: impair.Duration(start), Duration: impair.Duration(length), Delay: &slow}}
}

func costing(c match.Config, frame, silent time.Duration) match.Config {
	c.Profile.Peer1 = impair.Peer{FrameCost: impair.Duration(frame), SilentFrameCost: impair.Duration(silent)}
	c.Profile.Peer2 = c.Profile.Peer1
	return c
}

func TestRoundTripsAreOfTheWholeMatch(t *testing.T) {
	for _, peer := range finish(t, during(onProfile(t, "delay20", 60*second), slowSpell(5*time.Second, 50*time.Second, 120*ms)), "fighter").Peers {
		within(t, "the last round trip", peer.RTTMS, 39, 41)
		within(t, "the median", peer.RTTP50MS, 240, 240)
		within(t, "the 99th percentile", peer.RTTP99MS, 240, 240)
	}
	// The zeros of a link without delay are samples, and those before the first echo are not.
	for _, peer := range finish(t, during(match.DefaultConfig(20*second), slowSpell(15*time.Second, 0, 50*ms)), "fighter").Peers {
		within(t, "the median of a late spell", peer.RTTP50MS, 0, 0)
		within(t, "its 95th percentile", peer.RTTP95MS, 100, 100)
	}
	within(t, "a short match's median", finish(t, tuned(onLink(t, 70, "delay", "500ms"), 1, 100), "fighter").Peers[0].RTTP50MS, 1000, 1000)
}

// The smoothed value alone has a 99th percentile up to a third too low on these links.
func TestRoundTripsAreNearThoseOfThePackets(t *testing.T) {
	for _, link := range [][]string{
		{"delay", "40ms", "jitter", "20ms", "loss", "2%"},
		{"delay", "40ms", "jitter", "20ms", "distribution", "normal"},
		{"delay", "40ms", "jitter", "20ms", "keep_order", "true"},
		{"delay", "30ms", "reorder", "2%", "reorder_delay", "60ms"},
	} {
		c := onLink(t, 120*second, link...)
		peer, truth := finish(t, c, "fighter").Peers[0], c.Profile.Measure(c.Seed).RoundTrip
		within(t, "median", peer.RTTP50MS/(truth.Median.Seconds()*1000), 0.9, 1.1)
		within(t, "99th percentile", peer.RTTP99MS/(truth.P99.Seconds()*1000), 0.9, 1.1)
	}
}

func TestAnOutageAtTheEndCounts(t *testing.T) {
	c := during(onProfile(t, "delay20", 60*second), outage(50*time.Second, 0))
	old, alone := c.Summarizer(0), c.Summarizer(1)
	old.Rules = telemetry.FirstRules
	_, summary := play(t, c, "fighter", &old, telemetry.SinkFunc(func(r *telemetry.Record) error {
		if r.Peer == 2 {
			return nil
		}
		return alone.Emit(r)
	}))
	for _, peer := range append(summary.Peers, alone.Summary().Peers...) {
		within(t, "fps", peer.FPS, 50, 50.4)
		within(t, "loss", peer.LossPct, 16.4, 17)
		within(t, "response", peer.ResponseP95MS, 6800, 7200)
	}
	if first := old.Summary(); first.FigureRules != 0 || first.Peers[0].WholeMatch != nil || first.Peers[0].FPS < 60 || first.Peers[0].LossPct != 0 {
		t.Errorf("by the first rules: %+v", first)
	}
	c.Timeout = 300 * ms
	_, summary = play(t, c, "fighter")
	within(t, "packets lost before a short time-out", float64(summary.Peers[0].PacketsLost), 17, 22)
	within(t, "loss with packets under way", finish(t, tuned(onLink(t, 10*second, "delay", "200ms"), 1, 20), "fighter").Peers[0].LossPct, 0, 0)
}

// presses times a press on every tick by watching the pad and the game themselves.
type presses struct {
	readAt  []clock.Time
	shownAt []clock.Time
}

func (p *presses) p95(delay int, tick time.Duration) float64 {
	var times []time.Duration
	frame := delay
	for at := p.readAt[frame]; ; at = at.Add(tick) {
		for frame < len(p.shownAt) && p.readAt[frame] < at.Add(-tick/2) {
			frame++
		}
		if frame == len(p.shownAt) {
			slices.Sort(times)
			return times[len(times)*95/100].Seconds() * 1000
		}
		times = append(times, p.shownAt[frame].Sub(at))
	}
}

func TestResponseIncludesStalls(t *testing.T) {
	far := onProfile(t, "transcontinental", 20*second)
	for name, c := range map[string]match.Config{
		"smooth": tuned(far, 3, 8), "stalling": tuned(far, 1, 3), "delay-based": tuned(far, 1, 0),
		"backstep": match.Backstep(tuned(far, 1, 3)), "an outage": during(far, outage(5*time.Second, 3*time.Second)),
	} {
		var seen presses
		sources, summarizer := bots(t, "fighter", 1), c.Summarizer(0)
		pad := sources[0]
		sources[0] = rollback.SourceFunc(func(frame int) uint16 {
			seen.readAt = append(seen.readAt, clock.Never)
			return pad.Input(frame)
		})
		// A tick that reads the pad sends a packet.
		fixtures.Must(match.Run(t.Context(), c, match.Options{
			Games: hashGames(c), Sources: sources, Packets: true,
			Sink: telemetry.Sinks{&summarizer, telemetry.SinkFunc(func(r *telemetry.Record) error {
				if r.Peer == 1 && r.Type == telemetry.TypeFrame {
					seen.shownAt = append(seen.shownAt, r.Time)
				}
				for i := len(seen.readAt) - 1; r.Peer == 1 && r.Type == telemetry.TypePacket && i >= 0 && seen.readAt[i] == clock.Never; i-- {
					seen.readAt[i] = r.Time
				}
				return nil
			})},
		}))
		want := seen.p95(c.Players[0].InputDelay.Frames, c.Rate.Span(1))
		within(t, name, summarizer.Summary().Peers[0].ResponseP95MS, want-9, want+9)
	}
	within(t, "at one frame of delay", finish(t, far, "fighter").Peers[0].ResponseP95MS, 16.6, 16.7)
	within(t, "at 14 fps", finish(t, tuned(far, 1, 0), "fighter").Peers[0].ResponseP95MS, 220, 250)
	within(t, "waiting within each tick", finish(t, tuned(onLink(t, 10*second, "delay", "10ms"), 0, 0), "fighter").Peers[0].ResponseP95MS, 10, 10)
}

func TestLateFrames(t *testing.T) {
	near := onLink(t, 60*second, "delay", "40ms")
	// Every rollback here re-runs two frames, so its tick takes 18 ms.
	for _, peer := range finish(t, costing(near, 8*ms, 5*ms), "fighter").Peers {
		within(t, "late frames", peer.LateFramesPerMinute, float64(peer.Rollbacks)-2, float64(peer.Rollbacks)+2)
		within(t, "response", peer.ResponseP95MS, 34, 35)
		within(t, "rollback depth", float64(peer.RollbackDepthP99), 2, 2)
	}
	within(t, "late frames of a game that is too slow", finish(t, costing(near, 20*ms, 0), "fighter").Peers[0].LateFramesPerMinute, 2990, 3000)

	saving := costing(near, 8*ms, 2*ms)
	saving.Profile.Peer1.SaveCost, saving.Profile.Peer2.SaveCost = impair.Duration(3*ms), impair.Duration(2*ms)
	peers := finish(t, saving, "fighter").Peers
	within(t, "late frames at 18 ms with saves", peers[0].LateFramesPerMinute, float64(peers[0].Rollbacks)-2, float64(peers[0].Rollbacks)+2)
	within(t, "late frames at 16 ms with saves", peers[1].LateFramesPerMinute, 0, 0)

	stretched := costing(onProfile(t, "jitter30", 20*second), 12*ms, 0)
	stretched.Profile.Peer2.LateStart, stretched.Profile.Peer2.SkewPPM = impair.Duration(90*ms), -100_000
	for _, peer := range finish(t, stretched, "fighter").Peers {
		within(t, "late frames of stretched ticks", peer.LateFramesPerMinute, 0, 0)
	}
	near.Profile.Peer1 = impair.Peer{FreezeEvery: impair.Duration(2 * time.Second), FreezeFor: impair.Duration(100 * ms)}
	within(t, "late frames of freezes", finish(t, near, "fighter").Peers[0].LateFramesPerMinute, 28, 32)
}

func TestWhatWasNotMeasuredIsNamed(t *testing.T) {
	free, trips := []string{"busy_ns", "cpu_pct", "late_frames_per_minute"}, []string{"rtt_ms", "rtt_p50_ms", "rtt_p95_ms", "rtt_p99_ms"}
	for name, row := range map[string]struct {
		config match.Config
		want   []string
	}{
		"no delay, with costs":  {costing(match.DefaultConfig(10), ms, ms), nil},
		"no costs":              {onProfile(t, "delay20", second), free},
		"shorter than one trip": {costing(tuned(onLink(t, 50, "delay", "500ms"), 1, 100), ms, ms), trips},
		"one way is down":       {costing(onLink(t, second, "from1.loss", "100%"), ms, ms), trips},
	} {
		_, summary := play(t, row.config, "fighter")
		for _, peer := range summary.Peers {
			if !slices.Equal(peer.Unmeasured, row.want) {
				t.Errorf("%s: peer %d lacks %v, want %v", name, peer.Peer, peer.Unmeasured, row.want)
			}
		}
	}
}

func TestALogGivesTheLiveFigures(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		upTo := func(most int, name string) time.Duration { return time.Duration(rapid.IntRange(0, most).Draw(r, name)) }
		c := tuned(match.DefaultConfig(1+int(upTo(200, "frames"))), int(upTo(4, "delay")), int(upTo(9, "limit")))
		c.Profile = impair.Symmetric(impair.Conditions{Delay: impair.Duration(upTo(150, "latency") * ms), Jitter: impair.Duration(upTo(9999, "jitter") * us)})
		c = during(costing(c, upTo(20, "frame")*ms, upTo(5, "silent")*ms), outage(upTo(9, "outage")*time.Second, 0))
		c.Timeout = time.Second
		var log bytes.Buffer
		writer := fixtures.Must(telemetry.NewWriter(&log, telemetry.Header{}))
		_, live := play(t, c, "masher", writer)
		if err := writer.Close(); err != nil {
			r.Fatal(err)
		}
		reader, fold := fixtures.Must(telemetry.NewReader(&log)), c.Summarizer(0)
		defer reader.Close()
		if err := reader.Each(&fold); err != nil || !reflect.DeepEqual(fold.Summary(), live) || !reflect.DeepEqual(fold.Summary(), live) {
			r.Fatalf("%v\nlive %+v\n log %+v", err, live, fold.Summary())
		}
	})
}

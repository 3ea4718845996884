package match_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func TestEveryoneEndsOnTheOfflineChecksum(t *testing.T) {
	for _, profile := range []string{"natural", "combined", "transcontinental", "outage"} {
		for _, players := range []int{3, 4, 5, 8} {
			c := onProfile(t, profile, 10*second).Session().WithPeers(players, 1)
			newParty(c).converge(t, telemetry.Completed)
		}
	}
}

func TestWideInputsKeepTheFrameRate(t *testing.T) {
	c := gathering(8, 1, 10*second)
	c.InputWords = rollback.MaxInputWords
	for _, peer := range newParty(c).converge(t, telemetry.Completed).Peers {
		if peer.FPS < 59 || peer.BehindMS > 150 {
			t.Errorf("peer %d ran at %g fps, %g ms behind", peer.Peer, peer.FPS, peer.BehindMS)
		}
	}
}

func drawSession(t *rapid.T) *party {
	number := func(name string, low, high int) int { return rapid.IntRange(low, high).Draw(t, name) }
	span := func(name string, low, high int) time.Duration { return time.Duration(number(name, low, high)) * ms }
	drawPath := func() impair.Path { return path(span("delay", 0, 80), impair.Chance(number("loss", 0, 30))) }
	c := gathering(number("players", 2, 5), number("spectators", 0, 2), number("frames", 1, 500))
	c.Seed, c.InputWords = rapid.Uint64().Draw(t, "seed"), number("words", 1, 3)
	c.PredictionLimit, c.ChecksumInterval, c.SaveInterval = number("limit", 0, 12), number("checksums", 0, 40), number("saves", 0, 5)
	c.Profile, c.DropAfter = impair.Profile{From1: drawPath(), From2: drawPath()}, span("drop after", 600, 1500)
	c.Links = []match.Link{{A: number("odd one", 1, len(c.Peers)), Profile: impair.Profile{From1: drawPath(), From2: drawPath()}}}
	for i := range c.Players {
		c.Peers[i].InputDelay.Frames, c.Peers[i].Predictor = number("input delay", 0, 4), rapid.SampledFrom(rollback.PredictorNames()).Draw(t, "predictor")
	}
	p := newParty(c)
	padding := number("padding", 0, 20_000)
	for peer := range c.Peers {
		p.game(peer + 1).padding = padding
	}
	return p
}

// Whoever goes, comes back, is cut off for a while or breaks, those who play the
// match out agree with each other and with the host's records.
func TestSurvivorsConverge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, together := drawSession(t), time.Duration(rapid.IntRange(0, 4000).Draw(t, "together"))*ms
		var unsure []int // they may miss the end
		broken := 0
		for peer := 2; peer <= len(p.Peers); peer++ {
			at := together + time.Duration(rapid.SampledFrom([]int{0, 0, 20, 700, 1100}).Draw(t, "later"))*ms
			length := time.Duration(rapid.IntRange(1, 3500).Draw(t, "away")) * ms
			switch rapid.SampledFrom([]string{"stays", "leaves", "returns", "is cut off", "breaks"}).Draw(t, "fate") {
			case "stays":
				continue
			case "leaves":
				p.Leaves = append(p.Leaves, match.Leave{Peer: peer, At: at})
			case "returns":
				p.Leaves = append(p.Leaves, match.Leave{Peer: peer, At: at, Back: at + length})
			case "is cut off":
				cut := p.Profile
				cut.From1.Phases, cut.From2.Phases = outage(at, length), outage(at, length)
				p.Links = append(p.Links, match.Link{A: peer, B: rollback.Host, Profile: cut})
			case "breaks":
				p.Resync, p.game(peer).breakAt = true, rapid.IntRange(1, p.Frames).Draw(t, "break at")
				broken++
				continue
			}
			unsure = append(unsure, peer)
		}
		result, summary := p.play(t)
		if result.Frames != p.Frames || (result.Outcome == telemetry.Desync) != (broken > 0) || result.Outcome == telemetry.Timeout {
			t.Fatalf("%+v", result)
		}
		want := p.offline(t)
		for i, status := range result.Peers {
			mustAgree := !slices.Contains(unsure, i+1) || status.Outcome == telemetry.Completed
			if mustAgree && status.Checksum != want || result.Checksum != want {
				t.Fatalf("peer %d ended with %+v, want %d", i+1, status, want)
			}
			if faults := min(p.game(i+1).breakAt, 1); summary.Peers[i].Resyncs != faults {
				t.Fatalf("peer %d had %d resyncs for %d faults", i+1, summary.Peers[i].Resyncs, faults)
			}
		}
	})
}

func TestALeaverWhoseLastInputsReachedOneSurvivor(t *testing.T) {
	c := gathering(4, 1, 5*second)
	deaf := c.Profile
	deaf.From1.Phases = outage(900*ms, time.Hour)
	c.Links = []match.Link{{A: 4, Profile: deaf}, {A: 4, B: 3, Profile: c.Profile}}
	c.Leaves = []match.Leave{{Peer: 4, At: time.Second}}
	p := newParty(c)
	p.converge(t, telemetry.Completed, 4)
	for _, r := range p.records {
		if r.Frame < second || r.Frame != p.records[0].Frame {
			t.Errorf("peer %d releases the pad from frame %d, and peer 3 had it past frame %d", r.Peer, r.Frame, second)
		}
	}
	if len(p.records) != 4 {
		t.Errorf("%d peers heard of the leaving", len(p.records))
	}
}

func TestComingBackCostsTheOthersNoStall(t *testing.T) {
	play := func(back time.Duration, gone ...int) telemetry.Summary {
		c := gathering(4, 1, 15*second)
		c.Leaves, c.Peers[4].JoinAt = []match.Leave{{Peer: 3, At: 2 * time.Second, Back: back}}, 7*time.Second
		p := newParty(c)
		for peer := range c.Peers {
			p.game(peer + 1).padding = 300_000
		}
		summary := p.converge(t, telemetry.Completed, gone...)
		if last := p.confirmed[len(p.confirmed)-2]; (last != 0) != (back > 0) {
			t.Errorf("player 3's last input is %04x", last)
		}
		return summary
	}
	gone, back := play(0, 3), play(6*time.Second)
	if gone.Peers[0].Stalls == 0 || back.Peers[0].Stalls != gone.Peers[0].Stalls || back.Peers[0].WorstLink != 3 {
		t.Errorf("the host stalled %d times without a return, and %d with one", gone.Peers[0].Stalls, back.Peers[0].Stalls)
	}
	for _, peer := range []telemetry.PeerSummary{gone.Peers[2], back.Peers[2], back.Peers[4]} {
		if peer.FPS < 57 || peer.FPS > 61 || peer.JoinMS > 1000 || peer.LongestFreezeMS > 200 {
			t.Errorf("peer %d: %g fps, frozen for %g ms, %+v", peer.Peer, peer.FPS, peer.LongestFreezeMS, peer.SessionFigures)
		}
	}
	if f := back.Peers[2]; f.Leaves != 1 || f.Joins != 1 {
		t.Errorf("%+v", f.SessionFigures)
	}
}

func TestLosingTheHostIsATimeOut(t *testing.T) {
	c := gathering(3, 1, 5*second)
	c.Leaves = []match.Leave{{Peer: rollback.Host, At: time.Second}}
	result, _ := newParty(c).play(t)
	for _, status := range result.Peers[1:] {
		if result.Outcome != telemetry.Timeout || status.Outcome != telemetry.Timeout {
			t.Fatalf("%+v", result)
		}
	}
}

func TestASpectatorChangesNothingForThePlayers(t *testing.T) {
	play := func(spectators int, spoil func(*match.SessionConfig)) (figures string, _ telemetry.Summary) {
		c := onProfile(t, "combined", 20*second).Session().WithPeers(3, spectators)
		c.PredictionLimit, c.Profile.Peer1.SaveCost = 4, impair.Duration(ms)
		spoil(&c)
		summary := newParty(c).converge(t, telemetry.Completed, 4)
		for _, p := range summary.Peers[:3] {
			figures += fmt.Sprintln(p.Stalls, p.StallsPerMinute, p.FPS, p.Rollbacks, p.RTTP95MS, p.WorstLink)
		}
		return figures, summary
	}
	want, _ := play(0, func(*match.SessionConfig) {})
	for name, spoil := range map[string]func(*match.SessionConfig){
		"lossy": func(c *match.SessionConfig) { c.Links = []match.Link{{A: 4, Profile: both(path(40*ms, 50))}} },
		"frozen": func(c *match.SessionConfig) {
			c.Peers[3].Computer = &impair.Peer{FreezeEvery: impair.Duration(9 * time.Second), FreezeFor: impair.Duration(4 * time.Second)}
		},
	} {
		got, summary := play(1, spoil)
		if got != want {
			t.Errorf("with a %s spectator:\n%swithout:\n%s", name, got, want)
		}
		if f := summary.Peers[3]; !f.Spectator || f.BehindMS < 40 || f.BehindMS > 1500 || (f.BehindMS > 400) != (name == "frozen") || (f.Joins > 0) != (name == "frozen") {
			t.Errorf("the %s spectator: %+v", name, f.SessionFigures)
		}
	}
}

func TestOneBadLinkIsNamed(t *testing.T) {
	c := gathering(4, 0, 10*second)
	c.Links = []match.Link{{A: 4, B: 2, Profile: both(path(70*ms, 10))}}
	peers := newParty(c).converge(t, telemetry.Completed).Peers
	if bad := peers[1].Links[2]; peers[1].WorstLink != 4 || peers[3].WorstLink != 2 || bad.RTTMS < 130 || bad.LossPct < 5 ||
		peers[1].RTTP50MS < 130 || peers[0].RTTP99MS > 70 {
		t.Errorf("%+v\n%+v\n%+v", peers[1].SessionFigures, peers[1].WholeMatch, peers[0].WholeMatch)
	}
}

func TestADesyncStopsOrResyncs(t *testing.T) {
	for _, resync := range []bool{false, true} {
		c := gathering(3, 1, 5*second)
		c.Resync = resync
		p := newParty(c)
		p.game(3).breakAt = 100
		var explained []match.Desync
		p.options.OnDesync = func(d match.Desync) error {
			explained = append(explained, d)
			return nil
		}
		result, summary := p.play(t)
		if d := result.Desync; result.Outcome != telemetry.Desync || d.Peer != 3 || d.Frame != 120 || d.Agreed != 60 || (result.Frames == c.Frames) != resync {
			t.Fatalf("%+v %+v", result, d)
		}
		if f := summary.Peers[2]; resync && (len(explained) != 1 || f.Resyncs != 1 || f.ResyncMS < 40 || f.ResyncMS > 150 || f.Stalls > 0 ||
			result.Peers[1].Outcome != telemetry.Desync || result.Peers[2].Checksum != p.offline(t)) {
			t.Errorf("%d explanations, %+v, %+v", len(explained), f.SessionFigures, result)
		}
	}
}

// eventful has every type of record.
func eventful() *party {
	c := gathering(3, 1, 12*second)
	c.Resync, c.InputWords, c.Peers[3].JoinAt = true, 2, 3*time.Second
	c.Leaves = []match.Leave{{Peer: 2, At: time.Second, Back: 4 * time.Second}}
	p := newParty(c)
	p.game(3).breakAt, p.options.Packets = 400, true
	for peer := 1; peer <= len(c.Peers); peer++ {
		truth := newPartyGame()
		p.options.Visuals = append(p.options.Visuals, &match.SessionVisual{Truth: truth, Compare: func() (int, int, error) {
			if truth.live == p.game(peer).live {
				return 0, 1, nil
			}
			return 1, 1, nil
		}})
	}
	return p
}

func TestASessionsLogGivesItsSummaryAndRepeats(t *testing.T) {
	var digests [2]string
	for i := range digests {
		p := eventful()
		p.options.Parallel = i == 1
		var log bytes.Buffer
		writer, _ := telemetry.NewWriter(&log, telemetry.Header{Shape: p.Shape()})
		_, live := p.play(t, writer)
		_ = writer.Close()
		digests[i], _ = telemetry.Digest(bytes.NewReader(log.Bytes()))
		reader, err := telemetry.NewSessionReader(&log)
		if err != nil {
			t.Fatal(err)
		}
		fold, again := p.Summarizer(0), &party{SessionConfig: p.SessionConfig}
		if err := reader.Each(telemetry.Sinks{&fold, again}); err != nil || !reflect.DeepEqual(fold.Summary(), live) {
			t.Errorf("%v\nread %+v\nlive %+v", err, fold.Summary(), live)
		}
		reader.Close()
		if again.offline(t) != uint64(live.FinalChecksum) {
			t.Error("the log does not replay to its final checksum")
		}
		// A spectator never guesses, and the host is wrong only while it does.
		if host, spectator := live.Peers[0], live.Peers[3]; spectator.WrongFrames != 0 || host.WrongFrames == 0 || host.LongestGlitchMS > 1500 {
			t.Errorf("host %+v, spectator %+v", host.Visual, spectator.Visual)
		}
	}
	if digests[0] != digests[1] || digests[0] == "" {
		t.Errorf("the digests are %q", digests)
	}
}

func TestBadSessionsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*match.SessionConfig){
		"players 9":         func(c *match.SessionConfig) { *c = c.WithPeers(9, 0) },
		"words of an input": func(c *match.SessionConfig) { c.InputWords = 17 },
		"default protocol":  func(c *match.SessionConfig) { c.Protocol.TickBound = true },
		"no link":           func(c *match.SessionConfig) { c.Links = []match.Link{{A: 2, B: 4}} },
		"only a spectator":  func(c *match.SessionConfig) { c.Peers[1].JoinAt = ms },
		"is the host":       func(c *match.SessionConfig) { c.Leaves = []match.Leave{{Peer: 1, Back: ms}} },
		"not back":          func(c *match.SessionConfig) { c.Leaves = []match.Leave{{Peer: 2}, {Peer: 2, At: ms}} },
		"is dropped":        func(c *match.SessionConfig) { c.Leaves, c.DropAfter = []match.Leave{{Peer: 2}}, 0 },
	} {
		c := gathering(3, 1, 1)
		spoil(&c)
		if err := c.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

// BenchmarkEightPlayers plays one-minute matches of a light game, with a summary and no log.
func BenchmarkEightPlayers(b *testing.B) {
	c, best := onProfile(b, "combined", 60*second).Session().WithPeers(8, 0), time.Hour
	for b.Loop() {
		start := time.Now()
		options := newParty(c).options
		options.Sink = new(c.Summarizer(0))
		if result, err := match.RunSession(b.Context(), c, options); result.Outcome != telemetry.Completed {
			b.Fatal(result, err)
		}
		best = min(best, time.Since(start))
	}
	b.ReportMetric(float64(time.Minute/best), "x-real-time")
}

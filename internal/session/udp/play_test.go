package udp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func TestAMatchEndsOnTheSimulatedChecksum(t *testing.T) {
	for _, settings := range []string{
		"profile=combined", "prediction-limit=0 input-delay=0", "input-delay=250 frames=300", "frames=1 input-delay=3",
		"stagger=true delay=20ms", "compact-wire=true input-delay=auto,3 loss=20% corrupt=5% duplicate=5%",
		"protocol=backstep", "save-interval=4 delay=60ms", "input-delay=auto,2/5@60 predictor=neutral,learning loss=20% corrupt=5% duplicate=5%",
	} {
		t.Run(settings, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				host, guest := newNetwork().pair(t, strings.Fields(settings)...)
				playOut(host, guest)
				mustAgree(host, guest)
				if want := simulated(t, host.Job.Job); host.result.FinalChecksum != want {
					t.Errorf("final checksum %s, want %s", host.result.FinalChecksum, want)
				}
			})
		})
	}
}

// slowDown makes some ticks take time, as a busy host does, and notes when frames are shown.
func (s *side) slowDown(every int, takes time.Duration, times *[]time.Duration) {
	s.Sink = telemetry.SinkFunc(func(r *telemetry.Record) error {
		if r.Type == telemetry.TypeFrame {
			*times = append(*times, time.Duration(r.Time))
		}
		return nil
	})
	s.Progress = func(int) {
		if len(*times)%every == 1 {
			time.Sleep(takes)
		}
	}
}

func TestPacingDoesNotDriftOnABusyHost(t *testing.T) {
	for _, region := range []string{"ntsc", "pal"} {
		synctest.Test(t, func(t *testing.T) {
			const frames = 3000
			game := fixtures.Must(games.Open(sim.Source{Kind: sim.Arena, Region: region}))
			host, guest := newNetwork().pair(t, fmt.Sprint("frames=", frames))
			var hostTimes, guestTimes []time.Duration
			host.slowDown(100, 90*time.Millisecond, &hostTimes)
			guest.slowDown(2, 3*time.Millisecond, &guestTimes)
			for _, s := range []*side{host, guest} {
				s.Game = game
				s.Spec.SetGame(game)
			}
			playOut(host, guest)
			mustAgree(host, guest)
			for _, times := range [][]time.Duration{hostTimes, guestTimes} {
				if drift := times[frames-1] - game.Rate.Span(frames-1); drift.Abs() > time.Millisecond {
					t.Errorf("%s: the last frame is %v late", region, drift)
				}
			}
		})
	}
}

func TestAProfileImpairsOnlyWhatThisSideSends(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		host := n.side(t, hostAddress, "frames=600", "delay=43ms", "loss=20%", "packets=true", "frame-cost=1s")
		guest := n.side(t, guestAddress, "frames=600")
		lost := 0
		host.Sink = telemetry.SinkFunc(func(r *telemetry.Record) error {
			if r.Type == telemetry.TypePacket && r.Packet.Fate == "lost" {
				lost++
			}
			return nil
		})
		playOut(host, guest)
		mustAgree(host, guest)
		h, g := host.figures(), guest.figures()
		if math.Abs(g.RTTMS-53) > 0.1 || h.PacketsLost != 0 || g.LossPct < 15 || int64(lost) < g.PacketsLost || host.timesTold("left out") != 1 {
			t.Errorf("round trip %v ms; the host missed %d packets and the guest %d of %d logged; %q", g.RTTMS, h.PacketsLost, g.PacketsLost, lost, host.told)
		}
		if r := host.result.Remote; r == nil || r.Frame != 600 || r.Rollbacks == 0 || r.Rollbacks > int64(g.Rollbacks) {
			t.Errorf("the guest had %d rollbacks, and reported %+v", g.Rollbacks, r)
		}
	})
}

func TestEachLogHasTheOtherSidesOwnChoices(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		host, guest := n.side(t, hostAddress, "input-delay=4", "seed=7"), n.side(t, guestAddress, "predictor=neutral", "bot=masher")
		host.Player, guest.Player = 2, 1
		playOut(host, guest)
		mustAgree(host, guest)
		for _, s := range []*side{host, guest} {
			log := fixtures.Must(rundir.Open(s.Folder))
			logged := fixtures.Must(log.Spec())
			var config Config
			if err := errors.Join(json.Unmarshal(log.Header().Config, &config), log.Close()); err != nil {
				t.Fatal(err)
			}
			got := fmt.Sprint(logged.Get("input-delay"), " ", logged.Get("predictor"), config.UDP.Inputs, logged.Get("bot"))
			if want := "1,4 neutral,repeat-last[bot masher, seed 4242 bot backstep, seed 7]"; got != want || config.UDP.MatchID != s.result.MatchID {
				t.Errorf("got %q of match %s", got, config.UDP.MatchID)
			}
			// The log alone gives the match again.
			again := s.Job.Job
			again.Recording = fixtures.Must(store.Inputs(s.Folder))
			again.Spec.SetRecording(again.Recording)
			if sum := simulated(t, again); sum != s.result.FinalChecksum {
				t.Errorf("the logged inputs give %s, not %s", sum, s.result.FinalChecksum)
			}
		}
	})
}

func TestTwoBuildsOfACorePlayAndAreBothLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		sides := []*side{n.side(t, hostAddress), n.side(t, guestAddress)}
		builds := [2]string{sim.Digest([]byte("x86")), sim.Digest([]byte("ARM"))}
		for i, s := range sides {
			s.Spec.Game.Core = &sim.Core{Name: "A core", Version: "1.0", SHA256: builds[i]}
		}
		playOut(sides...)
		mustAgree(sides[0], sides[1])
		for _, s := range sides {
			if got := s.result.Config.UDP.CoreSHA256; !slices.Equal(got, builds[:]) {
				t.Errorf("player %d logged the builds %q", s.Player, got)
			}
		}
	})
}

func TestAVanishedPeerIsATimeOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, began := newNetwork(), time.Now()
		n.lose = func(packet) bool { return time.Since(began) > time.Second }
		host, guest := n.pair(t, "timeout=2s")
		playOut(host, guest)
		host.mustEnd(telemetry.Timeout)
		guest.mustEnd(telemetry.Timeout)
		if took := host.ended.Sub(began); took < 3*time.Second || took > 3200*time.Millisecond || host.result.Frames < 55 {
			t.Errorf("it ended after %v and %d frames", took, host.result.Frames)
		}
	})
}

func TestLeavingTellsTheOtherSideAtOnce(t *testing.T) {
	full := errors.New("the disk is full")
	for _, cause := range []error{context.Canceled, full} {
		synctest.Test(t, func(t *testing.T) {
			host, guest := newNetwork().pair(t, "delay=300ms")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			host.Sink = telemetry.SinkFunc(func(r *telemetry.Record) error {
				if r.Type != telemetry.TypeFrame || r.Frame != 30 {
					return nil
				}
				if errors.Is(cause, full) {
					return full
				}
				cancel()
				return nil
			})
			host.start(ctx)
			guest.start(t.Context()).mustEnd(telemetry.Timeout)
			if !strings.Contains(guest.result.Reason, "peer 1 left") {
				t.Errorf("%v: %s", cause, guest.result.Reason)
			}
			if !errors.Is(cause, full) {
				host.mustEnd(telemetry.Interrupted)
			} else if !errors.Is(host.wait().err, full) {
				t.Errorf("the host ended with %v", host.err)
			}
		})
	}
}

func TestAFinalChecksumThatNeverCameIsSaid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, over := newNetwork(), make(chan struct{})
		n.lose = func(p packet) bool {
			select {
			case <-over:
				return p.from == guestAddress
			default:
				return false
			}
		}
		host, guest := n.pair(t)
		guest.Sink = telemetry.SinkFunc(func(r *telemetry.Record) error {
			if r.Type == telemetry.TypeChecksum && r.Frame == 180 {
				close(over)
			}
			return nil
		})
		playOut(host, guest)
		host.mustEnd(telemetry.Completed)
		if host.result.Compared || len(host.result.Warnings) != 1 {
			t.Errorf("compared: %v; warnings: %q", host.result.Compared, host.result.Warnings)
		}
	})
}

func TestALivePadIsReadAsItArrives(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, guest := newNetwork().pair(t)
		lines, pad := io.Pipe()
		guest.Live = input.NewLive(lines)
		host.start(t.Context())
		guest.start(t.Context())
		for _, line := range []string{"8001", "0100", "jump"} {
			time.Sleep(750 * time.Millisecond)
			fmt.Fprintln(pad, line)
		}
		mustAgree(host, guest)
		frames := fixtures.Must(store.Inputs(host.Folder)).Frames
		for frame, want := range map[int]uint16{40: 0, 50: 0x8000, 85: 0x8000, 95: 0x0100, 130: 0x0100, 140: 0} {
			if got := frames[frame][1]; got != want {
				t.Errorf("frame %d has %04x, want %04x", frame, got, want)
			}
		}
		if slices.ContainsFunc(frames, func(f sim.Inputs) bool { return f[1]&input.Reset != 0 }) || guest.timesTold("line 3") != 1 {
			t.Errorf("player 2 pressed reset, or was not told of the bad line once: %q", guest.told)
		}
	})
}

func TestBothSidesTraceADesyncToItsFrameAndChip(t *testing.T) {
	for _, c := range []struct {
		frame, from int
		settings    string
	}{
		{100, 100, "profile=combined"}, {0, 0, "loss=10%"}, {1, 1, ""}, {120, 120, ""}, {180, 180, ""},
		{77, 77, "checksum-interval=0 frames=500"}, {99, 97, "save-interval=4"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				n, trails := newNetwork(), 0
				n.lose = func(p packet) bool {
					if p.kind() == kindTrail {
						trails++
					}
					return p.kind() == kindTrail && trails < 4
				}
				host, guest := n.pair(t, strings.Fields(c.settings)...)
				guest.Spec.Fault = &sim.Fault{Peer: 2, Frame: c.frame, Field: "fighter1.health", Bit: 1}
				playOut(host, guest)
				want := desync.Range{From: c.from, To: c.frame}
				if c.from != c.frame {
					want.To = 100
				}
				for _, s := range []*side{host, guest} {
					s.mustEnd(telemetry.Desync)
					if e := s.result.Desync; *e.Frames != want || !slices.Contains(e.Chips, "fighter1") || len(e.Notes) != 2 {
						t.Errorf("player %d: %+v", s.Player, e)
					}
				}
				both := fixtures.Must(desync.DiffRuns(t.Context(), host.Folder, guest.Folder, 10))
				if both.Equal || *both.Frames != want || both.Differences[0].Field != "fighter1.health" {
					t.Errorf("diff of the folders: %+v", both.Explanation)
				}
			})
		})
	}
}

func TestWithoutTheOtherTrailTheChecksumsGiveTheRange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		n.lose = func(p packet) bool { return p.kind() == kindTrail }
		host, guest := n.pair(t, "inject-desync=frame=100,field=fighter1.health")
		playOut(host, guest)
		host.mustEnd(telemetry.Desync)
		if e := host.result.Desync; *e.Frames != (desync.Range{From: 61, To: 120}) || len(e.States) != 2 || host.timesTold("names peer 2") != 1 {
			t.Errorf("%+v\n%q", e, host.told)
		}
	})
}

package session

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/profiles"
)

func playOnArena(t *testing.T, settings string) Result {
	given := spec.Settings{{Name: "sim", Value: "arena"}}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		given = append(given, spec.Setting{Name: name, Value: value})
	}
	return fixtures.Must(Run(t.Context(), Job{Job: fixtures.Must(new(spec.Resolver).Match(given))}))
}

func TestAFrameIsDrawnOnlyIfSomethingLooks(t *testing.T) {
	for _, timed := range []bool{false, true} {
		var s stage
		if err := s.startGames(&Job{Job: fixtures.Must(new(spec.Resolver).Match(nil)), Timings: timed}); err != nil {
			t.Fatal(err)
		}
		for range 30 {
			if err := s.peers[0].Advance(sim.Inputs{}, true); err != nil {
				t.Fatal(err)
			}
		}
		if drawn := slices.Max(fixtures.Must(s.peers[0].Picture()).BGR555) > 0; drawn != timed {
			t.Errorf("with timings %v, drawn is %v", timed, drawn)
		}
	}
}

func TestStaggeredTicksSpareEachPlayerInTurn(t *testing.T) {
	for settings, spared := range map[string]float64{
		"delay=20ms": 0.5, "delay=54ms jitter=2ms": 0.5, "delay=45ms input-delay=1,4": 0.5, "delay=37ms late-start=0s,90ms skew-ppm=0,500": 0.5,
		// Here it would spare nothing, or bring a stall nearer.
		"delay=10ms": 0, "delay=30ms": 0, "profile=satellite": 0, "delay=37ms prediction-limit=2": 0, "delay=20ms prediction-limit=0": 0,
	} {
		usual, staggered := playOnArena(t, settings), playOnArena(t, settings+" stagger=true")
		for i, is := range staggered.Peers {
			was := usual.Peers[i]
			if math.Abs(was.MeanPredictionDepth-is.MeanPredictionDepth-spared) > 0.07 || is.Stalls > was.Stalls || is.FPS < was.FPS-0.1 ||
				staggered.FinalChecksum != usual.FinalChecksum {
				t.Errorf("%s, peer %d: a depth of %v at %v fps with %d stalls becomes %v at %v with %d",
					settings, is.Peer, was.MeanPredictionDepth, was.FPS, was.Stalls, is.MeanPredictionDepth, is.FPS, is.Stalls)
			}
		}
	}
}

func TestTheCompactWireChangesOnlyTheBytes(t *testing.T) {
	for _, profile := range profiles.BuiltIn() {
		for _, more := range []string{"input-delay=1", "input-delay=auto,2/6@100 checksum-interval=7 corrupt=5% duplicate=5%", "prediction-limit=0 loss=20%"} {
			settings := "frames=1500 profile=" + profile + " " + more
			usual, compact := playOnArena(t, settings), playOnArena(t, settings+" compact-wire=true")
			for i := range compact.Peers {
				was, is := &usual.Peers[i], &compact.Peers[i]
				if is.BytesSent*10 > was.BytesSent*6 {
					t.Errorf("%s %s: %d bytes become %d", profile, more, was.BytesSent, is.BytesSent)
				}
				is.BytesSent, is.BandwidthKbps = was.BytesSent, was.BandwidthKbps
			}
			if !reflect.DeepEqual(usual.Summary, compact.Summary) {
				t.Errorf("%s %s: the figures differ:\n%+v\n%+v", profile, more, usual.Summary, compact.Summary)
			}
		}
	}
}

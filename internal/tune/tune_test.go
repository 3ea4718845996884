package tune

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const none = -1

// request is ten seconds of the arena, with settings as "name=value".
func request(t *testing.T, limits Limits, settings ...string) Request {
	game := fixtures.Must(games.Open(sim.Source{Kind: sim.Arena}))
	job := session.Job{Job: spec.Job{Game: game, Spec: spec.New(game, 600)}}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if err := job.Spec.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return Request{Job: job, Limits: limits, Seeds: 2}
}

func TestTheSearchFindsWhatTryingEverythingFinds(t *testing.T) {
	r := request(t, Limits{none, 0, 45, none, nil}, "profile=combined", "frame-cost=6ms", "silent-frame-cost=8ms")
	result := fixtures.Must(Run(t.Context(), r))
	s := search{arena: r.Job, requirements: r.Limits.requirements(r.Job.Spec.Rate), seeds: r.Seeds}
	for delay := range MaxDelay {
		for limit := range 10 {
			if p := fixtures.Must(s.measure(t.Context(), delay, limit)); p.Met {
				got := result.Recommended
				if delay == 0 || got.InputDelay != delay || got.PredictionLimit != limit+1 || result.Failure() != nil {
					t.Errorf("recommended %d/%d (%v), and the first that meets the limits is %d/%d",
						got.InputDelay, got.PredictionLimit, result.Failure(), delay, limit)
				}
				return
			}
		}
	}
	t.Error("nothing meets the limits")
}

func TestLimitsAndPreferenceDecideTheDelay(t *testing.T) {
	// 90 ms is five frames and a part: six to hide, by delay or by rollback.
	link := []string{"delay=90ms", "frame-cost=1ms", "silent-frame-cost=1ms"}
	for _, c := range []struct {
		limits    Limits
		preferCPU bool
		delay     int
	}{
		{Limits{50, 0, 80, none, nil}, false, 0},
		{Limits{50, 0, 80, none, nil}, true, 3},
		{Limits{none, 0, 80, 2, nil}, false, 4},
		{Limits{none, 0, 80, none, nil}, true, 6},
	} {
		r := request(t, c.limits, link...)
		r.PreferCPU = c.preferCPU
		result := fixtures.Must(Run(t.Context(), r))
		falling := slices.IsSortedFunc(result.Frontier, func(a, b *Point) int { return cmp.Compare(b.mean(cpuLoad), a.mean(cpuLoad)) })
		if result.Recommended.InputDelay != c.delay || !result.Met || !falling || !slices.Contains(result.Frontier, result.Recommended) {
			t.Errorf("%+v: got %+v", c, result.Recommended)
		}
	}
}

func TestTheNearestMissesOnlyWhatItMust(t *testing.T) {
	result := fixtures.Must(Run(t.Context(), request(t, Limits{20, 0, 80, 2, nil}, "delay=90ms")))
	best := result.Recommended
	if result.Met || result.Failure() == nil || len(best.Misses) != 1 || best.InputDelay != 1 || best.Misses[0] != (Miss{"max_rollback_depth<=2", 5}) {
		t.Errorf("%+v", best)
	}
}

func TestASlowComputerIsCaughtWithoutAStall(t *testing.T) {
	result := fixtures.Must(Run(t.Context(), request(t, Limits{none, 5, 100, none, nil}, "frame-cost=20ms")))
	if misses := result.Recommended.Misses; result.Met || !strings.HasPrefix(misses[len(misses)-1].Requirement, "fps>=") {
		t.Errorf("%+v", result.Recommended)
	}
}

func TestUnderBackstepTheHostPays(t *testing.T) {
	result := fixtures.Must(Run(t.Context(), request(t, Limits{none, 5, 80, none, nil}, "profile=transcontinental", "protocol=backstep")))
	if text := strings.Join(result.WhoPays, " "); !strings.Contains(text, "Player 2 pays more") {
		t.Error(text)
	}
}

func TestMeasuringKeepsTheCostsGiven(t *testing.T) {
	job := request(t, Limits{}, "frame-cost=3ms,0", "save-cost=2ms").Job
	before := job.Spec.Profile
	if !fixtures.Must(MeasureCosts(t.Context(), &job)) || job.Spec.Profile.Peer1 != before.Peer1 || job.Spec.Profile.Peer2.SaveCost != before.Peer2.SaveCost {
		t.Errorf("%+v", job.Spec.Profile)
	}
}

func TestATraceIsPlayedWholeUpToALimit(t *testing.T) {
	for probes, want := range map[int][3]int{5: {600, 300, 0}, 100: {6009, 6009, 0}, 5000: {36059, 300494, 0}, 9000: {36059, 432711, 1}} {
		s := request(t, Limits{}).Job.Spec
		s.Profile.Trace = &impair.Trace{Interval: 1e9, DelaysUS: make([]int32, probes)}
		if whole, warnings := CoverTrace(&s); [3]int{s.Frames, whole, len(warnings)} != want {
			t.Errorf("%d probes: %d of %d frames, %q", probes, s.Frames, whole, warnings)
		}
	}
}

func TestAnOutageIsNotAnsweredWithLag(t *testing.T) {
	r := request(t, Limits{none, 5, 80, none, nil}, "delay=20ms", "phase=start=2s,duration=3s,loss=100%")
	result := fixtures.Must(Run(t.Context(), r))
	if result.Met || result.Recommended.InputDelay > 0 || !strings.Contains(strings.Join(result.WhoPays, " "), "goes dark for up to 3.0 s") {
		t.Errorf("%+v %q", result.Recommended, result.WhoPays)
	}
}

func TestTroubleAfterTheSearchedPartIsReported(t *testing.T) {
	r := request(t, Limits{none, 5, 80, none, nil}, "delay=20ms", "phase=start=12s,duration=3s,loss=100%")
	for frames, holds := range map[int]bool{660: true, 1200: false} {
		r.TraceFrames = frames
		result := fixtures.Must(Run(t.Context(), r))
		if !result.Met || result.WholeTrace.Met != holds || (result.Failure() == nil) != holds {
			t.Errorf("%d frames: %+v, %v", frames, result.WholeTrace.Point, result.Failure())
		}
	}
}

func TestOnlyCompletedMatchesAreAveraged(t *testing.T) {
	ended := func(outcome telemetry.Outcome, fps float64) telemetry.Summary {
		return telemetry.Summary{Outcome: outcome, Peers: []telemetry.PeerSummary{{Peer: 1, FPS: fps}, {Peer: 2, FPS: fps}}}
	}
	var p Point
	p.average([]telemetry.Summary{ended(telemetry.Completed, 60), ended(telemetry.Timeout, 10), ended(telemetry.Desync, 20)})
	if fps := p.Figures["fps"]; fps.N != 1 || fps.Mean != 60 || p.Timeouts != 1 || p.Desyncs != 1 {
		t.Errorf("%+v", p)
	}
}

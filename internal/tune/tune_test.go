package tune

import (
	"cmp"
	"fmt"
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
	job := spec.Job{Game: game, Spec: spec.New(game, 600)}
	for _, setting := range append([]string{"frame-cost=1us", "silent-frame-cost=1us"}, settings...) {
		name, value, _ := strings.Cut(setting, "=")
		if err := job.Spec.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return Request{Jobs: []spec.Job{job}, Limits: limits, Seeds: 2}
}

func TestTheSearchFindsWhatTryingEverythingFinds(t *testing.T) {
	r := request(t, Limits{none, 0, 45, none, none, nil}, "profile=combined", "frame-cost=6ms", "silent-frame-cost=8ms")
	result := fixtures.Must(Run(t.Context(), r))
	s := search{links: []*Link{fixtures.Must(newLink(r.Jobs[0], r.Limits))}, seeds: r.Seeds}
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
		{Limits{50, 0, 80, none, none, nil}, false, 0},
		{Limits{50, 0, 80, none, none, nil}, true, 3},
		{Limits{none, 0, 80, 2, none, nil}, false, 4},
		{Limits{none, 0, 80, none, none, nil}, true, 6},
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
	result := fixtures.Must(Run(t.Context(), request(t, Limits{20, 0, 80, 2, none, nil}, "delay=90ms")))
	best := result.Recommended
	if result.Met || result.Failure() == nil || len(best.Misses) != 1 || best.InputDelay != 1 || best.Misses[0] != (Miss{Requirement: "max_rollback_depth<=2", Worst: 5}) {
		t.Errorf("%+v", best)
	}
}

func TestASlowComputerIsCaughtWithoutAStall(t *testing.T) {
	result := fixtures.Must(Run(t.Context(), request(t, Limits{none, 5, 100, none, none, nil}, "frame-cost=20ms")))
	if misses := result.Recommended.Misses; result.Met || !strings.HasPrefix(misses[len(misses)-1].Requirement, "fps>=") {
		t.Errorf("%+v", result.Recommended)
	}
}

func TestUnderBackstepTheHostPays(t *testing.T) {
	result := fixtures.Must(Run(t.Context(), request(t, Limits{none, 5, 80, none, none, nil}, "profile=transcontinental", "protocol=backstep")))
	if text := strings.Join(result.WhoPays, " "); !strings.Contains(text, "Player 2 pays more") {
		t.Error(text)
	}
}

func TestMeasuringKeepsTheCostsGiven(t *testing.T) {
	jobs := request(t, Limits{}, "frame-cost=3ms,0", "save-cost=2ms").Jobs
	job, before := &jobs[0], jobs[0].Spec.Profile
	if !fixtures.Must(measureCosts(t.Context(), jobs)) || job.Spec.Profile.Peer1 != before.Peer1 || job.Spec.Profile.Peer2.SaveCost != before.Peer2.SaveCost {
		t.Errorf("%+v", job.Spec.Profile)
	}
}

func TestAnOutageIsNotAnsweredWithLag(t *testing.T) {
	r := request(t, Limits{none, 5, 80, none, none, nil}, "delay=20ms", "phase=start=2s,duration=3s,loss=100%")
	result := fixtures.Must(Run(t.Context(), r))
	if result.Met || result.Recommended.InputDelay > 0 || !strings.Contains(strings.Join(result.WhoPays, " "), "goes dark for up to 3.0 s") {
		t.Errorf("%+v %q", result.Recommended, result.WhoPays)
	}
}

func TestTroubleThatTheSeedsMissedIsReported(t *testing.T) {
	for probes, holds := range map[int]bool{11: true, 20: false} {
		r := request(t, Limits{none, 5, 80, none, none, nil})
		delays := slices.Repeat([]int32{40_000}, 20)
		delays[12], delays[13] = impair.LostProbe, impair.LostProbe
		r.Jobs[0].Spec.Profile.Trace, r.WholeTraces = &impair.Trace{Interval: 1e9, DelaysUS: delays[:probes]}, true
		result := fixtures.Must(Run(t.Context(), r))
		if !result.Met || result.WholeTrace.Met != holds || (result.Failure() == nil) != holds {
			t.Errorf("%d probes: %+v, %v", probes, result.WholeTrace.Point, result.Failure())
		}
	}
}

func TestAMaximumIsTheLargestOfAnySeed(t *testing.T) {
	r := request(t, Limits{none, 5, 80, none, none, nil}, "delay=60ms", "jitter=40ms", "loss=20%")
	r.Seeds = 6
	result := fixtures.Must(Run(t.Context(), r))
	job, most := session.Job{Job: r.Jobs[0]}, 0
	result.Recommended.apply(&job.Spec)
	for range r.Seeds {
		most = max(most, fixtures.Must(session.Run(t.Context(), job)).Peers[0].MaxRollbackDepth)
		job.Spec.Seed++
	}
	if mean := result.Recommended.Peers[0][deepest.Name].Mean; mean+0.5 >= float64(most) {
		t.Fatalf("the mean of the maxima, %v, is too near %d to tell them apart", mean, most)
	}
	if !strings.Contains(result.WhoPays[1], fmt.Sprintf("up to %d deep", most)) {
		t.Errorf("%s; the deepest is %d", result.WhoPays[1], most)
	}
}

func TestOneSettingMeetsEveryLink(t *testing.T) {
	// One link needs the delay, and the other the limit.
	limits := Limits{none, 0, 80, 7, none, nil}
	r := request(t, limits, "delay=150ms")
	r.Jobs = append(r.Jobs, request(t, limits, "delay=5ms", "phase=start=3s,duration=130ms,loss=100%").Jobs[0])
	result := fixtures.Must(Run(t.Context(), r))
	best, near, far := result.Recommended, result.Links[0], result.Links[1]
	if !result.Met || near.RTTMedianMS > far.RTTMedianMS || far.Alone.InputDelay == 0 || best.InputDelay < max(near.Alone.InputDelay, far.Alone.InputDelay) {
		t.Fatalf("%+v for %+v and %+v", best, near.Alone, far.Alone)
	}
	for _, job := range r.Jobs {
		if p := fixtures.Must(play(t.Context(), session.Job{Job: job}, r.Seeds, best.InputDelay, best.PredictionLimit, far.requirements)); !p.Met {
			t.Errorf("it misses %+v", p.Misses)
		}
	}
}

func TestALimitOnWhatWasNotMeasuredIsMissed(t *testing.T) {
	result := fixtures.Must(Run(t.Context(), request(t, Limits{none, 5, none, none, 5, nil}, "frame-cost=0", "silent-frame-cost=0")))
	if result.Met || !result.Recommended.Misses[0].Unmeasured {
		t.Errorf("%+v", result.Recommended)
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

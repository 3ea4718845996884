package fuzz

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	// One match in splitOdds is drawn for the promise about splits.
	splitOdds = 5
	// steadyJitter is the most at which two matches on one link can be compared:
	// an input travels in another packet under another delay, and meets other luck.
	steadyJitter = 3 * time.Millisecond
	// splitTolerance is the share of the frame rate that such luck may cost.
	splitTolerance = 0.02
)

// drawSplit draws unequal delays on a steady link that uses up most of what they
// and the prediction limit allow.
func (d *dice) drawSplit() {
	const millisPerFrame = matchMillis / float64(matchFrames)
	each, limit := d.Between(1, 12), d.small(0, 10)
	first := d.Between(0, 2*each)
	d.add("input-delay", fmt.Sprintf("%d,%d", first, 2*each-first))
	d.add("prediction-limit", strconv.FormatInt(limit, 10))
	covered := int64(float64(2*(each+limit)) * millisPerFrame)
	trip := covered * d.Between(70, 100) / 100
	out := trip * d.Between(30, 70) / 100
	d.add("from1.delay", fmt.Sprintf("%dms", out))
	d.add("from2.delay", fmt.Sprintf("%dms", trip-out))
	d.maybe(2, "jitter", d.number(1, steadyJitter.Milliseconds())+"ms")
	d.maybe(4, "peer"+d.oneOf("1", "2")+".skew_ppm", d.oneOf("", "-")+d.number(0, 1000))
	d.maybe(4, "save-interval", d.number(2, 20))
}

// evenTwin is the same match with its total of input delay split evenly, if the
// two can be compared.
func evenTwin(s spec.Spec) (twin spec.Spec, comparable bool) {
	one, two := s.Players[0].InputDelay, s.Players[1].InputDelay
	fixed := !one.Auto && !two.Auto && len(one.Changes)+len(two.Changes) == 0
	// In a shorter match a single stall outweighs the tolerance.
	if !fixed || one.Frames == two.Frames || s.Frames < matchFrames || s.Protocol == spec.BackstepProtocol || !steady(s.Profile) || s.Links != nil || s.LinkPhases != nil {
		return s, false
	}
	each := (one.Frames + two.Frames) / 2
	s.Players[0].InputDelay.Frames, s.Players[1].InputDelay.Frames = each, each
	return s, true
}

func steady(p impair.Profile) bool {
	for _, path := range []impair.Path{p.From1, p.From2} {
		plain := impair.Conditions{Delay: path.Delay, Jitter: min(path.Jitter, impair.Duration(steadyJitter))}
		if path.Conditions != plain || len(path.Phases) > 0 {
			return false
		}
	}
	return p.Peer1 == impair.Peer{SkewPPM: p.Peer1.SkewPPM} && p.Peer2 == impair.Peer{SkewPPM: p.Peer2.SkewPPM}
}

// checkSplit holds a completed match against its even twin.
func checkSplit(ctx context.Context, game *sim.Game, s spec.Spec, summary telemetry.Summary) finding {
	twin, comparable := evenTwin(s)
	if !comparable {
		return finding{}
	}
	even, err := session.Run(ctx, session.Job{Job: spec.Job{Spec: twin, Game: game}})
	if err != nil {
		return finding{Kind: Crash, Detail: err.Error()}
	}
	return judgeSplit(summary, even.Summary, twin.Get("input-delay"))
}

func judgeSplit(split, even telemetry.Summary, evenDelay string) finding {
	// On a link that is too long, even equal delays settle into one of several
	// rhythms of stalls, and the start decides which.
	if slices.ContainsFunc(even.Peers, func(p telemetry.PeerSummary) bool { return p.Stalls > 0 }) {
		return finding{}
	}
	rate, _ := figure.Named("fps")
	got, _ := rate.Worse(split)
	want, _ := rate.Worse(even)
	const hundredths = 100
	least := math.Floor(want*(1-splitTolerance)*hundredths) / hundredths
	if got >= least {
		return finding{}
	}
	return finding{
		Kind: UnevenSplit, Detail: fmt.Sprintf("it plays at %.2f fps, but with an input delay of %s on both sides at %.2f", got, evenDelay, want),
		gate: []string{"--require", "fps>=" + rate.Format(least)},
	}
}

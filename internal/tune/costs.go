package tune

import (
	"cmp"
	"context"
	"time"

	"github.com/snesbench/snesbench/internal/bench"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/impair"
)

func costsOf(host impair.Peer) spec.Costs {
	micros := func(d impair.Duration) float64 { return float64(d) / float64(time.Microsecond) }
	return spec.Costs{
		Frame: micros(host.FrameCost), SilentFrame: micros(host.SilentFrameCost),
		Save: micros(host.SaveCost), Load: micros(host.LoadCost), Checksum: micros(host.ChecksumCost),
	}
}

// measureCosts times the game on this host for each peer whose frames have no
// cost yet, and reports whether there was one. Costs already given stay.
func measureCosts(ctx context.Context, jobs []spec.Job) (bool, error) {
	var hosts []*impair.Peer
	for i := range jobs {
		s := &jobs[i].Spec
		for _, host := range append([]*impair.Peer{&s.Profile.Peer1, &s.Profile.Peer2}, s.Computers[:]...) {
			if host != nil && host.FrameCost == 0 {
				hosts = append(hosts, host)
			}
		}
	}
	if hosts == nil {
		return false, nil
	}
	const warmup, measured, repeats = 300, 120, 5
	result, err := bench.Run(ctx, bench.Job{Game: jobs[0].Game, Feed: jobs[0].Feed(), Frames: warmup + measured, Warmup: warmup, Repeats: repeats})
	best := result.Undisturbed
	// A cost of 0 would pass for one that was never measured.
	fill := func(cost *impair.Duration, micros float64) {
		*cost = cmp.Or(*cost, impair.Duration(time.Duration(max(micros, 1)*float64(time.Microsecond)).Round(time.Microsecond)))
	}
	for _, host := range hosts {
		fill(&host.FrameCost, best.Frame)
		fill(&host.SilentFrameCost, best.SilentFrame)
		fill(&host.SaveCost, best.Save)
		fill(&host.LoadCost, best.Load)
		fill(&host.ChecksumCost, best.Checksum)
	}
	return true, err
}

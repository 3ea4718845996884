package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/spec"
)

// weighRunAhead searches once for each amount of running ahead that is allowed
// and safe, and gives the search whose recommendation feels quickest.
func weighRunAhead(ctx context.Context, request Request) (Result, error) {
	first := request.Jobs[0]
	allowed := first.Spec.RunAhead(1)
	for player := range first.Game.Players() {
		allowed = min(allowed, first.Spec.RunAhead(player+1))
	}
	searches := make([]Result, min(allowed, first.GameLag.Safe())+1)
	var points []*Point
	tried := 0
	for frames := range searches {
		r := &searches[frames]
		if err := r.addLinks(runningAhead(request.Jobs, frames), request); err != nil {
			return Result{}, err
		}
		if err := r.search(ctx, request); err != nil {
			return Result{}, err
		}
		points, tried = append(points, r.Recommended), tried+r.Tried
	}
	best := searches[quickest(points, request.PreferCPU).RunAhead]
	if best.Tried = tried; len(points) > 1 {
		best.RunAheads = points
	}
	if safe := len(searches) - 1; first.Spec.RunsAhead() && first.Spec.Get("run-ahead") != fmt.Sprint(safe) {
		best.warn([]string{fmt.Sprintf("run-ahead was weighed only up to %d, the same for every player: `snesbench lag` says that %d is safe in this game",
			safe, first.GameLag.Safe())})
	}
	return best, nil
}

func runningAhead(jobs []spec.Job, frames int) []spec.Job {
	jobs = slices.Clone(jobs)
	for i := range jobs {
		for player := range jobs[i].Game.Players() {
			jobs[i].SetRunAhead(player+1, frames)
		}
	}
	return jobs
}

// quickest takes a frame of running ahead to be worth one of input delay, and the
// first of equals. If no point meets the limits, it is the first: running ahead only adds work.
func quickest(points []*Point, preferCPU bool) *Point {
	met := slices.DeleteFunc(slices.Clone(points), func(p *Point) bool { return !p.Met })
	if len(met) == 0 {
		return points[0]
	}
	return slices.MinFunc(met, func(a, b *Point) int {
		if preferCPU {
			return cmp.Compare(a.mean(cpuLoad), b.mean(cpuLoad))
		}
		return cmp.Compare(a.InputDelay-a.RunAhead, b.InputDelay-b.RunAhead)
	})
}

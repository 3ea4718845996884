package tune

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/snesbench/snesbench/internal/figure"
)

// The search goes up to half a second of input delay, and as much of prediction.
const (
	MaxDelay = 30
	MaxLimit = 30
)

// search looks for settings that suit all of its links.
type search struct {
	links []*Link
	seeds int
	// The input delays from firstDelay up to, and not including, delays are tried.
	firstDelay, delays int
}

func (s *search) measure(ctx context.Context, delay, limit int) (*Point, error) {
	var points []*Point
	var names []string
	for _, link := range s.links {
		p, err := link.measure(ctx, s.seeds, delay, limit)
		if err != nil || len(s.links) == 1 {
			return p, err
		}
		points, names = append(points, p), append(names, link.Name)
	}
	return combine(points, names), nil
}

// run gives, for each delay, the points that were tried, by rising limit.
func (s *search) run(ctx context.Context, progress func(delays int)) ([][]*Point, error) {
	rows := make([][]*Point, s.delays-s.firstDelay)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var done atomic.Int32
	for i := range rows {
		group.Go(func() (err error) {
			rows[i], err = s.tryLimits(ctx, s.firstDelay+i)
			progress(int(done.Add(1)))
			return err
		})
	}
	return rows, group.Wait()
}

// tryLimits bisects for the lowest limit at which the peers wait little enough,
// since a higher one only allows deeper rollbacks. It tries the next one too.
func (s *search) tryLimits(ctx context.Context, delay int) ([]*Point, error) {
	var row []*Point
	var failure error
	try := func(limit int) *Point {
		if i := slices.IndexFunc(row, func(p *Point) bool { return p.PredictionLimit == limit }); i >= 0 {
			return row[i]
		}
		p, err := s.measure(ctx, delay, limit)
		if err != nil {
			failure = err
			return &Point{}
		}
		row = append(row, p)
		return p
	}
	low, high := 0, MaxLimit
	if top := try(high); top.waits {
		// No limit is enough. Lower ones may still come nearer on the other counts.
		for limit := 0; limit < high; limit = max(2*limit, 1) {
			try(limit)
		}
	} else {
		// Most rollbacks stay far below the top, so look first where they ended.
		next := min(int(top.mean(deepest))+1, high)
		for ; low < high && failure == nil; next = (low + high) / 2 {
			if try(next).waits {
				low = next + 1
			} else {
				high = next
			}
		}
		try(min(high+1, MaxLimit))
	}
	slices.SortFunc(row, func(a, b *Point) int { return cmp.Compare(a.PredictionLimit, b.PredictionLimit) })
	return row, failure
}

// pick is a delay's lowest limit that is good, or the next if that is good too:
// a frame to spare costs nothing until a match needs it.
func pick(row []*Point, good func(*Point) bool) *Point {
	i := slices.IndexFunc(row, good)
	if i < 0 {
		return nil
	}
	if i+1 < len(row) && row[i+1].PredictionLimit == row[i].PredictionLimit+1 && good(row[i+1]) {
		i++
	}
	return row[i]
}

// nearest is the first point that misses hardly more than the best one. Where
// a link has outages, more delay always helps a little, and is not worth it.
func nearest(points []*Point) *Point {
	const hardlyMore = 1.05
	least := slices.MinFunc(points, func(a, b *Point) int {
		return cmp.Or(cmp.Compare(b.Completed(), a.Completed()), cmp.Compare(a.distance, b.distance))
	})
	return points[slices.IndexFunc(points, func(p *Point) bool {
		return p.Completed() == least.Completed() && p.distance <= least.distance*hardlyMore
	})]
}

// choose gives the recommendation and the frontier. The frontier has each
// delay's best limit, even past the limits on lag and CPU, to show what they cost.
func choose(rows [][]*Point, preferCPU bool) (best *Point, frontier []*Point) {
	var met, smooth, rough []*Point
	for _, row := range rows {
		if p := pick(row, func(p *Point) bool { return p.Met }); p != nil {
			met, smooth = append(met, p), append(smooth, p)
		} else if p := pick(row, func(p *Point) bool { return !p.waits }); p != nil {
			smooth = append(smooth, p)
		} else {
			rough = append(rough, nearest(row))
		}
	}
	if smooth == nil {
		smooth = rough
	}
	frontier = figure.Frontier(smooth, lagAndWork)
	switch {
	case met == nil:
		return nearest(slices.Concat(rows...)), frontier
	case preferCPU:
		cheapest := figure.Frontier(met, lagAndWork)
		return cheapest[len(cheapest)-1], frontier
	}
	return met[0], frontier
}

// lagAndWork falls back on the frames re-run for a game that costs next to nothing.
func lagAndWork(p *Point) (lag, work float64) {
	const tieBreak = 1e-3
	if p.Completed() == 0 {
		return float64(p.InputDelay), math.Inf(1)
	}
	return float64(p.InputDelay), p.mean(cpuLoad) + tieBreak*p.mean(rerunRatio)
}

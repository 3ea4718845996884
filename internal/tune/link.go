package tune

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/external"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/impair"
)

// longestCheck is how much of a trace the winner is played through.
const longestCheck = 2 * time.Hour

// Link is one link of the request, and what would suit it alone.
type Link struct {
	Name        string  `json:"name"`
	RTTMedianMS float64 `json:"rtt_median_ms"`
	RTTP99MS    float64 `json:"rtt_p99_ms"`
	// Description has the round trip, loss and capacity of its slowest pair in words.
	Description string `json:"description"`
	// Alone is the nearest point if none meets the limits on this link.
	Alone *Point `json:"recommended"`
	// Command plays the recommendation for all links on this one, gated on the limits.
	Command string `json:"command"`

	// job is the real game's, and arena the same match on its stand-in.
	job, arena   session.Job
	requirements []figure.Requirement
	// delays is how many input delays are worth trying, from 0.
	delays int

	mutex  sync.Mutex
	played map[[2]int]*Point
}

func newLink(job spec.Job, limits Limits) (_ *Link, err error) {
	l := &Link{Name: job.Spec.Profile.Name, job: session.Job{Job: job}, requirements: limits.requirements(job.Spec.Rate), played: map[[2]int]*Point{}}
	if flags := job.Origin.Link; flags != nil && flags[0] == "--netem" {
		l.Name = flags[1]
	}
	for _, own := range job.Spec.Links {
		l.Name += " with " + own.Name
	}
	measured := slowestPair(job.Spec)
	l.RTTMedianMS, l.RTTP99MS = milliseconds(measured.RoundTrip.Median), milliseconds(measured.RoundTrip.P99)
	if l.Description = measured.String(); job.Game.Players() > 2 {
		l.Description = "on its slowest pair, " + l.Description
	}
	// A little past the delay that hides nearly every packet's way.
	const spare = 2
	oneWay := max(measured.From1.P99, measured.From2.P99).Seconds()
	l.delays = int(min(math.Ceil(oneWay/tickSeconds(job.Spec.Rate))+spare, MaxDelay)) + 1
	l.arena, err = onArena(l.job)
	return l, err
}

// slowestPair measures the link between the two players who are furthest apart.
func slowestPair(s spec.Spec) impair.Measurement {
	if s.Links == nil && s.LinkPhases == nil {
		return s.Profile.Measure(s.Seed)
	}
	slowest := s.LinkOf(1, 2).Profile.Measure(s.Seed)
	for b := 3; b <= s.Game.Players(); b++ {
		for a := 1; a < b; a++ {
			if pair := s.LinkOf(a, b).Profile.Measure(s.Seed); pair.RoundTrip.P99 > slowest.RoundTrip.P99 {
				slowest = pair
			}
		}
	}
	return slowest
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// onArena keeps the real game's rate of frames.
func onArena(job session.Job) (_ session.Job, err error) {
	if job.Game.Controls != nil { // its inputs decide the rollbacks, and the arena takes only pads
		job.Game, job.Progress = external.StandIn(job.Game), nil
		return job, nil
	}
	if job.Game, err = games.Open(sim.Source{Kind: sim.Arena, Players: job.Game.Players()}); err == nil {
		job.Spec.Game, job.Progress = job.Game.Description, nil
	}
	return job, err
}

// measure plays each pair of settings once, for this link's search and for that of all links.
func (l *Link) measure(ctx context.Context, seeds, delay, limit int) (p *Point, err error) {
	key := [2]int{delay, limit}
	l.mutex.Lock()
	p = l.played[key]
	l.mutex.Unlock()
	if p != nil {
		return p, nil
	}
	if p, err = play(ctx, l.arena, seeds, delay, limit, l.requirements); err == nil {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.played[key] = p
	}
	return p, err
}

// WholeTrace is the recommendation played through a long trace, on one seed.
type WholeTrace struct {
	Link   string `json:"link"`
	Frames int    `json:"frames"`
	*Point
}

// playThrough finds trouble in a trace that the seeds' stretches missed. It
// gives nil for a link that has no more than those.
func (l *Link) playThrough(ctx context.Context, p *Point) (_ *WholeTrace, warnings []string, _ error) {
	job, length := l.arena, l.arena.Spec.Profile.Loop()
	frames := int(min(length, longestCheck).Seconds() / tickSeconds(job.Spec.Rate))
	if frames <= job.Spec.Frames {
		return nil, nil, nil
	}
	if length > longestCheck {
		warnings = []string{fmt.Sprintf("%s: the trace lasts %.0f s, and the winner is played through only %.0f of them",
			l.Name, length.Seconds(), longestCheck.Seconds())}
	}
	job.Spec.Frames = frames
	played, err := play(ctx, job, 1, p.InputDelay, p.PredictionLimit, l.requirements)
	return &WholeTrace{l.Name, frames, played}, warnings, err
}

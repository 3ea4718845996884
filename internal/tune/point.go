package tune

import (
	"cmp"
	"context"
	"slices"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Point is one pair of settings, played on every seed.
type Point struct {
	InputDelay      int `json:"input_delay"`
	PredictionLimit int `json:"prediction_limit"`
	// Met says that every match completed within every limit.
	Met bool `json:"met"`
	figure.Tally
	// Misses has each limit that some seed broke.
	Misses []Miss `json:"misses,omitempty"`
	// Figures are those of the worse peer of each completed match, and Peers those of each peer.
	Figures map[string]figure.Estimate    `json:"figures"`
	Peers   [2]map[string]figure.Estimate `json:"peers"`

	// distance is how far the point is from meeting the limits.
	distance float64
	// waits says that a higher prediction limit would bring it nearer.
	waits bool
}

// Miss is a limit, and the worst value that a seed gave.
type Miss struct {
	Requirement string  `json:"requirement"`
	Worst       float64 `json:"worst"`
}

var reported = []figure.Figure{inputLag, cpuLoad, stallRate, frameRate, deepest, rollbacks, rerunRatio, rightInput}

func (p *Point) mean(f figure.Figure) float64 { return p.Figures[f.Name].Mean }

func (p *Point) apply(s *spec.Spec) {
	for i := range s.Players {
		s.Players[i].InputDelay = rollback.Delay{Frames: p.InputDelay}
	}
	s.PredictionLimit = p.PredictionLimit
}

func (s *search) measure(ctx context.Context, delay, limit int) (*Point, error) {
	p, job := &Point{InputDelay: delay, PredictionLimit: limit}, s.arena
	p.apply(&job.Spec)
	matches := make([]telemetry.Summary, s.seeds)
	for i := range matches {
		job.Spec.Seed = s.arena.Spec.Seed + uint64(i)
		result, err := session.Run(ctx, job)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		matches[i] = result.Summary
	}
	p.average(matches)
	s.judge(p, matches)
	return p, nil
}

func (p *Point) average(matches []telemetry.Summary) {
	fold := figure.NewFold(reported)
	for i := range matches {
		fold.Add(&matches[i], nil)
	}
	p.Tally, p.Figures, p.Peers = fold.Tally, map[string]figure.Estimate{}, [2]map[string]figure.Estimate{{}, {}}
	for name, means := range fold.Means() {
		p.Figures[name], p.Peers[0][name], p.Peers[1][name] = means.Worse, means.Peers[0], means.Peers[1]
	}
}

func (s *search) judge(p *Point, matches []telemetry.Summary) {
	p.waits = p.Timeouts > 0
	for _, r := range s.requirements {
		miss, most := Miss{Requirement: r.String()}, 0.0
		for _, match := range matches {
			if value, _ := r.Figure.Worse(match); match.Outcome == telemetry.Completed && excess(r, value) > most {
				miss.Worst, most = value, excess(r, value)
			}
		}
		if most > 0 {
			p.Misses, p.distance = append(p.Misses, miss), p.distance+most
			p.waits = p.waits || slices.Contains(waiting, r.Figure)
		}
	}
	p.Met = p.Completed() == p.Runs && p.Misses == nil
}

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
	Met      bool `json:"met"`
	Timeouts int  `json:"timeouts"`
	// Misses has each limit that some seed broke.
	Misses []Miss `json:"misses,omitempty"`
	// Figures are those of the worse peer of each match, and Peers those of each peer.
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
		if matches[i] = result.Summary; result.Outcome != telemetry.Completed {
			p.Timeouts++
		}
	}
	p.average(matches)
	s.judge(p, matches)
	return p, nil
}

func (p *Point) average(matches []telemetry.Summary) {
	p.Figures, p.Peers = map[string]figure.Estimate{}, [2]map[string]figure.Estimate{{}, {}}
	for _, f := range reported {
		var worse figure.Sample
		var peers [2]figure.Sample
		for _, match := range matches {
			value, _ := f.Worse(match)
			worse.Add(value)
			for i := range peers {
				value, _ = f.Of(&match.Peers[i])
				peers[i].Add(value)
			}
		}
		p.Figures[f.Name], p.Peers[0][f.Name], p.Peers[1][f.Name] = worse.Estimate(), peers[0].Estimate(), peers[1].Estimate()
	}
}

func (s *search) judge(p *Point, matches []telemetry.Summary) {
	p.waits = p.Timeouts > 0
	for _, r := range s.requirements {
		miss, most := Miss{Requirement: r.String()}, 0.0
		for _, match := range matches {
			if value, _ := r.Figure.Worse(match); excess(r, value) > most {
				miss.Worst, most = value, excess(r, value)
			}
		}
		if most > 0 {
			p.Misses, p.distance = append(p.Misses, miss), p.distance+most
			p.waits = p.waits || slices.Contains(waiting, r.Figure)
		}
	}
	p.Met = p.Timeouts == 0 && p.Misses == nil
}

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

// Point is one pair of settings, played on every seed. Over several links, it
// has each figure from the link on which that is worst.
type Point struct {
	InputDelay      int `json:"input_delay"`
	PredictionLimit int `json:"prediction_limit"`
	RunAhead        int `json:"run_ahead,omitempty"`
	// Met says that every match completed within every limit.
	Met bool `json:"met"`
	figure.Tally
	// Misses has each limit that some seed broke.
	Misses []Miss `json:"misses,omitempty"`
	// Figures are those of the worse peer of each completed match, and Peers those of each peer.
	Figures map[string]figure.Estimate   `json:"figures"`
	Peers   []map[string]figure.Estimate `json:"peers"`
	// Deepest is each peer's deepest rollback on any seed.
	Deepest []int `json:"deepest_rollback"`

	// distance is how far the point is from meeting the limits.
	distance float64
	// waits says that a higher prediction limit would bring it nearer.
	waits bool
}

// Miss is a limit, and the worst value that a seed gave.
type Miss struct {
	Requirement string  `json:"requirement"`
	Worst       float64 `json:"worst"`
	// Unmeasured says that some match did not have the figure.
	Unmeasured bool `json:"unmeasured,omitempty"`
	// Link is named if there are several.
	Link string `json:"link,omitempty"`
}

var reported = []figure.Figure{response, lateRate, usualDepth, inputLag, cpuLoad, stallRate, frameRate, deepest, rollbacks, rerunRatio, rightInput, hiddenLag}

func (p *Point) mean(f figure.Figure) float64 { return p.Figures[f.Name].Mean }

// DeepestRollback is that of either peer on any seed.
func (p *Point) DeepestRollback() int { return slices.Max(p.Deepest) }

func (p *Point) apply(s *spec.Spec) {
	for i := range s.Game.Players() {
		s.Players[i].InputDelay = rollback.Delay{Frames: p.InputDelay}
	}
	s.PredictionLimit = p.PredictionLimit
}

// play measures a pair of settings on a job's own seed and those after it.
func play(ctx context.Context, job session.Job, seeds, delay, limit int, requirements []figure.Requirement) (*Point, error) {
	p, first := &Point{InputDelay: delay, PredictionLimit: limit, RunAhead: job.Spec.RunAhead(1)}, job.Spec.Seed
	p.apply(&job.Spec)
	matches := make([]telemetry.Summary, seeds)
	for i := range matches {
		job.SetSeed(first + uint64(i))
		result, err := session.Run(ctx, job)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		matches[i] = result.Summary
	}
	p.average(matches)
	p.judge(matches, requirements)
	return p, nil
}

func (p *Point) average(matches []telemetry.Summary) {
	fold := figure.NewFold(reported)
	p.seat(len(matches[0].Peers))
	for _, match := range matches {
		fold.Add(&match, nil)
		for i := range p.Deepest {
			p.Deepest[i] = max(p.Deepest[i], match.Peers[i].MaxRollbackDepth)
		}
	}
	p.Tally = fold.Tally
	for name, means := range fold.Means() {
		if name == hiddenLag.Name && p.RunAhead == 0 {
			continue
		}
		p.Figures[name] = means.Worse
		for i, own := range means.Peers {
			p.Peers[i][name] = own
		}
	}
}

// seat makes room for the figures of so many peers.
func (p *Point) seat(peers int) {
	p.Figures, p.Deepest = map[string]figure.Estimate{}, make([]int, peers)
	for range peers {
		p.Peers = append(p.Peers, map[string]figure.Estimate{})
	}
}

func (p *Point) judge(matches []telemetry.Summary, requirements []figure.Requirement) {
	p.waits = p.Timeouts > 0
	for _, r := range requirements {
		miss, most := Miss{Requirement: r.String()}, 0.0
		for _, match := range matches {
			switch value, peer := r.Figure.Worse(match); {
			case match.Outcome != telemetry.Completed:
			case peer == 0:
				miss.Unmeasured, most = true, 1
			case excess(r, value) > most:
				miss.Worst, most = value, excess(r, value)
			}
		}
		if most > 0 {
			p.Misses, p.distance = append(p.Misses, miss), p.distance+most
			p.waits = p.waits || slices.ContainsFunc(waiting, func(f figure.Figure) bool { return f.Name == r.Figure.Name })
		}
	}
	p.Met = p.Completed() == p.Runs && p.Misses == nil
}

// combine is one pair of settings over several links, each of which has a name.
func combine(points []*Point, names []string) *Point {
	all := &Point{InputDelay: points[0].InputDelay, PredictionLimit: points[0].PredictionLimit, RunAhead: points[0].RunAhead, Met: true}
	all.seat(len(points[0].Peers))
	for i, p := range points {
		all.Met, all.waits, all.distance = all.Met && p.Met, all.waits || p.waits, all.distance+p.distance
		all.Tally = figure.Tally{Runs: all.Runs + p.Runs, Timeouts: all.Timeouts + p.Timeouts, Desyncs: all.Desyncs + p.Desyncs}
		for _, miss := range p.Misses {
			miss.Link = names[i]
			all.Misses = append(all.Misses, miss)
		}
		keepWorse(all.Figures, p.Figures)
		for peer := range all.Peers {
			keepWorse(all.Peers[peer], p.Peers[peer])
			all.Deepest[peer] = max(all.Deepest[peer], p.Deepest[peer])
		}
	}
	return all
}

func keepWorse(kept, other map[string]figure.Estimate) {
	for _, f := range reported {
		ours, theirs := kept[f.Name], other[f.Name]
		if theirs.N > 0 && (ours.N == 0 || theirs.Mean < ours.Mean == f.HigherIsBetter) {
			kept[f.Name] = theirs
		}
	}
}

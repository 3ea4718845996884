package bench

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Figures has one number, in microseconds, for each thing measured.
type Figures struct {
	Frame       float64 `json:"frame_us"`
	SilentFrame float64 `json:"silent_frame_us"`
	Save        float64 `json:"save_us"`
	Load        float64 `json:"load_us"`
	Checksum    float64 `json:"checksum_us"`
	// Rollback is a load, Depth silent frames with their saves, and the next drawn frame.
	Rollback float64 `json:"rollback8_us"`
}

// Result is what a job measured. Its own Figures are the means.
type Result struct {
	Figures
	StateBytes int `json:"state_bytes"`
	// P99 is over the samples of all repeats.
	P99 Figures `json:"p99"`
	// Spread is the standard deviation of the repeats' means, and Best the lowest.
	Spread Figures `json:"spread"`
	Best   Figures `json:"best"`
	// Undisturbed takes each step at its quickest repeat, which holds up on a
	// host so busy that no repeat goes uninterrupted.
	Undisturbed Figures `json:"-"`

	DisplayFrame float64 `json:"display_frame_us"`
	// MaxDepth is the deepest rollback that fits in a display frame at the mean
	// costs, and MaxDepthP99 the same if every step costs its p99.
	MaxDepth    int `json:"max_rollback_depth"`
	MaxDepthP99 int `json:"max_rollback_depth_p99"`

	Game    sim.Description `json:"game"`
	Frames  int             `json:"frames"`
	Warmup  int             `json:"warmup"`
	Repeats int             `json:"repeats"`
	Build   telemetry.Build `json:"build"`
}

// Warnings says if the figures rest on too little.
func (r Result) Warnings() []string {
	const enough = 100 // for a 99th percentile
	if timed := r.Frames - r.Warmup; timed < enough {
		return []string{fmt.Sprintf("too few frames were timed (%d) for the p99 and the depths to stand for a game: time %d or more, with --frames", timed, enough)}
	}
	return nil
}

// series holds the samples of each repeat.
type series [][]time.Duration

const tail = 0.99

func microseconds(samples []time.Duration) []float64 {
	out := make([]float64, len(samples))
	for i, sample := range samples {
		out[i] = float64(sample) / float64(time.Microsecond)
	}
	return out
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func (s series) means() []float64 {
	means := make([]float64, len(s))
	for i, samples := range s {
		means[i] = mean(microseconds(samples))
	}
	return means
}

func (s series) mean() float64 { return mean(s.means()) }
func (s series) best() float64 { return slices.Min(s.means()) }

func (s series) undisturbed() float64 {
	quickest := slices.Clone(s[0])
	for _, samples := range s[1:] {
		for i, sample := range samples {
			quickest[i] = min(quickest[i], sample)
		}
	}
	return mean(microseconds(quickest))
}

func (s series) spread() float64 {
	if len(s) < 2 {
		return 0
	}
	var squares float64
	centre := s.mean()
	for _, one := range s.means() {
		squares += (one - centre) * (one - centre)
	}
	return math.Sqrt(squares / float64(len(s)-1))
}

func (s series) p99() float64 {
	all := microseconds(slices.Concat(s...))
	slices.Sort(all)
	return all[int(math.Ceil(tail*float64(len(all))))-1]
}

func (b *bench) figures(statistic func(series) float64) Figures {
	const nanoseconds = 1000
	of := func(s series) float64 { return math.Round(statistic(s)*nanoseconds) / nanoseconds }
	return Figures{of(b.drawn), of(b.silent), of(b.save), of(b.load), of(b.checksum), of(b.rollback)}
}

func (b *bench) result(job Job, stateBytes int) Result {
	r := Result{
		Figures: b.figures(series.mean), P99: b.figures(series.p99),
		Spread: b.figures(series.spread), Best: b.figures(series.best), Undisturbed: b.figures(series.undisturbed),
		StateBytes:   stateBytes,
		DisplayFrame: float64(job.Game.Rate.Span(1)) / float64(time.Microsecond),
		Game:         job.Game.Description, Frames: job.Frames, Warmup: job.Warmup, Repeats: job.Repeats,
		Build: telemetry.ThisBuild(),
	}
	r.MaxDepth = r.Deepest(r.DisplayFrame)
	// One slow drawn frame can make the rest of a rollback look cheap.
	r.MaxDepthP99 = min(r.P99.Deepest(r.DisplayFrame), r.MaxDepth)
	return r
}

// Deepest is the most frames that a rollback can re-run within a budget in
// microseconds, and still draw the next one. A re-run frame is charged its
// parts or its share of the whole measured rollback, whichever is more.
func (f Figures) Deepest(budget float64) int {
	const nanosecond = 0.001 // in case the host's clock is too coarse to see a frame
	fixed := f.Load + f.Frame
	each := max(f.SilentFrame+f.Save, (f.Rollback-fixed)/Depth, nanosecond)
	return int(max(budget-fixed, 0) / each)
}

// List gives the figures in the order of their fields.
func (f Figures) List() []float64 {
	return []float64{f.Frame, f.SilentFrame, f.Save, f.Load, f.Checksum, f.Rollback}
}

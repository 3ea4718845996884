// Package tune finds the input delay and prediction limit that suit a link and a
// game. Netcode depends on a game only through its costs, so it searches on the
// arena with those costs, and then confirms the winner on the game itself.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/bench"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// MaxSeeds is the most seeds that a setting is played on.
const MaxSeeds = 1000

// These bound the work, counted in frames so that the answer is the same on any host.
const (
	// searchFrames is about how many frames of the arena a search plays.
	searchFrames            = 5_000_000
	limitsPerDelay          = 6
	fewestSeeds, usualSeeds = 2, 10
	// confirmFrames is how many frames of the real game each peer runs, re-runs included.
	confirmFrames = 3000
	// Unless the user asks for more, a search plays longestTrace of a trace, and
	// its winner longestCheck.
	longestTrace, longestCheck = 10 * time.Minute, 2 * time.Hour
)

// Request is a match to tune. Its input delay and prediction limit are ignored.
type Request struct {
	Job    session.Job
	Limits Limits
	// TraceFrames, if above the job's frames, is how long the winner is played once more.
	TraceFrames int
	// Seeds follow the job's own. With 0, longer matches get fewer.
	Seeds int
	// PreferCPU takes the least CPU within the limits, and not the least lag.
	PreferCPU bool
	// Begin, if set, is told of each stage. It returns what to tell the steps done, from any goroutine.
	Begin func(stage string, steps int, unit string) (progress func(done int))
}

// Result is the answer.
type Result struct {
	// Recommended is the nearest point if none meets the limits.
	Recommended  *Point       `json:"recommended"`
	Met          bool         `json:"met"`
	Requirements []string     `json:"requirements"`
	Frontier     []*Point     `json:"frontier"`
	WhoPays      []string     `json:"who_pays"`
	Confirmation Confirmation `json:"confirmation"`
	// WholeTrace is there if the search played only the start of a trace.
	WholeTrace *WholeTrace `json:"whole_trace,omitempty"`
	// Command plays the recommendation, gated on the limits.
	Command string `json:"command"`

	Game   sim.Description `json:"game"`
	Costs  [2]spec.Costs   `json:"costs"`
	Frames int             `json:"frames"`
	Seeds  int             `json:"seeds"`
	// Tried counts the pairs of settings that were played.
	Tried int `json:"settings_tried"`
}

// Confirmation is the recommendation played on the real game.
type Confirmation struct {
	telemetry.Summary
	// SameAsArena says that the outcome and every figure equal those of the same match on the arena.
	SameAsArena bool `json:"same_as_arena"`
}

// WholeTrace is the recommendation played through a long trace, on one seed.
type WholeTrace struct {
	Frames int `json:"frames"`
	*Point
}

// Run searches, chooses and confirms.
func Run(ctx context.Context, request Request) (Result, error) {
	if request.Begin == nil {
		request.Begin = func(string, int, string) func(int) { return func(int) {} }
	}
	job := request.Job
	arena, err := onArena(job)
	if err != nil {
		return Result{}, err
	}
	s := search{arena: arena, requirements: request.Limits.requirements(job.Spec.Rate), delays: delaysWorthTrying(job)}
	affordable := searchFrames / limitsPerDelay / s.delays / max(job.Spec.Frames, 1)
	s.seeds = cmp.Or(request.Seeds, min(max(affordable, fewestSeeds), usualSeeds))
	rows, err := s.run(ctx, request.Begin("search", s.delays, "delays"))
	if err != nil {
		return Result{}, err
	}
	r := Result{
		Game: job.Spec.Game, Frames: job.Spec.Frames, Seeds: s.seeds, Tried: len(slices.Concat(rows...)),
		Costs: [2]spec.Costs{costsOf(job.Spec.Profile.Peer1), costsOf(job.Spec.Profile.Peer2)},
	}
	r.Recommended, r.Frontier = choose(rows, request.PreferCPU)
	r.Met = r.Recommended.Met
	if r.Met && request.TraceFrames > job.Spec.Frames {
		if r.WholeTrace, err = s.playThrough(ctx, r.Recommended, request.TraceFrames); err != nil {
			return Result{}, err
		}
	}
	r.Recommended.apply(&job.Spec)
	var gate []string
	for _, requirement := range s.requirements {
		r.Requirements, gate = append(r.Requirements, requirement.String()), append(gate, "--require", requirement.String())
	}
	r.Command, r.WhoPays = job.Spec.Command(job.Origin, gate...), whoPays(r.Recommended, job.Spec)

	job.Spec.Frames = min(job.Spec.Frames, int(confirmFrames/(1+r.Recommended.mean(rerunRatio))))
	job.Progress = request.Begin("confirm", job.Spec.Frames, "frames")
	r.Confirmation, err = confirm(ctx, job)
	return r, err
}

// onArena keeps the real game's rate of frames.
func onArena(job session.Job) (_ session.Job, err error) {
	if job.Game, err = games.Open(sim.Source{Kind: sim.Arena}); err == nil {
		job.Spec.Game, job.Progress = job.Game.Description, nil
	}
	return job, err
}

func confirm(ctx context.Context, job session.Job) (Confirmation, error) {
	arena, err := onArena(job)
	if err != nil {
		return Confirmation{}, err
	}
	job.Parallel = runtime.GOMAXPROCS(0) > 1
	expected, arenaErr := session.Run(ctx, arena)
	got, err := session.Run(ctx, job)
	same := got.Outcome == expected.Outcome && reflect.DeepEqual(got.Peers, expected.Peers)
	return Confirmation{got.Summary, same}, cmp.Or(ctx.Err(), arenaErr, err)
}

// Failure says why the recommendation cannot be relied on, or is nil.
func (r Result) Failure() error {
	switch c := r.Confirmation; {
	case c.Outcome == telemetry.Desync:
		return fmt.Errorf("the real game desynced (%s): find out why with `snesbench verify`", c.Reason)
	case !r.Met:
		return errors.New("no setting meets the limits: the nearest is shown")
	case r.WholeTrace != nil && !r.WholeTrace.Met:
		return fmt.Errorf("the recommendation holds only for the start of the trace: search more of it with --frames %d", r.WholeTrace.Frames)
	case !c.SameAsArena:
		return errors.New("the real game's figures differ from the arena's: check the recommendation with the command shown")
	}
	return nil
}

func costsOf(host impair.Peer) spec.Costs {
	micros := func(d impair.Duration) float64 { return float64(d) / float64(time.Microsecond) }
	return spec.Costs{
		Frame: micros(host.FrameCost), SilentFrame: micros(host.SilentFrameCost),
		Save: micros(host.SaveCost), Load: micros(host.LoadCost), Checksum: micros(host.ChecksumCost),
	}
}

// MeasureCosts times the game on this host for each peer whose frames have no
// cost yet, and reports whether there was one. Costs already given stay.
func MeasureCosts(ctx context.Context, job *session.Job) (bool, error) {
	hosts := slices.DeleteFunc([]*impair.Peer{&job.Spec.Profile.Peer1, &job.Spec.Profile.Peer2},
		func(host *impair.Peer) bool { return host.FrameCost > 0 })
	if len(hosts) == 0 {
		return false, nil
	}
	const warmup, measured, repeats = 300, 120, 5
	result, err := bench.Run(ctx, bench.Job{Game: job.Game, Script: job.Script(), Frames: warmup + measured, Warmup: warmup, Repeats: repeats})
	best := result.Undisturbed
	fill := func(cost *impair.Duration, micros float64) {
		*cost = cmp.Or(*cost, impair.Duration(time.Duration(micros*float64(time.Microsecond)).Round(time.Microsecond)))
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

// CoverTrace lengthens a match to play all of its link's trace, if it has one,
// or the start of a long one. It returns a Request's TraceFrames, and a warning
// if even those fall short.
func CoverTrace(s *spec.Spec) (traceFrames int, warnings []string) {
	trace := s.Profile.Trace
	if trace == nil {
		return 0, nil
	}
	seconds := trace.Interval.Std().Seconds() * float64(len(trace.DelaysUS))
	frames := func(most time.Duration) int { return int(min(seconds, most.Seconds()) / tickSeconds(s.Rate)) }
	s.Frames = max(s.Frames, frames(longestTrace))
	if seconds > longestCheck.Seconds() {
		warnings = []string{fmt.Sprintf("%s: the trace lasts %.0f s, and only its first %.0f are played: for all of it, give --duration %.0fs",
			s.Profile.Name, seconds, longestCheck.Seconds(), seconds)}
	}
	return frames(longestCheck), warnings
}

// Package tune finds the input delay and prediction limit that suit some links and
// a game. Netcode depends on a game only through its costs, so it searches on the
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
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/external"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// MaxSeeds is the most seeds that a setting is played on.
const MaxSeeds = 1000

// These bound the work, counted in frames so that the answer is the same on any host.
const (
	// searchFrames is about how many frames of the arena the search of one link plays.
	searchFrames            = 5_000_000
	limitsPerDelay          = 6
	fewestSeeds, usualSeeds = 2, 10
	// confirmFrames is how many frames of the real game each peer runs, re-runs included.
	confirmFrames = 3000
)

// Bot plays unless others are named: a calmer one would flatter every setting.
const Bot = "human"

// Resolve gives a job for each link, with the defaults in which tune differs from
// run: people's pace of play, and seeds that are spread over a trace.
func Resolve(resolver *spec.Resolver, given spec.Settings) ([]spec.Job, error) {
	if given.Last("bot")+given.Last("inputs") == "" {
		given = given.With("bot", Bot)
	}
	jobs, err := resolver.EachLink(given)
	for i := range jobs {
		if link := &jobs[i].Spec.Profile; link.Loop() > 0 && given.Last("trace-offset") == "" {
			link.TraceOffset = impair.RandomOffset
		}
	}
	return jobs, err
}

// Request is one match on each link. Their input delay and prediction limit are
// ignored, and their run-ahead is the most that is weighed.
type Request struct {
	Jobs   []spec.Job
	Limits Limits
	// MeasureCosts times the game for each peer that has no costs.
	MeasureCosts bool
	// WholeTraces lets the matches outlast the jobs' length: the search takes in every
	// phase, and the winner is played once more through all of each trace.
	WholeTraces bool
	// Seeds follow the jobs' own. With 0, longer matches get fewer.
	Seeds int
	// PreferCPU takes the least CPU within the limits, and not the least lag.
	PreferCPU bool
	// Begin, if set, is told of each stage. It returns what to tell the steps done, from any goroutine.
	Begin func(stage string, steps int, unit string) (progress func(done int))
}

// Result is the answer.
type Result struct {
	// Recommended is the nearest point if none meets the limits.
	Recommended  *Point   `json:"recommended"`
	Met          bool     `json:"met"`
	Requirements []string `json:"requirements"`
	Frontier     []*Point `json:"frontier"`
	// RunAheads has the best point for each amount of running ahead that was weighed.
	RunAheads []*Point `json:"run_aheads,omitempty"`
	// Links go by rising round trip.
	Links []*Link `json:"links"`
	// Hardest names the link that WhoPays, Confirmation and Costs are about.
	Hardest      string       `json:"hardest_link"`
	WhoPays      []string     `json:"who_pays"`
	Confirmation Confirmation `json:"confirmation"`
	// WholeTrace is the first trace on which the winner misses a limit, or else the last.
	WholeTrace *WholeTrace `json:"whole_trace,omitempty"`
	// Command plays the recommendation on every link, gated on the limits.
	Command  string   `json:"command"`
	Warnings []string `json:"warnings,omitempty"`

	Game          sim.Description `json:"game"`
	Players       string          `json:"players"`
	Costs         []spec.Costs    `json:"costs"`
	CostsMeasured bool            `json:"costs_measured"`
	Frames        int             `json:"frames"`
	Seeds         int             `json:"seeds"`
	// Tried counts the pairs of settings that were played.
	Tried int `json:"settings_tried"`
}

// Confirmation is the recommendation played on the real game.
type Confirmation struct {
	telemetry.Summary
	// SameAsArena says that the outcome and every figure equal those of the same match on the arena.
	SameAsArena bool `json:"same_as_arena"`
}

// Run searches, chooses and confirms.
func Run(ctx context.Context, request Request) (r Result, err error) {
	if request.Begin == nil {
		request.Begin = func(string, int, string) func(int) { return func(int) {} }
	}
	request.Jobs = slices.Clone(request.Jobs)
	measured, err := prepare(ctx, request)
	if err != nil {
		return r, err
	}
	if r, err = weighRunAhead(ctx, request); err != nil {
		return r, err
	}
	if r.CostsMeasured = measured; measured {
		r.warn(external.TimingWarnings(request.Jobs[0].Game))
	}
	if r.Met && request.WholeTraces {
		if err := r.playTraces(ctx); err != nil {
			return r, err
		}
	}
	r.writeCommands()

	hardest, there, err := r.hardestLink(ctx)
	if err != nil {
		return r, err
	}
	job := hardest.job
	r.Hardest, r.WhoPays = hardest.Name, whoPays(there, job.Spec)
	for i := range job.Game.Players() {
		r.Costs = append(r.Costs, costsOf(job.Spec.Computer(i+1)))
	}
	job.Spec.Frames = min(job.Spec.Frames, int(confirmFrames/(1+there.mean(rerunRatio))))
	job.Progress = request.Begin("confirm", job.Spec.Frames, "frames")
	r.Confirmation, err = confirm(ctx, job)
	return r, err
}

// prepare gives the request's jobs their costs and their length.
func prepare(ctx context.Context, request Request) (measured bool, err error) {
	if request.MeasureCosts {
		measured, err = measureCosts(ctx, request.Jobs)
	}
	if request.WholeTraces {
		coverPhases(request.Jobs)
	}
	return measured, err
}

func (r *Result) addLinks(jobs []spec.Job, request Request) error {
	first := jobs[0].Spec
	r.Game, r.Players, r.Frames, r.Seeds = first.Game, first.DescribePlayers(), first.Frames, usualSeeds
	predictors := jobs[0].Predictors.Remembering() // every setting on every link plays the same seeds
	for _, job := range jobs {
		job.Predictors = predictors
		link, err := newLink(job, request.Limits)
		if err != nil {
			return err
		}
		affordable := searchFrames / limitsPerDelay / link.delays / max(r.Frames, 1) / (job.Game.Players() - 1)
		r.Links, r.Seeds = append(r.Links, link), min(r.Seeds, max(affordable, fewestSeeds))
		r.warn(slices.Concat(link.job.Forewarnings(), figure.Warnings(link.requirements), job.SeedWarnings(), external.InputWarnings(job.Game)))
	}
	r.Seeds = cmp.Or(request.Seeds, r.Seeds)
	slices.SortStableFunc(r.Links, func(a, b *Link) int { return cmp.Compare(a.RTTMedianMS, b.RTTMedianMS) })
	return nil
}

// coverPhases lengthens the matches to take in every phase of their links, since
// those come at the same time on every seed.
func coverPhases(jobs []spec.Job) {
	const afterwards, longest = 10 * time.Second, 10 * time.Minute
	frames := jobs[0].Spec.Frames
	for _, job := range jobs {
		if end := job.Spec.PhasesEnd(); end > 0 {
			frames = max(frames, int(min(end+afterwards, longest).Seconds()/tickSeconds(job.Spec.Rate)))
		}
	}
	for i := range jobs {
		jobs[i].Spec.Frames = frames
	}
}

func (r *Result) warn(warnings []string) {
	for _, warning := range warnings {
		if !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

// search finds each link's own setting, and then one for them all.
func (r *Result) search(ctx context.Context, request Request) error {
	joint := search{links: r.Links, seeds: r.Seeds}
	for _, link := range r.Links {
		alone := search{links: []*Link{link}, seeds: r.Seeds, delays: link.delays}
		rows, err := alone.run(ctx, request.Begin("search "+link.Name, alone.delays, "delays"))
		if err != nil {
			return err
		}
		link.Alone, r.Frontier = choose(rows, request.PreferCPU)
		r.Recommended, joint.delays = link.Alone, max(joint.delays, link.delays)
		// Less delay than one link needs cannot suit them all.
		joint.firstDelay = max(joint.firstDelay, slices.IndexFunc(rows, func(row []*Point) bool {
			return slices.ContainsFunc(row, func(p *Point) bool { return p.Met })
		}))
	}
	if len(r.Links) > 1 {
		rows, err := joint.run(ctx, request.Begin("search all links", joint.delays-joint.firstDelay, "delays"))
		if err != nil {
			return err
		}
		r.Recommended, r.Frontier = choose(rows, request.PreferCPU)
	}
	if !slices.Contains(r.Frontier, r.Recommended) {
		at, _ := slices.BinarySearchFunc(r.Frontier, r.Recommended.InputDelay, func(p *Point, delay int) int { return cmp.Compare(p.InputDelay, delay) })
		r.Frontier = slices.Insert(r.Frontier, at, r.Recommended)
	}
	tried := map[[2]int]bool{}
	for _, link := range r.Links {
		for settings := range link.played {
			tried[settings] = true
		}
	}
	r.Met, r.Tried = r.Recommended.Met, len(tried)
	return nil
}

func (r *Result) playTraces(ctx context.Context) error {
	for _, link := range r.Links {
		whole, warnings, err := link.playThrough(ctx, r.Recommended)
		if err != nil {
			return err
		}
		if r.warn(warnings); whole != nil && (r.WholeTrace == nil || r.WholeTrace.Met) {
			r.WholeTrace = whole
		}
	}
	return nil
}

func (r *Result) writeCommands() {
	var gate, commands []string
	for _, requirement := range r.Links[0].requirements {
		r.Requirements, gate = append(r.Requirements, requirement.String()), append(gate, "--require", requirement.String())
	}
	for _, link := range r.Links {
		r.Recommended.apply(&link.job.Spec)
		link.Command = link.job.Spec.Command(link.job.Origin, gate...)
		commands = append(commands, link.Command)
	}
	r.Command = strings.Join(commands, " && ")
}

// hardestLink is where the recommendation does worst, with how it does there.
func (r *Result) hardestLink(ctx context.Context) (hardest *Link, there *Point, _ error) {
	for _, link := range r.Links {
		p, err := link.measure(ctx, r.Seeds, r.Recommended.InputDelay, r.Recommended.PredictionLimit)
		if err != nil {
			return nil, nil, err
		}
		if there == nil || cmp.Or(cmp.Compare(there.Completed(), p.Completed()), cmp.Compare(p.distance, there.distance),
			cmp.Compare(p.mean(rerunRatio), there.mean(rerunRatio))) >= 0 {
			hardest, there = link, p
		}
	}
	return hardest, there, nil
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
		return fmt.Errorf("the recommendation holds only for the stretches of %s that the seeds played: search all of it with --frames %d",
			r.WholeTrace.Link, r.WholeTrace.Frames)
	case !c.SameAsArena:
		return errors.New("the real game's figures differ from the arena's: check the recommendation with the command shown")
	}
	return nil
}

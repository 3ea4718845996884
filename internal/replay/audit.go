package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/snesbench/snesbench/internal/export"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// listedFailures is how many of an audit's failures are described.
const listedFailures = 20

// Audit is what replaying a whole collection found.
type Audit struct {
	// Verified is set unless a match Failed. Skipped ones do not count against it.
	Verified bool `json:"verified"`
	// Files counts the digests that were checked, in sweeps and datasets.
	Files    int `json:"files_checked"`
	Runs     int `json:"runs"`
	Replayed int `json:"replayed"`
	// Of those, Unfinished ended early, and Desyncs are the desyncs that they record.
	Unfinished int       `json:"unfinished"`
	Desyncs    int       `json:"desyncs"`
	Failed     int       `json:"failed"`
	Frames     int64     `json:"frames"`
	Checksums  int64     `json:"checksums_checked"`
	Skipped    []Skip    `json:"skipped"`
	Failures   []Failure `json:"failures"`
	// Figures counts the matches whose logs give their stored figures, replayed or not.
	Figures int `json:"figures_checked"`
	// OtherRevision counts those that were recorded under another machine revision, and play the same.
	OtherRevision int      `json:"other_revision"`
	Warnings      []string `json:"warnings,omitempty"`
}

// Skip counts the matches that were not replayed for one reason.
type Skip struct {
	Reason string `json:"reason"`
	Runs   int    `json:"runs"`

	first int // the index of the first
}

// Failure is a match that does not replay as it was recorded.
type Failure struct {
	Run     string `json:"run"`
	Problem string `json:"problem"`

	index int
}

// opening is a game that matches share, or why it cannot be had.
type opening struct {
	game *sim.Game
	err  error
}

// finding is what the audit of one match found.
type finding struct {
	Result
	index int
	id    string
	// skipped is why the match was not replayed, and refusal that reason as an
	// error, if it is one should nothing be replayed.
	skipped string
	refusal error
	// err is why it could not be checked.
	err error
}

// Audit replays every match and checks its figures, on all cores. Of one whose
// game cannot be had, only the figures are checked. Progress is told how many are done.
func (c *Collection) Audit(ctx context.Context, progress func(runs int)) (Audit, error) {
	a := Audit{Files: c.FilesChecked, Skipped: []Skip{}, Failures: []Failure{}}
	var lock sync.Mutex // guards all of a but Runs, and refused
	var refused *finding
	games := map[string]opening{}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	err := c.Each(groupCtx, func(run *store.Run) error {
		index, game := a.Runs, c.gameOf(run, games)
		a.Runs++
		progress(index)
		group.Go(func() error {
			f := c.examine(groupCtx, run, game)
			f.index, f.id = index, run.ID
			lock.Lock()
			defer lock.Unlock()
			if a.add(f); f.refusal != nil && (refused == nil || index < refused.index) {
				refused = &f
			}
			return groupCtx.Err()
		})
		return groupCtx.Err()
	})
	if err := cmp.Or(group.Wait(), err); err != nil {
		return a, err
	}
	slices.SortFunc(a.Skipped, func(x, y Skip) int { return x.first - y.first })
	for _, o := range games {
		if o.err == nil {
			a.Warnings = append(a.Warnings, o.game.Warnings()...)
		}
	}
	a.Warnings = slices.Compact(slices.Sorted(slices.Values(a.Warnings)))
	if a.Verified = a.Failed == 0; !a.Verified {
		return a, nil
	}
	if refused != nil && a.Replayed == 0 {
		return a, refused.refusal
	}
	return a, c.EachDataset(func(d *dataset.Dataset, alone *store.Set) error { return export.CheckTable(ctx, d, alone) })
}

func (c *Collection) gameOf(run *store.Run, games map[string]opening) opening {
	if len(run.Logs) == 0 {
		return opening{}
	}
	source := c.sourceOf(run)
	key, err := json.Marshal([]any{run.Game, source.ROM})
	if err != nil {
		return opening{err: err}
	}
	o, tried := games[string(key)]
	if tried {
		return o
	}
	log, err := OpenLog(run.Logs[0].Path)
	if err != nil {
		return opening{err: err}
	}
	// Another run of the same game may still have its start.
	if o.game, o.err = log.OpenGame(source); !errors.Is(o.err, errNoStart) {
		games[string(key)] = o
	}
	return o
}

func (c *Collection) examine(ctx context.Context, run *store.Run, o opening) (f finding) {
	switch {
	case len(run.Logs) == 0:
		f.skipped = "only the summary was kept"
	case o.err != nil:
		f.Result, f.err = checkFigures(ctx, run)
		if f.skipped = skipReason(run, o.err); c.shouldOpen(run, o.err) {
			f.refusal = o.err
		}
	default:
		if f.Result, f.err = checkRun(ctx, run, o.game); errors.Is(f.err, errNoStart) {
			f.skipped = "a side joined with a state that was not kept, and the host's side is missing"
			if !run.Source.InDataset() {
				f.refusal = f.err
			}
			f.Result, f.err = checkFigures(ctx, run)
			break
		} else if !f.blamesRevision() {
			break
		}
		f.skipped = fmt.Sprintf("recorded under machine revision %d, and plays otherwise under this snesbench's %d", f.Revision.Recorded, f.Revision.Replayed)
		if !run.Source.InDataset() {
			f.refusal = f.Err()
		}
	}
	return f
}

// shouldOpen reports whether a game's refusal is an error, if it leaves nothing
// to replay. A dataset has its digests to stand on, unless a file that the user named is at fault.
func (c *Collection) shouldOpen(run *store.Run, err error) bool {
	named := !run.Game.BuiltIn && c.Source.ROM != "" || run.Game.FirmwareSHA256 != "" && c.Source.Firmware != ""
	if run.Game.Program != nil {
		named = c.Source.Program.Command != ""
	}
	return !run.Source.InDataset() || named && !errors.Is(err, errNoStart)
}

func skipReason(run *store.Run, err error) string {
	if mismatch, ok := errors.AsType[*sim.MismatchError](err); ok {
		return fmt.Sprintf("%s has %v", run.Game, mismatch)
	}
	if errors.Is(err, errNoStart) && run.Source.InDataset() {
		return fmt.Sprintf("%s began from a saved state, which was left out of the dataset", run.Game)
	}
	return err.Error()
}

func checkFigures(ctx context.Context, run *store.Run) (result Result, err error) {
	figures, err := run.NewRecheck()
	if figures == nil {
		return result, err
	}
	if err = figures.ReadLogs(ctx); err == nil {
		result.noteFigures(figures.Compare())
	}
	return result, err
}

func checkRun(ctx context.Context, run *store.Run, game *sim.Game) (Result, error) {
	m, err := openRun(run, game)
	if err != nil {
		return Result{}, err
	}
	return m.Check(ctx, nil)
}

func openRun(run *store.Run, game *sim.Game) (*Match, error) {
	m := &Match{Game: game, run: run}
	for _, path := range pathsOf(run) {
		log, err := OpenLog(path)
		if err == nil {
			err = log.playedOn(game)
		}
		if err != nil {
			return nil, err
		}
		m.Logs = append(m.Logs, log)
	}
	return m, nil
}

func (a *Audit) add(f finding) {
	problem := f.err
	if f.skipped != "" {
		a.skip(f)
	} else if mismatch := a.count(f.Result, f.err == nil); mismatch != nil {
		problem = mismatch
	}
	if f.FiguresChecked {
		a.Figures++
	} else if problem == nil && f.WrongFigure != "" {
		problem = errors.New(f.WrongFigure)
	}
	for _, warning := range f.Warnings {
		if !slices.Contains(a.Warnings, warning) {
			a.Warnings = append(a.Warnings, warning)
		}
	}
	if problem != nil {
		a.Failed++
		a.Failures = append(a.Failures, Failure{f.id, problem.Error(), f.index})
		slices.SortFunc(a.Failures, func(x, y Failure) int { return x.index - y.index })
		a.Failures = a.Failures[:min(len(a.Failures), listedFailures)]
	}
}

func (a *Audit) skip(f finding) {
	i := slices.IndexFunc(a.Skipped, func(s Skip) bool { return s.Reason == f.skipped })
	if i < 0 {
		i, a.Skipped = len(a.Skipped), append(a.Skipped, Skip{Reason: f.skipped, first: f.index})
	}
	a.Skipped[i].Runs++
	a.Skipped[i].first = min(a.Skipped[i].first, f.index)
}

// count adds a replay, and returns its mismatch unless that is a desync which the log records.
func (a *Audit) count(r Result, toTheEnd bool) *Mismatch {
	a.Replayed++
	a.Frames += int64(r.Frames)
	a.Checksums += int64(r.Checksums)
	switch m := r.Mismatch; {
	case !toTheEnd:
	case r.recordsDesync():
		a.Desyncs++
	case m != nil:
		return m
	case r.playedOut:
		a.Desyncs++
	case r.Outcome != telemetry.Completed:
		a.Unfinished++
	}
	if r.Revision != nil {
		a.OtherRevision++
	}
	return nil
}

// Err says why the audit is not verified, or is nil.
func (a Audit) Err() error {
	if a.Verified {
		return nil
	}
	return fmt.Errorf("%d of %d matches do not replay as recorded", a.Failed, a.Runs)
}

// Write describes the audit for a person.
func (a Audit) Write(w io.Writer) {
	if a.Files > 0 {
		fmt.Fprintf(w, "The digests of all %d files agree.\n", a.Files)
	}
	fmt.Fprintf(w, "Replayed %d of %d matches: %d frames, and %d recorded checksums that agree.\n", a.Replayed, a.Runs, a.Frames, a.Checksums)
	if a.Figures > 0 {
		fmt.Fprintf(w, "The logs of %d give the same figures as their summaries.\n", a.Figures)
	}
	if a.Unfinished > 0 {
		fmt.Fprintf(w, "%d did not finish, and were replayed as far as they go.\n", a.Unfinished)
	}
	if a.Desyncs > 0 {
		fmt.Fprintf(w, "%d ended in a desync, as recorded, with one peer agreeing with the replay.\n", a.Desyncs)
	}
	for _, skip := range a.Skipped {
		fmt.Fprintf(w, "Skipped the replay of %d: %s.\n", skip.Runs, skip.Reason)
	}
	for _, failure := range a.Failures {
		fmt.Fprintf(w, "%s: %s\n", failure.Run, failure.Problem)
	}
	if more := a.Failed - len(a.Failures); more > 0 {
		fmt.Fprintf(w, "... and %d more.\n", more)
	}
}

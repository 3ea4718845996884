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

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// listedFailures is how many of an audit's failures are described.
const listedFailures = 20

// Audit is what replaying a whole collection found.
type Audit struct {
	// Verified is set unless a replay Failed. Skipped ones do not count against it.
	Verified bool `json:"verified"`
	// Files counts the digests that were checked, in a dataset.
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
}

// Skip counts the matches that were not replayed for one reason.
type Skip struct {
	Reason string `json:"reason"`
	Runs   int    `json:"runs"`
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

// Audit replays every match, on all cores. One whose game cannot be had, as under
// another machine revision, is skipped. Progress is told how many are done.
func (c *Collection) Audit(ctx context.Context, progress func(runs int)) (Audit, error) {
	a := Audit{Skipped: []Skip{}, Failures: []Failure{}}
	if c.dataset != nil {
		a.Files = c.dataset.Files
	}
	var lock sync.Mutex // guards all of a but Runs and Skipped
	var refusal error
	games := map[string]opening{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	err := c.each(ctx, func(e entry) error {
		index := a.Runs
		a.Runs++
		progress(index)
		if len(e.logs) == 0 {
			a.skip("only the summary was kept")
			return ctx.Err()
		}
		game, err := c.gameOf(e, games)
		if err != nil {
			a.skip(skipReason(e.Game, err))
			if c.shouldOpen(e.Game, err) {
				refusal = cmp.Or(refusal, err)
			}
			return ctx.Err()
		}
		group.Go(func() error {
			result, err := checkEntry(ctx, e, game)
			lock.Lock()
			defer lock.Unlock()
			a.add(index, e, result, err)
			return ctx.Err()
		})
		return ctx.Err()
	})
	if err := cmp.Or(group.Wait(), err); err != nil {
		return a, err
	}
	a.Verified = a.Failed == 0
	if a.Replayed > 0 {
		refusal = nil
	}
	return a, refusal
}

// shouldOpen reports whether a game's refusal is an error, if it leaves nothing
// to replay. A dataset has its digests to stand on, unless the user named a file.
func (c *Collection) shouldOpen(game sim.Description, err error) bool {
	return c.dataset == nil || !game.BuiltIn && c.Source.ROM != "" && !isOtherRevision(err)
}

func (c *Collection) gameOf(e entry, games map[string]opening) (*sim.Game, error) {
	key, err := json.Marshal(e.Game)
	if err != nil {
		return nil, err
	}
	o, tried := games[string(key)]
	if !tried {
		log, err := OpenLog(e.logs[0])
		if err != nil {
			return nil, err
		}
		o.game, o.err = log.OpenGame(c.sourceOf(e.Game))
		if errors.Is(o.err, errNoStart) && c.dataset != nil {
			o.err = fmt.Errorf("%s began from a saved state, which a dataset holds only after export --with-states", e.Game)
		}
		games[string(key)] = o
	}
	return o.game, o.err
}

func skipReason(game sim.Description, err error) string {
	if mismatch, ok := errors.AsType[*sim.MismatchError](err); ok {
		if isOtherRevision(err) {
			return fmt.Sprintf("recorded under machine revision %s, and this snesbench has %s", mismatch.Theirs, mismatch.Ours)
		}
		return fmt.Sprintf("%s has %v", game, mismatch)
	}
	return err.Error()
}

func checkEntry(ctx context.Context, e entry, game *sim.Game) (Result, error) {
	m := Match{Game: game}
	for _, path := range e.logs {
		log, err := OpenLog(path)
		if err == nil {
			err = log.playedOn(game)
		}
		if err != nil {
			return Result{}, err
		}
		m.Logs = append(m.Logs, log)
	}
	return m.Check(ctx, nil)
}

func (a *Audit) skip(reason string) {
	i := slices.IndexFunc(a.Skipped, func(s Skip) bool { return s.Reason == reason })
	if i < 0 {
		i, a.Skipped = len(a.Skipped), append(a.Skipped, Skip{Reason: reason})
	}
	a.Skipped[i].Runs++
}

func (a *Audit) add(index int, e entry, r Result, err error) {
	a.Replayed++
	a.Frames += int64(r.Frames)
	a.Checksums += int64(r.Checksums)
	switch m := r.Mismatch; {
	case err != nil:
	case m != nil && r.Outcome == telemetry.Desync && m.Right != 0 && m.Input == nil:
		a.Desyncs++
	case m != nil:
		err = m
	case r.Outcome != telemetry.Completed:
		a.Unfinished++
	case e.Outcome == telemetry.Completed && (e.Frames != r.Frames || e.FinalChecksum != r.FinalChecksum):
		err = fmt.Errorf("its summary is not of its log, which ends on %s after %d frames", r.FinalChecksum, r.Frames)
	}
	if err != nil {
		a.Failed++
		a.Failures = append(a.Failures, Failure{e.id, err.Error(), index})
		slices.SortFunc(a.Failures, func(x, y Failure) int { return x.index - y.index })
		a.Failures = a.Failures[:min(len(a.Failures), listedFailures)]
	}
}

// Write describes the audit for a person.
func (a Audit) Write(w io.Writer) {
	if a.Files > 0 {
		fmt.Fprintf(w, "The digests of all %d files agree.\n", a.Files)
	}
	fmt.Fprintf(w, "Replayed %d of %d matches: %d frames, and %d recorded checksums that agree.\n", a.Replayed, a.Runs, a.Frames, a.Checksums)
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

package predict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/predict/external"
	"github.com/snesbench/snesbench/internal/store"
)

// Baseline is the predictor that the others are held against.
const Baseline = "repeat-last"

// Options say what to score.
type Options struct {
	// Predictors are names, commands, and comma lists of those. The baseline is always scored, and comes first.
	Predictors []string
	Ahead      []int
	// Timeout is how long a program may take over an answer, or 0 for the default.
	Timeout time.Duration

	// processes has those of the Predictors that are programs, by their names in a result.
	processes map[string]*external.Process
}

// Check puts the options in order, and refuses what cannot be scored.
func (o *Options) Check() error {
	o.Ahead = slices.Compact(slices.Sorted(slices.Values(o.Ahead)))
	if len(o.Ahead) == 0 || o.Ahead[0] < 1 || o.Ahead[len(o.Ahead)-1] > MaxAhead {
		return fmt.Errorf("a predictor can be asked from 1 to %d frames ahead", MaxAhead)
	}
	if o.Timeout < 0 {
		return errors.New("a program's time-out cannot be negative")
	}
	names := []string{Baseline}
	for _, list := range o.Predictors {
		for _, name := range external.SplitNames(list) {
			if err := external.Check(name); err != nil {
				return err
			}
			if _, isProgram := external.Command(name); !isProgram {
				name = strings.ToLower(name)
			}
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	o.Predictors = names
	return nil
}

func (o *Options) furthest() int { return o.Ahead[len(o.Ahead)-1] }

// Recording is one movie, inputs file or match.
type Recording struct {
	Name   string `json:"name"`
	Frames int    `json:"frames"`
	// Players are those who pressed anything. An idle pad would flatter every predictor.
	Players []int   `json:"players"`
	Scores  []Score `json:"scores"`
}

// Lead holds a predictor against the baseline, with each recording as one sample.
type Lead struct {
	Predictor string `json:"predictor"`
	// RollbacksPct is the change in rollbacks, of the baseline's.
	RollbacksPct figure.Estimate `json:"rollbacks_change_pct"`
	// Wins and Losses count the recordings with fewer, and with more, rollbacks.
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	// RightPoints is the change in RightPct at each distance.
	RightPoints []figure.Estimate `json:"right_change_points"`
}

// Result is all the scores.
type Result struct {
	// Scores pool the frames of all recordings.
	Scores     []Score     `json:"scores"`
	Leads      []Lead      `json:"against_repeat_last"`
	Recordings []Recording `json:"recordings"`
	Warnings   []string    `json:"warnings,omitempty"`
}

type scorer struct {
	Options
	Result
	ctx context.Context
	// seen holds what has been scored. A sweep plays the same inputs over every link.
	seen    map[[32]byte]bool
	repeats int
}

// Run scores movies, inputs files, logs, datasets, and folders of
// them. Each player of each recording gets a fresh predictor.
func Run(ctx context.Context, paths []string, options Options) (_ Result, err error) {
	if err := options.Check(); err != nil {
		return Result{}, err
	}
	s := &scorer{Options: options, ctx: ctx, seen: map[[32]byte]bool{}}
	defer func() { err = cmp.Or(err, s.closePrograms()) }()
	if s.Warnings, err = s.openPrograms(); err != nil {
		return Result{}, err
	}
	for _, name := range s.Predictors {
		s.Scores = append(s.Scores, newScore(name, s.Ahead))
	}
	for _, path := range paths {
		if err := store.EachRecording(s.ctx, path, store.RecordingVisitor{Visit: s.addFile, Warn: func(warning string) { s.warnf("%s", warning) }}); err != nil || s.failure() != nil {
			return Result{}, cmp.Or(s.failure(), err)
		}
	}
	if len(s.Recordings) == 0 {
		return Result{}, errors.New("there is nothing to score: " + strings.Join(s.Warnings[:min(len(s.Warnings), shownWarnings)], "; "))
	}
	if s.repeats > 0 {
		s.Warnings = slices.Insert(s.Warnings, 0, fmt.Sprintf("recordings left out because they repeat the inputs of another: %d", s.repeats))
	}
	s.Warnings = append(s.revisionWarnings(), s.Warnings...)
	s.Leads = []Lead{}
	for predictor := 1; predictor < len(s.Predictors); predictor++ {
		s.Leads = append(s.Leads, s.lead(predictor))
	}
	return s.Result, nil
}

func (s *scorer) warnf(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

func (s *scorer) addFile(name, path string) error {
	tally, err := newTally(s.ctx, s.Options)
	if err != nil {
		return err
	}
	warnings, err := store.EachInput(path, tally.add)
	if err != nil {
		return err
	}
	recording, digest := tally.finish(name)
	if err := s.failure(); err != nil {
		return err
	}
	if s.seen[digest] {
		s.repeats++
		return nil
	}
	s.seen[digest] = true
	for _, warning := range warnings {
		s.warnf("%s: %s", name, warning)
	}
	switch {
	case len(recording.Players) == 0:
		s.warnf("%s is left out, for no button is ever pressed in it", name)
	case recording.Frames <= s.furthest():
		s.warnf("%s is left out, for its %d frames are too few to guess %d ahead: lower --ahead", name, recording.Frames, s.furthest())
	default:
		for p, score := range recording.Scores {
			s.Scores[p].add(score)
		}
		s.Recordings = append(s.Recordings, recording)
	}
	return s.ctx.Err()
}

const shownWarnings = 20

// Briefly is the first warnings and a count of the rest, of which a folder of replays can give thousands.
func Briefly(warnings []string) []string {
	if len(warnings) <= shownWarnings {
		return warnings
	}
	return append(warnings[:shownWarnings:shownWarnings], fmt.Sprintf("and %d more warnings, which --json lists", len(warnings)-shownWarnings))
}

// lead takes recordings, not frames, as its samples: one player's frames are far from independent.
func (s *scorer) lead(predictor int) Lead {
	lead := Lead{Predictor: s.Predictors[predictor]}
	var rollbacks figure.Sample
	right := make([]figure.Sample, len(s.Ahead))
	for _, recording := range s.Recordings {
		own, base := recording.Scores[predictor], recording.Scores[0]
		if base.Rollbacks > 0 {
			rollbacks.Add(share(100*own.Rollbacks, base.Rollbacks) - 100)
		}
		if own.Rollbacks < base.Rollbacks {
			lead.Wins++
		} else if own.Rollbacks > base.Rollbacks {
			lead.Losses++
		}
		for i := range right {
			right[i].Add(own.ByAhead[i].RightPct - base.ByAhead[i].RightPct)
		}
	}
	lead.RollbacksPct = rollbacks.Estimate()
	for i := range right {
		lead.RightPoints = append(lead.RightPoints, right[i].Estimate())
	}
	return lead
}

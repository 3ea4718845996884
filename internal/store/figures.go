package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// FigureError says that a stored figure is not what the log gives.
type FigureError struct {
	// File holds the figure, and Field is its place there, such as "peers.0.fps".
	File, Field    string
	Stored, Logged string
}

func (e *FigureError) Error() string {
	return fmt.Sprintf("the figures are not those of the log: %s has %.80s for %s, and the log gives %.80s", e.File, e.Stored, e.Field, e.Logged)
}

// UncheckedError gives the reason why a run's figures cannot be held against its logs.
type UncheckedError string

func (e UncheckedError) Error() string { return "the stored figures were not checked: " + string(e) }

var errCutSince = errors.New("the run has a summary, but its log has since been cut short: copy it again, or delete " + rundir.Summary + " to replay what is left")

// Recheck works a run's figures out again from its logs, by the rules of the
// release that stored them.
type Recheck struct {
	run   *Run
	folds []*telemetry.Summarizer
	// sides lack their figures until the folds have had the records.
	sides    []session.Result
	ended    []bool
	absences session.Absences
}

// NewRecheck returns nil for a run that has no stored figures, or no logs.
func (r *Run) NewRecheck() (*Recheck, error) {
	if r.unstored || len(r.Logs) == 0 {
		return nil, nil
	}
	c := &Recheck{run: r, ended: make([]bool, len(r.Logs))}
	for _, one := range r.Logs {
		log, err := rundir.Open(one.Path)
		if err != nil {
			return nil, err
		}
		fold, side := log.Summarizer(), labelsOf(log)
		if _, err := log.Spec(); err != nil { // another program's log does not hold these
			side.Profile, side.Protocol, side.Game = r.Profile, r.Protocol, r.Game
		}
		fold.Rules = r.rulesOf(fold.OnlyPeer)
		c.folds, c.sides = append(c.folds, &fold), append(c.sides, side)
		log.Close()
	}
	return c, nil
}

// rulesOf allows for a real match whose two sides ran different releases.
func (r *Run) rulesOf(peer int) int {
	if slices.ContainsFunc(r.Peers, func(p telemetry.PeerSummary) bool { return p.Peer == peer && p.WholeMatch == nil }) {
		return telemetry.FirstRules
	}
	return min(r.Rules(), telemetry.CurrentRules)
}

// Sink takes all the records of the run's nth log.
func (c *Recheck) Sink(n int) telemetry.Sink {
	sinks := telemetry.Sinks{c.folds[n], c.absences.Follow(c.run.Game.Players())}
	return telemetry.SinkFunc(func(record *telemetry.Record) error {
		c.ended[n] = record.Type == telemetry.TypeEnd
		return sinks.Emit(record)
	})
}

// ReadLogs feeds every Sink, for a caller that does not read the logs itself.
func (c *Recheck) ReadLogs(ctx context.Context) error {
	for n, log := range c.run.Logs {
		if err := log.eachRecord(ctx, c.Sink(n), true); err != nil {
			return err
		}
	}
	return nil
}

// Compare gives a *FigureError for the first figure that differs, an UncheckedError,
// or another error if the log and the figures do not belong together.
func (c *Recheck) Compare() error {
	run := c.run
	switch {
	case run.Source.sides != nil && c.cutSince():
		return errCutSince
	case run.Rules() > telemetry.CurrentRules:
		return UncheckedError("they follow the rules of a newer snesbench")
	}
	var logged Run
	for n, fold := range c.folds {
		if !run.Logs[n].unstored {
			c.sides[n].Summary = fold.Summary()
			logged.join(c.sides[n])
		}
	}
	if run.Source.sides != nil {
		return c.compare(rundir.Summary, run.Result, logged.Result)
	}
	// A sweep and a dataset list the run, and keep a copy beside each log.
	if err := c.compare(sweepdir.RunsFile, run.Result, logged.Result); err != nil {
		return err
	}
	for _, log := range run.Logs {
		copied, err := readSummary(filepath.Join(log.Folder, rundir.Summary))
		if err != nil {
			return err
		}
		if err := c.compare(rundir.Summary, copied.Result, logged.Result); err != nil {
			return err
		}
	}
	return nil
}

// cutSince reports whether a log that has a summary lacks its end.
func (c *Recheck) cutSince() bool {
	for n, log := range c.run.Logs {
		if !c.ended[n] && !log.unstored {
			return true
		}
	}
	return false
}

func (c *Recheck) compare(file string, stored, folded session.Result) error {
	logged := stored // the rest, such as the warnings, is in no log
	logged.Profile, logged.Protocol, logged.Seed, logged.Game = folded.Profile, folded.Protocol, folded.Seed, folded.Game
	logged.Summary, logged.Requirements = folded.Summary, nil
	if stored.Endings != nil { // only a match in virtual time has either
		logged.Absences = c.absences
	}
	for _, verdict := range stored.Requirements {
		logged.Requirements = append(logged.Requirements, c.judgeAgain(verdict))
	}
	if reflect.DeepEqual(stored, logged) {
		return nil
	}
	storedTree, storedErr := treeOf(stored)
	loggedTree, loggedErr := treeOf(logged)
	if err := errors.Join(storedErr, loggedErr); err != nil {
		return err
	}
	if found := firstDifference("", storedTree, loggedTree); found != nil {
		found.File = file
		return found
	}
	return nil
}

// judgeAgain returns a verdict as it is if a side's figures bear it out.
func (c *Recheck) judgeAgain(stored figure.Verdict) (again figure.Verdict) {
	requirement, err := figure.ParseRequirement(stored.Requirement)
	if err != nil {
		return again
	}
	for _, side := range c.sides {
		side.LostPeers = c.run.LostPeers
		again = side.Judge([]figure.Requirement{requirement})[0]
		// The first rules judged a figure even where there was nothing to measure.
		if again == stored || again.Peer == 0 && side.Rules() == telemetry.FirstRules {
			return stored
		}
	}
	return again
}

func treeOf(result session.Result) (tree any, err error) {
	text, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber() // a seed needs all 64 bits
	err = decoder.Decode(&tree)
	return tree, err
}

// firstDifference compares two decoded JSON values, and returns nil if they are equal.
func firstDifference(field string, stored, logged any) *FigureError {
	storedParts, loggedParts := partsOf(stored), partsOf(logged)
	if storedParts == nil || loggedParts == nil {
		if reflect.DeepEqual(stored, logged) {
			return nil
		}
		return &FigureError{Field: field, Stored: shown(stored), Logged: shown(logged)}
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(storedParts)), maps.Keys(loggedParts))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if found := firstDifference(strings.TrimPrefix(field+"."+name, "."), storedParts[name], loggedParts[name]); found != nil {
			return found
		}
	}
	return nil
}

func shown(value any) string {
	if value == nil {
		return "nothing"
	}
	return fmt.Sprint(value)
}

// partsOf gives an object's members, or an array's by their places. Any other value has none.
func partsOf(value any) map[string]any {
	parts, _ := value.(map[string]any)
	if array, ok := value.([]any); ok {
		parts = map[string]any{}
		for i, element := range array {
			parts[strconv.Itoa(i)] = element
		}
	}
	return parts
}

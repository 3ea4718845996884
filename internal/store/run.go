package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// settingNames stand in for the axes of a match that is not part of a sweep.
var settingNames = []string{"input_delay", "prediction_limit", "predictor", "bot"}

// Run is one match, however many logs it left.
type Run struct {
	ID   string            `json:"id"`
	Axes map[string]string `json:"axes"`
	session.Result
	// Logs has none if a sweep kept only the summary, and two for a real match.
	Logs   []Log   `json:"-"`
	Source *Source `json:"-"`

	// unstored is set if a log has no summary beside it.
	unstored bool
}

// Log is a file of events.
type Log struct {
	Path string
	// Folder is the run folder, or empty for a log that was taken out of it.
	Folder string
	// Peer is 0 if the log has both.
	Peer int
	// Digest is what a sweep noted when it wrote the log.
	Digest string
}

// side is a log outside any sweep.
type side struct {
	Log
	// match is the same for both sides of a real match.
	match    string
	settings map[string]string
}

// summaryFile is summary.json, as run or peer writes it.
type summaryFile struct {
	session.Result
	MatchID string `json:"match_id"`

	unstored bool
}

func readSide(path string) (side, error) {
	log, err := rundir.Open(path)
	if err != nil {
		return side{}, err
	}
	defer log.Close()
	header := log.Header()
	one := side{Log: Log{Path: path, Peer: header.Peer}, match: header.Game + header.ROMSHA256}
	if header.Peer < 0 || header.Peer > 2 {
		return one, fmt.Errorf("%s: the header's peer is %d, not 1 or 2", path, header.Peer)
	}
	if filepath.Base(path) == rundir.Events {
		one.Folder = log.Folder
	}
	s, err := log.Spec()
	if errors.Is(err, spec.ErrForeign) {
		return one, nil
	} else if err != nil {
		return one, err
	}
	one.settings = map[string]string{}
	for _, name := range settingNames {
		if value := s.Get(name); value != "" {
			one.settings[name] = value
		}
	}
	if one.Peer != 0 {
		one.ownSettings(s)
		summary, err := one.summary(false)
		one.match = fmt.Sprint(s.Game, s.Shared(), summary.MatchID)
		return one, err
	}
	return one, nil
}

// ownSettings drops what one side of a real match only assumed of the other.
func (one *side) ownSettings(s spec.Spec) {
	own := one.Peer - 1
	s.Players[1-own], s.Bots[1-own] = s.Players[own], s.Bots[own]
	for name := range one.settings {
		one.settings[name] = s.Get(name)
	}
}

func readSummary(path string) (summary summaryFile, err error) {
	text, err := files.ReadText(path, rundir.MaxSummaryBytes)
	if err == nil && (json.Unmarshal(text, &summary) != nil || !plausible(summary.Summary)) {
		err = fmt.Errorf("%s is not a run's summary: delete it, and the figures will come from the log", path)
	}
	return summary, err
}

// summary reads summary.json. Without one it gives what the log's header says
// and, if asked to, folds the log for the figures.
func (l Log) summary(fold bool) (summary summaryFile, err error) {
	if l.Folder != "" {
		if summary, err = readSummary(filepath.Join(l.Folder, rundir.Summary)); !errors.Is(err, fs.ErrNotExist) {
			return summary, err
		}
	}
	log, err := rundir.Open(l.Path)
	if err != nil {
		return summary, err
	}
	defer log.Close()
	if summary = (summaryFile{Result: labelsOf(log), unstored: true}); fold {
		summary.Summary, err = log.Summarize()
	}
	return summary, err
}

// labelsOf is the part of a summary that says which match it is of.
func labelsOf(log *rundir.Log) (labels session.Result) {
	header := log.Header()
	labels.Seed = header.Seed
	labels.Game = sim.Description{Title: header.Game, Revision: header.MachineRevision, ROMSHA256: header.ROMSHA256}
	if s, err := log.Spec(); err == nil {
		labels.Profile, labels.Protocol, labels.Game = s.Profile.Name, s.Protocol, s.Game
	}
	return labels
}

func plausible(summary telemetry.Summary) bool {
	stranger := func(p telemetry.PeerSummary) bool { return p.Peer != 1 && p.Peer != 2 }
	return summary.Outcome != "" && len(summary.Peers) > 0 && !slices.ContainsFunc(summary.Peers, stranger)
}

// settings writes "A,B" where the sides of a real match differ, as run's flags do.
func (s *Source) settings() map[string]string {
	joined := map[string]string{}
	for _, one := range s.sides {
		for name, value := range one.settings {
			if first, ok := joined[name]; ok && first != value {
				value = first + "," + value
			}
			joined[name] = value
		}
	}
	return joined
}

// Each visits the source's runs in order.
func (s *Source) Each(ctx context.Context, visit func(*Run) error) error {
	named := func(run *Run) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if run.Source = s; s.Sweep == nil {
			run.ID = s.Name
		} else if len(s.set.Sources) > 1 {
			run.ID = s.Name + "/" + run.ID
		}
		return visit(run)
	}
	switch {
	case s.packed != nil:
		return s.packed.each(named)
	case s.folder != nil:
		return s.folder.EachRun(func(swept *sweepdir.Run) error {
			run := &Run{ID: swept.ID, Axes: swept.Axes, Result: swept.Result}
			if folder := s.folder.RunFolder(swept); folder != "" && !s.LogsDeleted {
				run.Logs = []Log{{Path: filepath.Join(folder, rundir.Events), Folder: folder, Digest: swept.Digest}}
			}
			return named(run)
		})
	}
	run, err := s.match()
	if err != nil {
		return err
	}
	return named(run)
}

func (s *Source) match() (*Run, error) {
	run := &Run{Axes: s.settings()}
	for i, one := range s.sides {
		summary, err := one.summary(!s.set.StoredOnly)
		if err != nil {
			return nil, err
		}
		run.unstored = run.unstored || summary.unstored
		if one.Peer != 0 { // a side may also pass on what the other told it
			summary.Peers = slices.DeleteFunc(summary.Peers, func(p telemetry.PeerSummary) bool { return p.Peer != one.Peer })
		}
		if run.Logs = append(run.Logs, one.Log); i == 0 {
			run.Result = summary.Result
		} else {
			run.join(summary.Result)
		}
	}
	return run, nil
}

// byGravity orders the outcomes. A match is as bad as its worse side.
var byGravity = []telemetry.Outcome{telemetry.Completed, telemetry.Timeout, telemetry.Interrupted, telemetry.Desync}

// join adds peer 2's side to peer 1's.
func (r *Run) join(second session.Result) {
	switch {
	case slices.Index(byGravity, second.Outcome) > slices.Index(byGravity, r.Outcome):
		r.Outcome, r.Reason, r.FinalChecksum = second.Outcome, second.Reason, 0
	case r.Outcome == telemetry.Completed && r.FinalChecksum != second.FinalChecksum:
		r.Reason = fmt.Sprintf("the two sides ended on the checksums %s and %s", r.FinalChecksum, second.FinalChecksum)
		r.Outcome, r.FinalChecksum = telemetry.Desync, 0
	}
	if r.Desync == nil {
		r.Desync = second.Desync
	}
	r.Frames, r.DurationS = min(r.Frames, second.Frames), max(r.DurationS, second.DurationS)
	r.FigureRules = max(r.FigureRules, second.FigureRules)
	r.Peers = append(r.Peers, second.Peers...)
	r.Requirements = append(r.Requirements, second.Requirements...)
	r.Warnings = append(r.Warnings, second.Warnings...)
}

// EachRecord passes the records of each log in turn to sink. A log that is cut
// short is an error only if the run is said to have ended.
func (r *Run) EachRecord(ctx context.Context, sink telemetry.Sink) error {
	for _, log := range r.Logs {
		if err := log.eachRecord(ctx, sink, r.Outcome == telemetry.Interrupted); err != nil {
			return err
		}
	}
	return nil
}

func (l Log) eachRecord(ctx context.Context, sink telemetry.Sink, mayBeCut bool) error {
	log, err := rundir.Open(l.Path)
	if err != nil {
		return err
	}
	defer log.Close()
	var sinkErr error
	err = log.Each(telemetry.SinkFunc(func(record *telemetry.Record) error {
		if sinkErr = ctx.Err(); sinkErr == nil {
			sinkErr = sink.Emit(record)
		}
		return sinkErr
	}))
	if sinkErr != nil || mayBeCut && errors.Is(err, telemetry.ErrTruncated) {
		return sinkErr
	}
	return about(l.Path, err)
}

func (l Log) timed() bool { return l.Folder != "" && exists(filepath.Join(l.Folder, rundir.Timings)) }

// Timed reports whether any host's timings were kept.
func (r *Run) Timed() bool { return slices.ContainsFunc(r.Logs, Log.timed) }

// EachTiming visits what the hosts measured, where that was kept.
func (r *Run) EachTiming(visit func(rundir.Timing) error) error {
	for _, log := range r.Logs {
		if log.timed() {
			if err := rundir.EachTiming(log.Folder, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// HostTime is the sum of one peer's timings.
type HostTime struct {
	rundir.Timing
	// Frames counts the frames timed, and is 0 if there are no timings.
	Frames int
}

// HostTimes sums each peer's timings.
func (r *Run) HostTimes() (sums [2]HostTime, err error) {
	err = r.EachTiming(func(t rundir.Timing) error {
		if t.Peer != 1 && t.Peer != 2 {
			return fmt.Errorf("the timings of %s name a peer %d", r.ID, t.Peer)
		}
		sum := &sums[t.Peer-1]
		sum.Frames++
		sum.Shown += t.Shown
		sum.Silent += t.Silent
		sum.Save += t.Save
		sum.Load += t.Load
		sum.Checksum += t.Checksum
		return nil
	})
	return sums, err
}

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
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// settingNames stand in for the axes of a match that is not part of a sweep.
var settingNames = []string{"input_delay", "prediction_limit", "predictor", "bot", RunAhead}

// RunAhead is an axis only of the matches that ran ahead.
const RunAhead = "run_ahead"

const maxPeers = telemetry.MaxPlayers + telemetry.MaxSpectators

// Run is one match, however many logs it left.
type Run struct {
	ID   string            `json:"id"`
	Axes map[string]string `json:"axes"`
	session.Result
	// Logs has none if a sweep kept only the summary, and one for each side of a real match.
	Logs   []Log   `json:"-"`
	Source *Source `json:"-"`

	// unstored is set if there are no stored figures to check.
	unstored bool
}

// IsSession reports whether the match is one of log format 2.
func (r *Run) IsSession() bool { return len(r.Peers) > 0 && r.Peers[0].SessionFigures != nil }

// Log is a file of events.
type Log struct {
	Path string
	// Folder is the run folder, or empty for a log that was taken out of it.
	Folder string
	// Peer is 0 if the log has them all.
	Peer int
	// Digest is what a sweep noted when it wrote the log.
	Digest string

	// unstored is set if it has no summary beside it, and cut if it may stop short of its end record.
	unstored, cut bool
}

// summaryFile is summary.json, as run or peer writes it.
type summaryFile struct {
	session.Result
	MatchID string `json:"match_id"`

	unstored bool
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
		labels.Profile, labels.Protocol, labels.Game = s.Profile.Name, s.NetcodeName(), s.Game
	}
	return labels
}

func plausible(summary telemetry.Summary) bool {
	stranger := func(p telemetry.PeerSummary) bool {
		return p.Peer < 1 || p.Peer > maxPeers || p.Peer > pad.MinPlayers && p.SessionFigures == nil
	}
	return summary.Outcome != "" && len(summary.Peers) > 0 && !slices.ContainsFunc(summary.Peers, stranger)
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
			if s.Portable != nil {
				for axis, value := range swept.Axes {
					swept.Axes[axis] = s.Portable.Rename(axis, value)
				}
			}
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

// EachRecord passes the records of each log in turn to sink. A log that is cut
// short is an error only if the run is said to have ended.
func (r *Run) EachRecord(ctx context.Context, sink telemetry.Sink) error {
	for _, log := range r.Logs {
		if err := log.eachRecord(ctx, sink, log.cut || r.Outcome == telemetry.Interrupted); err != nil {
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

// HostTimes has one for each peer, in order.
type HostTimes [maxPeers]HostTime

// Of is zero for a peer that no match has.
func (t *HostTimes) Of(peer int) HostTime {
	if peer < 1 || peer > maxPeers {
		return HostTime{}
	}
	return t[peer-1]
}

// HostTimes sums each peer's timings.
func (r *Run) HostTimes() (sums HostTimes, err error) {
	err = r.EachTiming(func(t rundir.Timing) error {
		if t.Peer < 1 || t.Peer > maxPeers {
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

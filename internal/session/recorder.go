package session

import (
	"cmp"
	"io"
	"slices"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Recorder is all that is kept of a match, whichever driver plays it. The driver
// runs Games, sends every record to Sink, and then calls Close.
type Recorder struct {
	Sink  telemetry.Sink
	Games [2]rollback.Game

	job    *Job
	fold   telemetry.Summarizer
	opened []io.Closer
}

// Record starts the files that the job asks for. A peer that plays elsewhere is nil.
func (j *Job) Record(header telemetry.Header, peers [2]sim.Instance) (_ *Recorder, err error) {
	r := &Recorder{job: j, fold: j.Spec.Config().Summarizer(header.Peer)}
	defer func() {
		if err != nil {
			_ = r.Close() // the first failure is the one to report
		}
	}()
	if r.Sink = &r.fold; j.Sink != nil {
		r.Sink = telemetry.Sinks{r.Sink, j.Sink}
	}
	var folder rundir.Folder
	if j.Folder != "" {
		if folder, err = rundir.Create(j.Folder, j.Force, j.Game.Start); err != nil {
			return nil, err
		}
	}
	if j.Events {
		events, err := folder.CreateLog(header)
		if err != nil {
			return nil, err
		}
		r.opened = append(r.opened, events)
		peers, r.Sink = desync.NoteChips(peers, telemetry.Sinks{r.Sink, events})
	}
	var timings *rundir.TimingsWriter
	if j.Timings {
		if timings, err = folder.CreateTimings(); err != nil {
			return nil, err
		}
		r.opened = append(r.opened, timings)
	}
	for i, peer := range peers {
		if peer == nil {
			continue
		}
		if r.Games[i] = sim.Batch(peer); timings != nil {
			r.Games[i] = timings.Time(i+1, r.Games[i])
		}
	}
	return r, nil
}

// Close finishes the logs.
func (r *Recorder) Close() error { return closeAll(r.opened) }

// closeAll reports only the first error, since a full disk fails every file.
func closeAll(opened []io.Closer) (err error) {
	for _, open := range slices.Backward(opened) {
		err = cmp.Or(err, open.Close())
	}
	return err
}

// Result is what the records say, held against the job's requirements.
func (r *Recorder) Result() Result {
	s := r.job.Spec
	result := Result{Profile: s.Profile.Name, Protocol: s.Protocol, Seed: s.Seed, Game: s.Game, Summary: r.fold.Summary()}
	if result.Outcome != telemetry.Interrupted {
		result.Requirements = figure.Check(r.job.Requirements, result.Summary)
	}
	return result
}

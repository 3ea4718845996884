package session

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Recorder is all that is kept of a match, whichever driver plays it. The driver
// runs Games, sends every record to Sink, and then calls Close.
type Recorder struct {
	Sink telemetry.Sink
	// Games has an entry for each peer, which is nil if it plays elsewhere.
	Games []rollback.SessionGame

	job    *Job
	fold   telemetry.Summarizer
	opened []io.Closer
	// halt is how the first peer's game had crashed by the end, if it had.
	halt string
	// doubts say why the peers' last checksum proves little, if it does.
	doubts []string
}

// CheckFolder fails if the job could not have its folder.
func (j *Job) CheckFolder() error {
	return cmp.Or(j.spareInputs(), rundir.Check(j.Folder, j.Force, j.Game.Start))
}

// spareInputs keeps a run from replacing the one whose inputs it plays.
func (j *Job) spareInputs() error {
	if slices.ContainsFunc(j.Origin.Inputs, func(arg string) bool {
		return j.Recording != nil && (files.Same(arg, j.Folder) || files.Same(arg, filepath.Join(j.Folder, rundir.Events)))
	}) {
		return files.Taken("%s holds the log that the inputs come from", j.Folder)
	}
	return nil
}

// Claim keeps other writers out of the job's folder, if it has one, until Release.
func (j *Job) Claim() (err error) {
	if j.Folder == "" {
		return nil
	}
	if err = j.spareInputs(); err == nil {
		j.claimed, err = rundir.Claim(j.Folder, j.Force, j.Game.Start)
	}
	return err
}

// Finish writes the summary, which makes the run whole. Only then is an older one gone.
func (j *Job) Finish(summary any) error {
	if j.claimed == nil {
		return nil
	}
	return j.claimed.Finish(summary)
}

// Release ends the claim.
func (j *Job) Release() {
	if j.claimed != nil {
		j.claimed.Close()
	}
}

// Record starts the files that a job asks for, after Claim. A peer that plays elsewhere is nil.
func (j *Job) Record(header telemetry.Header, peers []sim.Instance) (_ *Recorder, err error) {
	r := &Recorder{job: j, fold: j.Spec.Summarizer(header.Peer), Games: make([]rollback.SessionGame, len(peers))}
	defer func() {
		if err != nil {
			_ = r.Close() // the first failure is the one to report
		}
	}()
	if r.Sink = &r.fold; j.Sink != nil {
		r.Sink = telemetry.Sinks{r.Sink, j.Sink}
	}
	folder := j.claimed
	if folder != nil {
		if err := folder.Begin(); err != nil {
			return nil, err
		}
	}
	for _, peer := range peers {
		if watch, ok := sim.Optional[sim.Stopwatch](peer); ok && j.Timings {
			watch.StartTiming()
		}
	}
	if j.Events {
		events, err := folder.CreateLog(header)
		if err != nil {
			return nil, err
		}
		r.opened = append(r.opened, events)
		peers, r.Sink = desync.NoteChips(peers, telemetry.Sinks{r.Sink, withoutCommands{events}})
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
		game := sim.SessionBatch(peer, j.Spec.Game.Players())
		if timings != nil {
			game = timings.Time(i+1, game)
		}
		if j.Screen != nil && i+1 == max(header.Peer, rollback.Host) {
			game = r.show(i+1, game)
		}
		r.Games[i] = game
	}
	return r, nil
}

// withoutCommands keeps a command, with its paths and whatever else, out of a log that may be published.
type withoutCommands struct{ telemetry.Sink }

func (s withoutCommands) Emit(record *telemetry.Record) error {
	if record.Reason == "" {
		return s.Sink.Emit(record)
	}
	plain := *record
	plain.Reason = program.WithoutCommands(record.Reason)
	return s.Sink.Emit(&plain)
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
	result := Result{Profile: s.Profile.Name, Protocol: s.NetcodeName(), Seed: s.Seed, Game: s.Game, Summary: r.fold.Summary()}
	if r.job.Screen != nil {
		result.Warnings = r.job.Screen.Warnings()
	}
	if result.Outcome != telemetry.Interrupted {
		result.Requirements = result.Judge(r.job.Requirements)
	}
	return result
}

// Package session runs a spec: the games, their players, the links, and whatever
// is recorded of it. It has one Recorder and two drivers: Run plays every peer in
// virtual time, and package udp plays one on a socket.
package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Job is a resolved match, with what to do about it. Spec and Game are required.
type Job struct {
	spec.Job
	Requirements []figure.Requirement

	// Folder, if set, gets the summary, the game's start, a desync's states,
	// and Events and Timings if those are asked for.
	Folder          string
	Force           bool
	Events, Timings bool

	// Sink, if set, gets every record too.
	Sink telemetry.Sink
	// Parallel gives each peer's game a core, unless it is too light to gain.
	Parallel bool
	// Survey, if set, has a completed match say what the inputs did to the game.
	Survey *Survey
	// Progress, if set, is told how many frames are confirmed.
	Progress func(frames int)
	// Screen, if set, shows the first peer that plays here.
	Screen Screen
	// Person, if set, plays for player 1 in Run, which then keeps to the wall clock.
	Person Person
	// Direct, if set, may change who plays and who listens in Run, once the peers' games are open.
	Direct func(peers []sim.Instance, options *match.SessionOptions)

	// pressed is what the Person has played, frame by frame.
	pressed []uint16
	claimed *rundir.Folder
}

// Result is a run's summary.json.
type Result struct {
	Profile  string          `json:"profile"`
	Protocol string          `json:"protocol"`
	Seed     uint64          `json:"seed"`
	Game     sim.Description `json:"game"`
	telemetry.Summary
	Requirements []figure.Verdict    `json:"requirements,omitempty"`
	Warnings     []string            `json:"warnings,omitempty"`
	Effects      []Effect            `json:"input_effects,omitempty"`
	Desync       *desync.Explanation `json:"desync,omitempty"`
	// Absences and Endings are those of a match in virtual time whose log has format 2.
	Absences Absences `json:"absences,omitempty"`
	Endings  []Ending `json:"endings,omitempty"`
	// LostPeers should have played or watched to the end, and did not.
	LostPeers []int `json:"lost_peers,omitempty"`
}

// Run plays a job. A desync, a time-out and a cancelled context are outcomes; an
// error is a bad spec, or the failure of a game or a file.
func Run(ctx context.Context, job Job) (Result, error) {
	if err := job.validate(); err != nil {
		return Result{}, err
	}
	if err := job.Claim(); err != nil {
		return Result{}, err
	}
	defer job.Release()
	var absences Absences
	recorder, ending, err := job.playVirtually(ctx, &absences)
	if err != nil {
		return Result{}, err
	}
	result := recorder.Result()
	if !recorder.fold.Shape.IsZero() {
		result.Absences, result.Endings = absences, endingsOf(ending.Peers, job.Spec.Frames)
		if result.LostPeers = job.lostPeers(&result); result.LostPeers != nil {
			result.Requirements = result.Judge(job.Requirements)
		}
	}
	result.Warnings = slices.Concat(job.Forewarnings(), job.Game.Warnings(), recorder.doubts, result.Warnings, job.groupWarnings(&result))
	if recorder.halt != "" {
		result.Warnings = append(result.Warnings, "by the end of the match "+recorder.halt+": `snesbench play --inputs` on this run finds the frame")
	}
	if job.Person != nil {
		job.dismissPerson()
	}
	// The match stands, even if what follows it fails or is interrupted.
	if err := job.review(ctx, ending.Result, &result); err != nil && ctx.Err() == nil {
		result.Warnings = append(result.Warnings, err.Error())
	}
	return result, job.Finish(result)
}

func (j *Job) validate() error {
	switch {
	case (j.Spec.Inputs == nil) != (j.Recording == nil):
		return errors.New("a match with recorded inputs needs both the recording and its description")
	case j.Folder == "" && (j.Events || j.Timings):
		return errors.New("a log needs a folder")
	}
	if err := j.Game.Description.Match(j.Spec.Game); err != nil {
		return err
	}
	return j.Spec.Validate()
}

// review adds what takes another look at the game.
func (j *Job) review(ctx context.Context, ending match.Result, result *Result) (err error) {
	switch {
	case ending.Desync != nil && j.Folder != "":
		result.Desync, err = desync.ExplainMatch(ctx, desync.Match{
			Game: j.Game, Fault: j.Spec.Fault, Noticed: ending.Desync.Frame,
			Peers: j.Spec.Peers(), Peer: ending.Desync.Peer, Rerun: j.rerun,
			Folder: j.Folder, Repeat: j.Spec.Command(j.Origin),
		})
		if err != nil {
			return fmt.Errorf("cannot explain the desync: %w", err)
		}
	case ending.Outcome != telemetry.Completed:
	case j.Spec.Fault != nil:
		result.Warnings = append(result.Warnings, unnoticedWarning)
	case j.Survey != nil:
		// A game without a picture has nothing to tell.
		if err := j.reviewInputs(ctx, result); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return fmt.Errorf("cannot tell whether the inputs changed the game: %w", err)
		}
	}
	return nil
}

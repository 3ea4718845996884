package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// Against repeats a fingerprint's run here, for as many frames as the job has
// of its inputs. The job's game comes from games.ReopenAnyRevision. Its fault, whichever
// peer it names, damages this machine's run.
func Against(ctx context.Context, job Job, theirs *Fingerprint) (Report, error) {
	repeat := [2][]string{job.Repeat, job.Repeat}
	if job.Fault != nil {
		job.Fault = &sim.Fault{Peer: 1, Frame: job.Fault.Frame, Field: job.Fault.Field, Bit: job.Fault.Bit}
		repeat[0] = slices.Concat(job.Repeat, job.Fault.Args())
	}
	s := &session{Job: job}
	report, err := s.begin(ctx)
	if err != nil {
		return report, err
	}
	if job.isCore() {
		return againstCore(s, report, theirs), nil
	}
	check := judge("against", "this machine agrees with the fingerprint from "+theirs.host(), s.plain, theirs, repeat)
	if note := s.otherRevision(theirs); note != "" && check.Verdict == Failed {
		check.Explanation.Notef("%s", note)
		check.Explanation.Commands = nil // states of two revisions cannot be compared
	}
	s.record(&report, check)
	return report, nil
}

// otherRevision explains a mismatch with a fingerprint of another machine revision, and is else empty.
func (s *session) otherRevision(theirs *Fingerprint) string {
	ours := s.Game.Description.Revision
	if ours == theirs.Game.Revision {
		return ""
	}
	return fmt.Sprintf("the fingerprint was made under machine revision %d and this snesbench has %d, which may be the whole cause: make both with one version",
		theirs.Game.Revision, ours)
}

// judge compares a trace with a fingerprint. repeat holds the commands that play
// the same run here and there, and take --frames and --save-state.
func judge(name, claim string, ours *trace, theirs *Fingerprint, repeat [2][]string) Check {
	check := Check{Name: name, Verdict: Passed, Claim: claim, Divergences: compare(ours, &theirs.trace, false)}
	if check.Divergences == nil {
		return check
	}
	check.Verdict = Failed
	check.Explanation = outline([2]string{"this machine", "the fingerprint"}, check.Divergences)
	if frame, chips := firstState(check.Divergences); chips != nil {
		check.Explanation.SuggestStates(frame, [2]string{"on this machine", "on the other (" + theirs.host() + ")"}, repeat)
	}
	return check
}

// SaveState plays a job as Against does, and writes the state that it ends on.
func SaveState(ctx context.Context, job Job, path string) (playback.Result, error) {
	t, state, err := runner{game: job.Game, inputs: job.frames(len(job.Inputs)), fault: job.Fault}.play(ctx)
	if err == nil && state == nil {
		err = sim.NoStateFiles
	}
	if err != nil {
		return playback.Result{}, err
	}
	return playback.Result{Game: job.Game.Description, Frames: len(job.Inputs), FinalChecksum: t.Final}, files.Write(path, state)
}

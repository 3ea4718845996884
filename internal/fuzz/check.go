package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"strconv"

	"al.essio.dev/pkg/shellescape"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Kind is the promise that a match broke.
type Kind string

// The kinds of failure. Stuck and Stranded are of liveness, UnevenSplit of quality, and the others of safety.
const (
	FalseDesync   Kind = "false_desync"
	WrongChecksum Kind = "wrong_checksum"
	Unchecked     Kind = "unchecked"
	Stuck         Kind = "stuck"
	Crash         Kind = "crash"
	UnevenSplit   Kind = "uneven_split"
	Stranded      Kind = "stranded"
	Relapse       Kind = "relapse"
)

// finding is what is wrong with one match. Its Kind is empty if nothing is.
type finding struct {
	Kind   Kind   `json:"kind"`
	Detail string `json:"detail"`
	// gate holds the flags without which run would not notice.
	gate []string
}

// job is the match of a recipe, on the arena unless it says otherwise.
func (r recipe) job() (session.Job, error) {
	given := spec.Settings(r)
	players, _ := strconv.Atoi(given.Last("players"))
	game, err := games.Open(sim.Source{Kind: cmp.Or(sim.Kind(given.Last("sim")), sim.Arena), Players: players})
	if err != nil {
		return session.Job{}, err
	}
	s := spec.New(game, matchFrames)
	for _, setting := range append(spec.Settings{{Name: "timeout", Value: patience}}, given.Without("sim", "players")...) {
		if err := s.Set(setting.Name, setting.Value); err != nil {
			return session.Job{}, fmt.Errorf("%s %s: %w", setting.Name, setting.Value, err)
		}
	}
	return session.Job{Job: spec.Job{Spec: s, Game: game}}, s.Validate()
}

// check plays a valid job. What it finds under a cancelled context means nothing.
func check(ctx context.Context, job session.Job) (found finding) {
	defer func() {
		if cause := recover(); cause != nil {
			found = finding{Kind: Crash, Detail: fmt.Sprintf("panic: %v\n%s", cause, debug.Stack())}
		}
	}()
	result, err := session.Run(ctx, job)
	if err != nil {
		return finding{Kind: Crash, Detail: err.Error()}
	}
	offline, err := hostsChecksum(&job, result.Absences)
	switch {
	case err != nil:
		return finding{Kind: Crash, Detail: err.Error()}
	case result.Endings != nil:
		return judgeGroup(job.Spec, result, offline)
	case job.Spec.Fault != nil && result.Outcome == telemetry.Desync:
		return finding{}
	}
	if found = judge(job.Spec, result.Summary, offline); found.Kind != "" {
		return found
	}
	return checkSplit(ctx, job.Game, job.Spec, result.Summary)
}

func judge(s spec.Spec, summary telemetry.Summary, offline telemetry.Checksum) finding {
	// Backstep's protocol promises neither to survive a burst nor to resend a checksum.
	reliable := s.Protocol != spec.BackstepProtocol
	switch {
	case summary.Outcome == telemetry.Desync:
		return finding{Kind: FalseDesync, Detail: "two copies of one game came apart: " + summary.Reason}
	case summary.Outcome != telemetry.Completed && reliable:
		return finding{Kind: Stuck, Detail: fmt.Sprintf("the link healed, but the match stopped after %d frames: %s", summary.Frames, summary.Reason)}
	case summary.Outcome != telemetry.Completed:
		return finding{}
	case summary.FinalChecksum != offline:
		play := shellescape.QuoteCommand([]string{
			"snesbench", "play", "--sim", string(s.Game.Kind), "--bot", s.Get("bot"), "--seed", s.Get("seed"), "--frames", s.Get("frames"),
		})
		return finding{Kind: WrongChecksum, Detail: fmt.Sprintf("the peers ended on %s, but `%s` ends on %s", summary.FinalChecksum, play, offline)}
	}
	due := checksumsDue(s)
	for _, peer := range summary.Peers {
		if reliable && peer.ChecksumsCompared != due {
			return finding{
				Kind: Unchecked, Detail: fmt.Sprintf("peer %d compared %d checksums of %d", peer.Peer, peer.ChecksumsCompared, due),
				gate: []string{"--require", "checksums_compared==" + strconv.Itoa(due)},
			}
		}
	}
	return finding{}
}

// checksumsDue counts one for each interval begun.
func checksumsDue(s spec.Spec) int {
	if s.ChecksumInterval == 0 {
		return 1
	}
	return (s.Frames-1)/s.ChecksumInterval + 1
}

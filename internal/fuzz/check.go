package fuzz

import (
	"context"
	"fmt"
	"runtime/debug"
	"strconv"

	"al.essio.dev/pkg/shellescape"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Kind is the promise that a match broke.
type Kind string

// The kinds of failure. Stuck is one of liveness, UnevenSplit of quality, and the others of safety.
const (
	FalseDesync   Kind = "false_desync"
	WrongChecksum Kind = "wrong_checksum"
	Unchecked     Kind = "unchecked"
	Stuck         Kind = "stuck"
	Crash         Kind = "crash"
	UnevenSplit   Kind = "uneven_split"
)

// finding is what is wrong with one match. Its Kind is empty if nothing is.
type finding struct {
	Kind   Kind   `json:"kind"`
	Detail string `json:"detail"`
	// gate holds the flags without which run would not notice.
	gate []string
}

func (r recipe) spec(game *sim.Game) (spec.Spec, error) {
	s := spec.New(game, matchFrames)
	for _, setting := range append(recipe{{Name: "timeout", Value: patience}}, r...) {
		if err := s.Set(setting.Name, setting.Value); err != nil {
			return s, fmt.Errorf("%s %s: %w", setting.Name, setting.Value, err)
		}
	}
	return s, s.Validate()
}

// check plays a valid spec. What it finds under a cancelled context means nothing.
func check(ctx context.Context, game *sim.Game, s spec.Spec) (found finding) {
	defer func() {
		if cause := recover(); cause != nil {
			found = finding{Kind: Crash, Detail: fmt.Sprintf("panic: %v\n%s", cause, debug.Stack())}
		}
	}()
	job := session.Job{Job: spec.Job{Spec: s, Game: game}}
	result, err := session.Run(ctx, job)
	if err != nil {
		return finding{Kind: Crash, Detail: err.Error()}
	}
	offline, err := playback.Play(ctx, playback.Job{Game: game, Script: job.Script(), Frames: s.Frames})
	if err != nil {
		return finding{Kind: Crash, Detail: err.Error()}
	}
	if found = judge(s, result.Summary, offline.FinalChecksum); found.Kind != "" {
		return found
	}
	return checkSplit(ctx, game, s, result.Summary)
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

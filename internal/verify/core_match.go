package verify

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

const (
	// matchProfile has delay, jitter and loss, so the peers roll back at different frames.
	matchProfile = "combined"
	// The match lasts matchFactor times as long as a check, and at least minMatchFrames.
	matchFactor    = 4
	minMatchFrames = 3600
	// trustedMatchFrames is the shortest match that can show a core to be safe.
	trustedMatchFrames = 1200
)

func (j Job) matchFrames() int {
	if j.MatchFrames > 0 {
		return j.MatchFrames
	}
	return max(matchFactor*len(j.Inputs), minMatchFrames)
}

func (j Job) matchInputs(frame int) sim.Inputs {
	if frame >= len(j.Inputs) && j.Later != nil {
		return j.Later(frame)
	}
	return j.Inputs[frame%len(j.Inputs)]
}

// tryMatch plays a match under the rules that are about to be advised, with a
// checksum on every frame.
func (c *coreSession) tryMatch(ctx context.Context) (check Check, err error) {
	flags := "no flags"
	if args := c.rules.Args(); args != nil {
		flags = strings.Join(args, " ")
	}
	check = Check{Name: checkMatch, Verdict: Passed, Claim: fmt.Sprintf("a match of %d frames on %s stays in step with %s", c.matchFrames(), matchProfile, flags)}
	var peers [2]sim.Instance
	for i := range peers {
		if peers[i], err = c.Game.New(sim.Options{}); err != nil {
			return check, err
		}
		defer func() { err = errors.Join(err, peers[i].Close()) }()
		if i == 0 {
			if err := awaitNextSecond(ctx, time.Now()); err != nil {
				return check, err
			}
		}
	}
	played := 0
	result, err := c.playMatch(ctx, peers, func(confirmed int) { c.advance(confirmed - played); played = confirmed })
	switch {
	case err != nil || result.Outcome == telemetry.Completed:
		return check, err
	case result.Desync == nil:
		return check, errors.Join(ctx.Err(), fmt.Errorf("%s: %s", result.Outcome, result.Reason))
	}
	folder, err := c.Folder()
	if err != nil {
		return check, err
	}
	check.Verdict = Failed
	check.Explanation, err = desync.ExplainMatch(ctx, desync.Match{
		Game: c.Game, Noticed: result.Desync.Frame, Folder: folder,
		Rerun: func(ctx context.Context, peers []sim.Instance) error {
			_, err := c.playMatch(ctx, [2]sim.Instance(peers), nil)
			return err
		},
	})
	return check, err
}

func (c *coreSession) playMatch(ctx context.Context, peers [2]sim.Instance, progress func(int)) (_ match.Result, err error) {
	config := match.DefaultConfig(c.matchFrames())
	config.Seed, config.ChecksumInterval = c.Seed, 1
	if config.Profile, err = profiles.Load(matchProfile); err != nil {
		return match.Result{}, err
	}
	inputs := playback.Script(c.matchInputs).List(config.Frames)
	options := match.Options{Parallel: true, Progress: progress}
	for i, peer := range peers {
		if options.Games[i] = sim.Batch(peer); c.Game.Players() > len(peers) {
			options.Games[i] = withOtherPlayers{peer, inputs}
		}
		options.Sources[i] = rollback.SourceFunc(func(frame int) uint16 { return inputs[frame%len(inputs)][i] })
	}
	return match.Run(ctx, config, options)
}

// withOtherPlayers lets two peers play a game of more. Both know the other
// players' inputs in advance, and guess only each other's.
type withOtherPlayers struct {
	instance sim.Instance
	inputs   []sim.Inputs
}

func (w withOtherPlayers) Run(ops []rollback.Op, sums []uint64) (_ []uint64, err error) {
	for i := 0; i < len(ops) && err == nil; i++ {
		inputs := w.inputs[ops[i].Frame%len(w.inputs)]
		copy(inputs[:], ops[i].Inputs[:])
		sums, err = sim.Do(w.instance, &ops[i], inputs, sums)
	}
	return sums, err
}

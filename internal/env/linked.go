package env

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// linked is an episode that is an ordinary match, run as a coroutine. It pauses
// when an agent's peer wants more input than the step gave. Each agent sees its own
// peer, guesses and all, and the score follows the frames that the host confirms.
type linked struct {
	*score
	peers []sim.Instance
	// truth plays the confirmed frames. It is nil if there are no variables to read.
	truth sim.Instance
	row   []uint16

	pads pad.Row
	// left is how many more frames each player's pad is held for, and shown how many its peer has shown.
	left, shown [pad.MaxPlayers]int

	resume func() (struct{}, bool)
	stop   func()
	pause  func()
	err    error
}

func startLinked(ctx context.Context, s *score) (_ episode, err error) {
	l := &linked{score: s}
	if len(s.scenario.Names) > 0 {
		if l.truth, err = s.job.Game.New(sim.Options{Mute: true}); err != nil {
			return nil, err
		}
	}
	l.resume, l.stop = iter.Pull(func(yield func(struct{}) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		l.pause = func() {
			if ctx.Err() == nil && !yield(struct{}{}) {
				cancel()
			}
		}
		_, err := session.Run(ctx, session.Job{Job: s.job, Sink: l, Direct: l.seatAgents})
		l.err = cmp.Or(l.err, err)
	})
	return l, nil
}

func (l *linked) seatAgents(peers []sim.Instance, options *match.SessionOptions) {
	l.peers = peers
	for seat := range peers {
		isAgent := slices.Contains(l.Agents, seat+1)
		if isAgent {
			options.Inputs[seat] = l.inputOf(seat)
		}
		if isAgent && l.observer.draws() {
			sim.WantPictures(peers[seat])
		} else {
			options.Games[seat] = &unseen{game: options.Games[seat]}
		}
	}
	options.BeforeTick = func(int, clock.Time) {
		if l.over() {
			l.pause()
		}
	}
}

// inputOf leaves the pad released until every agent has a frame to look at.
func (l *linked) inputOf(seat int) func(int, []uint16) {
	hand := l.job.Hand(seat + 1)
	return func(_ int, input []uint16) {
		if l.left[seat] <= 0 && !slices.ContainsFunc(l.Agents, func(player int) bool { return l.shown[player-1] == 0 }) {
			l.pause()
		}
		l.left[seat]--
		hand(l.pads[seat], input)
	}
}

// Emit follows the match.
func (l *linked) Emit(r *telemetry.Record) error {
	switch {
	case r.Type == telemetry.TypeFrame:
		l.shown[r.Peer-1] = r.Frame + 1
	case l.over():
	case r.Type == telemetry.TypeConfirm && r.Peer == rollback.Host:
		l.row = r.AppendInputs(l.row[:0])
		if l.truth != nil {
			if err := sim.Play(l.truth, pad.FrameOf(l.row, len(l.peers)), false); err != nil {
				return err
			}
		}
		return l.add(l.truth, l.row)
	case r.Outcome == telemetry.Timeout && r.Type == telemetry.TypeEnd:
		l.lost = r.Reason
	case r.Outcome == telemetry.Desync && r.Type == telemetry.TypeEnd:
		l.err = desyncError(r.Reason)
	}
	if r.Type == telemetry.TypeEnd && l.over() {
		l.pause() // while the games are still open
	}
	return nil
}

func desyncError(reason string) error {
	return fmt.Errorf("the peers fell out of step, for %s: `snesbench verify` tells whether the game is fit for rollback", reason)
}

func (l *linked) begin() error { return l.step(pad.Row{}, 0) }

func (l *linked) step(pads pad.Row, frames int) error {
	l.pads = pads
	for seat := range l.left {
		l.left[seat] = frames
	}
	if _, paused := l.resume(); !paused {
		return cmp.Or(l.err, errors.New("the match was interrupted"))
	}
	return nil
}

func (l *linked) view(player int) (sim.Instance, int) { return l.peers[player-1], l.shown[player-1] }

func (l *linked) close() error {
	l.stop()
	if l.truth != nil {
		return cmp.Or(l.err, l.truth.Close())
	}
	return l.err
}

// unseen spares a peer that nobody looks at from drawing. Its computer is still charged for it.
// Unlike sim.Undrawn, it leaves the batches of a game in another process whole.
type unseen struct {
	game  rollback.SessionGame
	batch rollback.Batch
}

func (u *unseen) RunBatch(batch *rollback.Batch, sums []uint64) ([]uint64, error) {
	u.batch = rollback.Batch{Ops: append(u.batch.Ops[:0], batch.Ops...), Inputs: batch.Inputs, Stride: batch.Stride}
	for i := range u.batch.Ops {
		u.batch.Ops[i].Shown = false
	}
	return u.game.RunBatch(&u.batch, sums)
}

package predict

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"hash"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// batchFrames are scored at a time, and are all of a recording that is held.
const batchFrames = 4096

// tally scores one recording as its frames arrive.
type tally struct {
	ctx      context.Context
	furthest int
	frames   int
	digest   hash.Hash
	words    []byte // not yet in the digest
	players  []tallyPlayer
	options  Options
}

type tallyPlayer struct {
	pressed bool
	// pending are the pads that no predictor has seen yet.
	pending    []uint16
	predictors []rollback.Predictor
	scores     []Score
}

func newTally(ctx context.Context, options Options) (*tally, error) {
	t := &tally{ctx: ctx, furthest: options.furthest(), digest: sha256.New(), options: options}
	return t, t.seat(pad.MinPlayers)
}

func (t *tally) seat(players int) error {
	for len(t.players) < players {
		var player tallyPlayer
		for _, name := range t.options.Predictors {
			predictor, err := t.options.newPredictor(name, len(t.players)+1)
			if err != nil {
				return err
			}
			player.predictors = append(player.predictors, predictor)
			player.scores = append(player.scores, newScore(name, t.options.Ahead))
		}
		t.players = append(t.players, player)
	}
	return nil
}

// add takes a word for each player, who are as many in every frame.
func (t *tally) add(frame []uint16) error {
	if err := t.seat(len(frame)); err != nil {
		return err
	}
	t.frames++
	for i, word := range frame {
		t.words = binary.BigEndian.AppendUint16(t.words, word)
		word &= pad.Buttons // the engine never predicts the console's own
		player := &t.players[i]
		player.pending, player.pressed = append(player.pending, word), player.pressed || word != 0
	}
	if len(t.players[0].pending) < batchFrames+t.furthest {
		return nil
	}
	t.score(batchFrames)
	return cmp.Or(t.ctx.Err(), t.options.failure())
}

// score shows the predictors the next count pads.
func (t *tally) score(count int) {
	t.digest.Write(t.words)
	t.words = t.words[:0]
	for i := range t.players {
		player := &t.players[i]
		for p, predictor := range player.predictors {
			player.scores[p].play(predictor, player.pending, count)
		}
		player.pending = append(player.pending[:0], player.pending[count:]...)
	}
}

// finish gives the scores of the players who pressed anything, and a digest of the inputs.
func (t *tally) finish(name string) (Recording, [sha256.Size]byte) {
	t.score(max(0, len(t.players[0].pending)-1)) // after the last pad there is nothing to guess
	recording := Recording{Name: name, Frames: t.frames}
	for i, player := range t.players {
		if !player.pressed {
			continue
		}
		if recording.Players = append(recording.Players, i+1); recording.Scores == nil {
			recording.Scores = player.scores
			continue
		}
		for p, score := range player.scores {
			recording.Scores[p].add(score)
		}
	}
	return recording, [sha256.Size]byte(t.digest.Sum(nil))
}

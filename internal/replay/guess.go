package replay

import (
	"cmp"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// No checksum covers a guess that was rolled back, so a log's guesses are held
// against what its predictors could have given.

// guesser is what is known of a peer's guesses.
type guesser struct {
	predictor string
	// neutralUpTo is how many inputs can be known while every guess is still no buttons.
	neutralUpTo int
}

func newGuesser(s spec.Spec, peer int) guesser {
	g := guesser{predictor: cmp.Or(s.Players[peer-1].Predictor, "repeat-last")}
	if s.Protocol == spec.BackstepProtocol {
		g.neutralUpTo = rollback.MaxInputDelay
	}
	return g
}

// couldGuess reports whether the peer can have guessed the other's word for a
// frame, when the last one that it knew was from nearest to furthest frames back.
func (b *book) couldGuess(frame int, inputs telemetry.Inputs, nearest, furthest int) bool {
	remote := 2 - b.peer
	switch guess := inputs[remote]; {
	case nearest == 0 || guess&pad.Console != 0:
		return false
	case b.guesses.predictor == "neutral":
		return guess == 0
	case b.guesses.predictor != "repeat-last" || guess == 0 && frame-furthest < b.guesses.neutralUpTo:
		return true
	default:
		for known := frame - nearest; known >= max(frame-furthest, 0); known-- {
			if guess == b.at(known).last[remote]&^pad.Console {
				return true
			}
		}
		return false
	}
}

// judgeGuesses looks at the words that a rollback is about to replace.
func (b *book) judgeGuesses(r *telemetry.Record) {
	for i, inputs := range r.Rerun {
		frame := r.Frame + i
		if old := b.at(frame).last; frame >= b.confirmed.Frames && old != inputs && !b.couldGuess(frame, old, 1, b.limit+1) {
			b.contradict(frame, "peer %d ran frame %d with %s, which is neither true nor what it would guess", b.peer, frame, words(old))
		}
	}
}

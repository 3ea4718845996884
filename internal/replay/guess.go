package replay

import (
	"cmp"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// No checksum covers a guess that was rolled back, so a log's guesses are held
// against what its predictors could have given.

// guesser is what is known of a peer's guesses.
type guesser struct {
	predictor string
	// outside says that another netcode guesses, by rules of its own.
	outside bool
	// neutralUpTo is how many inputs can be known while every guess is still no buttons.
	neutralUpTo int
	// never are the bits that no guess has.
	never uint16
}

func newGuesser(s *spec.Spec, peer int) guesser {
	if peer > s.Game.Players() {
		return guesser{} // a spectator makes none
	}
	g := guesser{predictor: cmp.Or(s.Players[peer-1].Predictor, "repeat-last"), never: s.Config().NeverPredict}
	g.outside = s.Netcode != nil
	if s.Protocol == spec.BackstepProtocol {
		g.neutralUpTo = rollback.MaxInputDelay
	}
	return g
}

// couldGuess reports whether the peer can have guessed each word of a frame that
// later proved otherwise, when the last one that it knew was from nearest to furthest frames back.
func (b *book) couldGuess(frame int, guessed, later sim.Frame, nearest, furthest int) bool {
	for seat := range b.players {
		for index := range b.game.InputWords() {
			guess := guessed.Word(seat, index)
			if guess != later.Word(seat, index) && seat != b.peer-1 && !b.couldGuessWord(frame, seat, index, guess, nearest, furthest) {
				return false
			}
		}
	}
	return true
}

func (b *book) couldGuessWord(frame, seat, index int, guess uint16, nearest, furthest int) bool {
	switch {
	case b.guesses.outside:
		return nearest > 0
	case nearest == 0 || guess&b.guesses.never != 0 || b.peer > b.players:
		return false
	case b.guesses.predictor == "neutral":
		return guess == 0
	case b.guesses.predictor != "repeat-last" || guess == 0 && frame-furthest < b.guesses.neutralUpTo:
		return true
	case b.joinedAt > 0 && frame-furthest < b.joinedAt: // it may rest on what the peer knew before it joined
		return true
	}
	for known := frame - nearest; known >= max(frame-furthest, 0); known-- {
		if guess == b.at(known).last.Word(seat, index)&^b.guesses.never {
			return true
		}
	}
	return false
}

// judgeGuesses looks at the words that a rollback is about to replace.
func (b *book) judgeGuesses(r *telemetry.Record) {
	for frame := max(r.Frame, b.confirmed.Frames); frame < r.AtFrame; frame++ {
		if old := b.at(frame).last; !b.couldGuess(frame, old, b.rerun(r, frame-r.Frame), 1, b.limit+1) {
			b.contradict(frame, "peer %d ran frame %d with %s, which is neither true nor what it would guess", b.peer, frame, b.words(old))
		}
	}
}

package session

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	unnoticedWarning = "the injected desync went unnoticed, as when the game overwrites the bit before the next checksum: " +
		"try another field, or --checksum-interval 1"
	getIntoPlay     = "start in play with --script or --load-state, or use other --inputs, another --bot or a longer --duration"
	unplayedWarning = "no input ever changed the game's course, so this run says nothing of what players would see: " + getIntoPlay
	unseenWarning   = "player %d's input never changed the picture, so no wrong guess at it could be seen: " + getIntoPlay
	ignoredWarning  = "no input changed the picture from frame %d on, as in a game's credits, " +
		"so the few wrong frames say little of what players would see: " + getIntoPlay
	shortWarning = "the recording is shorter than the match: it has %d of the %d frames, and the pads are released for the rest, " +
		"which needs no rollbacks and flatters the figures: give --frames %[1]d, or a longer recording"
)

// Forewarnings are the warnings that can be given before the match. Its summary
// has them too, and so they name no folder of this host.
func (j *Job) Forewarnings() []string {
	warnings := slices.Concat(j.Warnings, j.Spec.Warnings(), figure.Warnings(j.Requirements))
	for i, warning := range warnings {
		for _, path := range j.Origin.Inputs {
			if rest, about := strings.CutPrefix(warning, path+": "); about {
				warnings[i] = filepath.Base(path) + ": " + rest
			}
		}
	}
	if inputs := j.Spec.Inputs; inputs != nil && inputs.Frames < j.Spec.Frames {
		warnings = append(warnings, fmt.Sprintf(shortWarning, inputs.Frames, j.Spec.Frames))
	}
	return warnings
}

// reviewInputs says what the players' inputs did to the game, and warns if that was little.
func (j *Job) reviewInputs(ctx context.Context, result *Result) error {
	if err := j.survey(ctx, result.Absences); err != nil {
		return err
	}
	if result.Effects = j.Survey.effects; j.Survey.unplayed {
		result.Warnings = append(result.Warnings, unplayedWarning)
		return nil
	}
	for _, effect := range result.Effects {
		if effect.Frame == nil {
			result.Warnings = append(result.Warnings, fmt.Sprintf(unseenWarning, effect.Player))
		}
	}
	if !wrongGuessesHardlyShowed(result.Summary) {
		return nil
	}
	// A game's own lag hides short rollbacks too, so see whether it still answers.
	secondHalf := release{player: everyPlayer, from: j.Spec.Frames / 2}
	firsts, err := j.firstDifferences(ctx, picturesDiffer, secondHalf)
	if err == nil && firsts[0] == nil {
		result.Warnings = append(result.Warnings, fmt.Sprintf(ignoredWarning, secondHalf.from))
	}
	return err
}

// wrongGuessesHardlyShowed reports that pictures were compared, and that of the
// frames shown with a wrong input at most a quarter looked wrong.
func wrongGuessesHardlyShowed(summary telemetry.Summary) bool {
	const all, hardly = 100, 4
	var guessedWrong, lookedWrong float64
	for _, peer := range summary.Peers {
		if peer.Visual != nil {
			guessedWrong, lookedWrong = guessedWrong+all-peer.RightInputPct, lookedWrong+peer.WrongFramesPct
		}
	}
	return guessedWrong > 0 && lookedWrong*hardly <= guessedWrong
}

package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/script"
	"github.com/snesbench/snesbench/internal/sim"
)

// Opening names the script that was played before frame 0. Its result is the game's starting state.
type Opening struct {
	Name   string `json:"name"`
	Frames int    `json:"frames"`
}

func (o *Opening) String() string {
	return fmt.Sprintf("%s, %d frames before frame 0", o.Name, o.Frames)
}

type opened struct {
	game    *sim.Game
	opening *Opening
}

func (r *Resolver) context() context.Context { return cmp.Or(r.Context, context.Background()) }

// playScript moves the game's start to the end of its script, so that no figure counts the menus.
func (r *Resolver) playScript(s *sources, job *Job) error {
	if s.game.Script == "" {
		return nil
	}
	found, err := r.openings.get(s.game.Args(), func() (opened, error) {
		steps, err := script.Read(s.game.Script)
		if err != nil {
			return opened{}, err
		}
		game, frames, err := steps.Open(r.context(), job.Game)
		return opened{game, &Opening{filepath.Base(s.game.Script), frames}}, err
	})
	if err == nil {
		job.Game, job.Spec.Game, job.Spec.Opening = found.game, found.game.Description, found.opening
	}
	return err
}

// Whole is a job for one machine whose play includes the frames of its script.
type Whole struct {
	// Job has the game as it is before the script, and the players and the length that follow it.
	Job
	// Lead is what the script pressed, and Unmet the condition at which it gave up.
	Lead  []sim.Inputs
	Unmet error
	// Frames counts the script's too.
	Frames int
}

// Whole is Solo for a command that shows the script's frames. Unless players
// follow it, the script stands for an inputs file, and gives the default length.
func (r *Resolver) Whole(given Settings, followed bool) (w Whole, err error) {
	w.Job, err = r.resolve(given, r.openGame, r.openPlayers, setLength, r.applyRest)
	if w.Frames = w.Spec.Frames; err != nil || w.Game.Source.Script == "" {
		return w, err
	}
	steps, err := script.Read(w.Game.Source.Script)
	if err != nil {
		return w, err
	}
	w.Lead, err = steps.Inputs(r.context(), w.Game)
	if _, unmet := errors.AsType[script.Unmet](err); err != nil && !unmet {
		return w, err
	}
	if followed {
		w.Frames += len(w.Lead)
	} else if given.Last("frames")+given.Last("duration") == "" {
		w.Frames = len(w.Lead)
	}
	if w.Frames < len(w.Lead) {
		w.warn(w.Game.Source.Script, fmt.Sprintf("the play ends after %d of the script's %d frames, so its later conditions do not count", w.Frames, len(w.Lead)))
	} else if w.Unmet = err; err != nil {
		w.Frames = len(w.Lead)
	}
	return w, nil
}

// Then gives the script's inputs, and after them those of the players from their frame 0.
func (w Whole) Then(players playback.Script) playback.Script {
	return func(frame int) sim.Inputs {
		if frame < len(w.Lead) {
			return w.Lead[frame]
		}
		return players(frame - len(w.Lead))
	}
}

// ThenFeed is Then for inputs as the game takes them.
func (w Whole) ThenFeed(players playback.Feed) playback.Feed {
	lead := w.Then(nil).Feed(w.Game)
	return func(frame int) sim.Frame {
		if frame < len(w.Lead) {
			return lead(frame)
		}
		return players(frame - len(w.Lead))
	}
}

// otherStart warns if the inputs are those of a run whose start the job lacks.
func otherStart(job *Job) []string {
	recording, game := job.Recording, job.Game.Description
	scriptToCome := job.Game.Source.Script != "" && job.Spec.Opening == nil
	const otherwise = ", so its inputs will not do the same things here: "
	switch {
	case recording.StateSHA256 != "" && recording.StateSHA256 != game.StateSHA256 && !scriptToCome:
		return []string{"that run began from a state" + otherwise + "give its --script, or the start.state in its folder as --load-state"}
	case recording.StateSHA256 == "" && recording.Console != nil && !slices.Equal(recording.Console, game.Args()):
		return []string{"that run had another console" + otherwise + "give " + strings.Join(recording.Console, " ")}
	}
	return nil
}

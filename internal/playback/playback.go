// Package playback runs one machine with no network, and writes what it shows.
package playback

import (
	"context"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/inspect"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// A Script gives the inputs of each frame. It is asked in rising order.
type Script func(frame int) sim.Inputs

// Hold is the script that never changes.
func Hold(inputs sim.Inputs) Script { return func(int) sim.Inputs { return inputs } }

// Bots is the script of a bot for each player.
func Bots(styles []bot.Style, seed uint64) Script {
	bots := make([]*bot.Bot, len(styles))
	for i, style := range styles {
		bots[i] = bot.New(style, seed, i+1)
	}
	return func(frame int) (inputs sim.Inputs) {
		for i, b := range bots {
			inputs[i] = b.Input(frame)
		}
		return inputs
	}
}

// List collects the first frames of the script, for playing them more than once.
func (s Script) List(frames int) []sim.Inputs {
	list := make([]sim.Inputs, frames)
	for frame := range list {
		list[frame] = s(frame)
	}
	return list
}

// Job is one stretch of play.
type Job struct {
	Game    *sim.Game
	Options sim.Options
	Script  Script
	Frames  int
	Outputs Outputs
	// Progress, if set, is told how many frames are done.
	Progress func(frames int)
}

// Result is where a job ended.
type Result struct {
	Game          sim.Description    `json:"game"`
	Frames        int                `json:"frames"`
	FinalChecksum telemetry.Checksum `json:"final_checksum"`
	// Writes are those that were watched.
	Writes []inspect.Write `json:"writes,omitzero"`
}

// progressStride spaces the looks at the context, which cost more than a frame
// of the arena.
const progressStride = 16

// Play runs a job. Only the frames that an output needs are drawn.
func Play(ctx context.Context, job Job) (_ Result, err error) {
	instance, err := job.Game.New(job.Options)
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, instance.Close()) }()
	var staged files.Staged
	defer staged.Discard()
	recorder, err := NewRecorder(instance, job.Outputs, &staged)
	if err == nil {
		err = recorder.LookInside(job.Game, 0, job.Frames)
	}
	if err != nil {
		return Result{}, err
	}
	result, err := job.play(ctx, instance, recorder)
	result.Writes = recorder.Writes()
	return result, recorder.Commit(err)
}

func (job Job) play(ctx context.Context, instance sim.Instance, recorder *Recorder) (Result, error) {
	for frame := range job.Frames {
		if frame%progressStride == 0 {
			if err := ctx.Err(); err != nil {
				return Result{}, err
			}
			if job.Progress != nil {
				job.Progress(frame)
			}
		}
		if err := recorder.Before(frame); err != nil {
			return Result{}, err
		}
		inputs := job.Script(frame)
		if err := instance.Advance(inputs, recorder.NeedsShown(job.Frames-frame)); err != nil {
			return Result{}, fmt.Errorf("frame %d: %w", frame, err)
		}
		if err := recorder.Frame(inputs[:job.Game.Players()]); err != nil {
			return Result{}, err
		}
	}
	sum, err := instance.Checksum(sim.Live)
	if err != nil {
		return Result{}, err
	}
	return Result{Game: job.Game.Description, Frames: job.Frames, FinalChecksum: telemetry.Checksum(sum)}, nil
}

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
	// Feed, if set, plays in place of Script, which then only tells a Hand of the pads.
	Feed    Feed
	Frames  int
	Outputs Outputs
	// Video, unless empty, is the file that films the play.
	Video        string
	Expectations []Expectation
	// Hand, if set, has the last word on each frame's inputs. Every frame is then
	// drawn, and ErrStop ends the play before Frames.
	Hand func(ctx context.Context, frame int, game sim.Instance, scripted sim.Inputs) (sim.Inputs, error)
	// Progress, if set, is told how many frames are done.
	Progress func(frames int)
}

// ErrStop is how a Hand ends a play in good order.
var ErrStop = errors.New("the play was stopped")

// Halt is a crash that lasted to the end of a play.
type Halt struct {
	// Frame is the one in which it began.
	Frame int    `json:"frame"`
	How   string `json:"how"`
}

// Result is where a job ended.
type Result struct {
	Game          sim.Description    `json:"game"`
	Frames        int                `json:"frames"`
	FinalChecksum telemetry.Checksum `json:"final_checksum"`
	// ScriptFrames is how many of the frames were an opening script's. The caller sets it.
	ScriptFrames int       `json:"script_frames,omitempty"`
	Halt         *Halt     `json:"halt,omitempty"`
	Verdicts     []Verdict `json:"expectations,omitempty"`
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
	recorder, err := NewRecorder(job.Game, instance, job.Outputs, &staged)
	if err == nil {
		err = recorder.LookInside(job.Game, 0, job.Frames)
	}
	if err != nil {
		return Result{}, err
	}
	if job.Hand == nil {
		recorder.Covers(0, job.Frames)
	}
	p := player{Job: job, instance: instance, recorder: recorder}
	p.Feed, p.byHand = job.Feed.Or(job.Script, job.Game), Script(func(int) sim.Inputs { return p.held }).Feed(job.Game)
	if p.judge, err = newJudge(job, instance, &staged); err != nil {
		return Result{}, err
	}
	if job.Video != "" {
		if err := job.Game.Needs(true, sim.NoPicture); err != nil {
			return Result{}, err
		}
		if p.film, err = recorder.startFilm(ctx, job.Game, job.Video); err != nil {
			return Result{}, err
		}
		defer func() { err = errors.Join(err, p.film.Close()) }()
	}
	result, err := p.play(ctx)
	result.Writes = recorder.Writes()
	return result, recorder.Commit(err)
}

// player is a job under way.
type player struct {
	Job
	instance sim.Instance
	recorder *Recorder
	judge    *judge
	film     *film
	// byHand works the game's controls with the pads that the Hand has held last.
	held   sim.Inputs
	byHand Feed
}

func (p *player) play(ctx context.Context) (r Result, err error) {
	halter, _ := sim.Optional[sim.Halter](p.instance)
	for err = p.judge.reached(0); err == nil && r.Frames < p.Frames; {
		if err = p.frame(ctx, r.Frames); err != nil {
			break
		}
		if halter != nil {
			r.noteHalt(halter.Halt())
		}
		r.Frames++
	}
	if err != nil && !errors.Is(err, ErrStop) {
		return Result{}, err
	}
	if r.Verdicts, err = p.judge.end(r.Frames); err != nil {
		return Result{}, err
	}
	sum, err := p.instance.Checksum(sim.Live)
	r.Game, r.FinalChecksum = p.Game.Description, telemetry.Checksum(sum)
	return r, err
}

func (r *Result) noteHalt(how string) {
	if how == "" {
		r.Halt = nil
	} else if r.Halt == nil {
		r.Halt = &Halt{r.Frames, how}
	}
}

func (p *player) frame(ctx context.Context, frame int) (err error) {
	if frame%progressStride == 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		if p.Progress != nil {
			p.Progress(frame)
		}
	}
	inputs := p.Feed(frame)
	if p.Hand != nil {
		scripted := p.Script(frame)
		if p.held, err = p.Hand(ctx, frame, p.instance, scripted); err != nil {
			return err
		}
		if worked := p.byHand(frame); p.held != scripted {
			inputs = worked
		}
	}
	if err := p.recorder.Before(frame); err != nil {
		return err
	}
	shown := p.Hand != nil || p.film != nil || p.recorder.NeedsShown(p.Frames-frame) || p.judge.needsShown(frame, p.Frames)
	if err := sim.Play(p.instance, inputs, shown); err != nil {
		return fmt.Errorf("frame %d: %w", frame, err)
	}
	if err := p.recorder.Frame(inputs); err != nil {
		return err
	}
	if p.film != nil {
		if err := p.film.frame(frame + 1); err != nil {
			return err
		}
	}
	return p.judge.reached(frame + 1)
}

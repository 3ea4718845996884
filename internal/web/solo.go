package web

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// SoloJob is one machine that a person plays.
type SoloJob struct {
	Game *sim.Game
	// Pads is how many of the players, from the first, are the person's.
	Pads int
	// Opening is the number of scripted frames that pass at full speed before that.
	Opening int
	// Frames is the length, or 0 if the person decides it.
	Frames int
	// State is where the final state goes, and names those saved on the way.
	State string
}

// Solo is the page of the command play.
type Solo struct {
	*Page
	// States are the files that the person has saved.
	States []string
	// Ready is called once, when the outputs are open and the opening is played.
	Ready func()

	job     SoloJob
	ctx     context.Context
	pace    pace
	running bool
	// reset says that the next frame presses the console's button.
	reset bool
}

// OpenSolo serves the page. The end of the context is the same as the person's stop.
func OpenSolo(ctx context.Context, port uint16, job SoloJob) (*Solo, error) {
	facts := strings.Fields(job.Game.Description.Region) // a program has none
	if job.Opening > 0 {
		facts = append(facts, fmt.Sprintf("opening of %d frames", job.Opening))
	}
	page, ctx, err := open(ctx, port, job.Game, view{Command: "play", Facts: facts, Pads: job.Pads, Frames: job.Frames})
	return &Solo{Page: page, job: job, ctx: ctx}, err
}

// Hand is a playback.Job's. It shows the last frame, and returns when the next is due.
func (s *Solo) Hand(_ context.Context, frame int, game sim.Instance, inputs sim.Inputs) (_ sim.Inputs, err error) {
	if frame >= s.job.Opening {
		if frame > 0 {
			err = s.show(game, s.running)
		}
		if frame == s.job.Opening && s.Ready != nil {
			s.Ready()
		}
		if err == nil {
			s.await(frame, game)
		}
		for i := range s.job.Pads {
			inputs[i] = s.pads[i].Pad()
		}
		if s.reset {
			inputs[0], s.reset = inputs[0]|pad.Reset, false
		}
	}
	switch {
	case err != nil:
		return inputs, err
	case s.ctx.Err() == nil:
		s.addTick(tick{Frame: frame, Pads: slices.Clone(inputs[:s.job.Pads])})
		return inputs, nil
	case frame == 0: // there is nothing to keep, and so no older file gives way
		return inputs, s.ctx.Err()
	}
	return inputs, playback.ErrStop
}

// await obeys the person until a frame is to be played, or the play is over.
func (s *Solo) await(frame int, game sim.Instance) {
	if s.running {
		s.keepTime(s.ctx, &s.pace, s.job.Game.Rate.Span(int64(frame)))
	}
	for {
		var next command
		if len(s.commands) > 0 { // so that a save just before the stop is made
			next = <-s.commands
		} else if s.running {
			return
		} else {
			select {
			case next = <-s.commands:
			case <-s.ctx.Done():
				if len(s.commands) == 0 {
					return
				}
			}
		}
		if s.obey(next, frame, game) && s.ctx.Err() == nil {
			return
		}
	}
}

// obey reports whether the command plays a single frame.
func (s *Solo) obey(c command, frame int, game sim.Instance) (step bool) {
	switch {
	case c == doStart && !s.running:
		s.running = true
		s.pace.resume()
		s.forgetTaps()
		s.setPhase(playing)
	case c == doPause && s.running, c == doStep:
		s.running = false
		s.change(func(v *view) { v.Phase, v.Slow = paused, false })
		s.pace.told = false
	case c == doReset:
		s.reset = true
	case c == doSave:
		if path, err := s.save(frame, game); err != nil {
			s.Note("not saved: " + err.Error())
		} else {
			s.Note("saved " + path)
		}
	}
	return c == doStep
}

// save writes the state before a frame, beside the final one and over nothing.
func (s *Solo) save(frame int, game sim.Instance) (string, error) {
	state, err := game.Export(sim.Live)
	if err != nil {
		return "", err
	}
	stem := fmt.Sprintf("%s-frame%d", strings.TrimSuffix(s.job.State, filepath.Ext(s.job.State)), frame)
	path := stem + ".state"
	for n := 2; !slices.Contains(s.States, path); n++ {
		if _, taken := os.Lstat(path); taken != nil {
			if err = files.Write(path, state); err == nil {
				s.States = append(s.States, path)
			}
			break
		}
		path = fmt.Sprintf("%s-%d.state", stem, n)
	}
	return path, err
}

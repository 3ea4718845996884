package playback

import (
	"github.com/snesbench/snesbench/internal/inspect"
	"github.com/snesbench/snesbench/internal/sim"
)

// LookInside starts the trace and the watch, for a play of the frames from one up to another.
func (r *Recorder) LookInside(game *sim.Game, from, end int) (err error) {
	r.inside, err = inspect.New(r.outputs.Inside, game, r.instance, from, end, r.staged)
	return err
}

// Before names the frame that the instance runs next.
func (r *Recorder) Before(frame int) error { return r.inside.Before(frame) }

// Writes are the watched ones, if the outputs give them nowhere to go.
func (r *Recorder) Writes() []inspect.Write { return r.inside.Writes() }

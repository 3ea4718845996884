package session

import (
	"slices"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// A Screen shows one peer's side of a match while it is played.
type Screen interface {
	// Begin names the peer. Only Emit may ask for the figures so far.
	Begin(peer int, match spec.Spec, figures func() telemetry.Summary)
	// Sink gets the records of every peer that plays here.
	telemetry.Sink
	// Show follows each frame that the peer shows, perhaps on another goroutine.
	Show(game sim.Instance) error
	// Warnings say, afterwards, how the play differed from what the records tell.
	Warnings() []string
}

// A Person plays in real time.
type Person interface {
	// Await returns when the wall clock has reached an instant of the match.
	Await(now clock.Time)
	// Pad is the buttons for the next frame that has none yet.
	Pad() uint16
}

// show puts a peer on the job's Screen.
func (r *Recorder) show(peer int, game sim.SessionInstance) sim.SessionInstance {
	screen := r.job.Screen
	screen.Begin(peer, r.job.Spec, r.fold.Summary)
	r.Sink = telemetry.Sinks{r.Sink, screen}
	return shownGame{game, screen}
}

type shownGame struct {
	sim.SessionInstance
	screen Screen
}

func (g shownGame) RunBatch(batch *rollback.Batch, sums []uint64) ([]uint64, error) {
	sums, err := g.SessionInstance.RunBatch(batch, sums)
	if err == nil && slices.ContainsFunc(batch.Ops, func(op rollback.Op) bool { return op.Shown }) {
		err = g.screen.Show(g.SessionInstance)
	}
	return sums, err
}

// seatPerson makes only the person's peer wait, so the others work in the time that it leaves.
func (j *Job) seatPerson(options *match.SessionOptions) {
	hand := j.Hand(1)
	options.Inputs[0] = func(_ int, input []uint16) {
		hand(j.Person.Pad(), input)
		j.pressed = append(j.pressed, input...)
	}
	options.BeforeTick = func(peer int, now clock.Time) {
		if peer == rollback.Host {
			j.Person.Await(now)
		}
	}
}

// dismissPerson puts a recording in the person's place, for whatever plays the match again.
func (j *Job) dismissPerson() {
	// A peer is never further ahead of the person than this.
	game, feed := j.Game.Description, j.Feed()
	words := game.InputWords()
	frames := min(len(j.pressed)/words+rollback.MaxPredictionLimit+rollback.MaxInputDelay, j.Spec.Frames)
	recording := &input.Recording{Players: game.Players(), Bytes: game.InputBytes()}
	for frame := range frames {
		row := game.Row(feed(frame).Without(0))
		copy(row[:words], j.pressed[min(frame*words, len(j.pressed)):])
		_ = recording.Add(row) // nobody plays for as long as its limit
	}
	j.Person, j.Recording, j.Origin.Inputs = nil, recording, []string{"--inputs", j.Folder}
}

package verify

import (
	"context"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// A way is one manner of playing frames. Every way must give the same states.
type way struct {
	options sim.Options
	silent  bool
	// prepare runs before each frame and must leave the state as it was.
	prepare func(r *runner, frame int) error
}

var (
	plainWay     = way{}
	silentWay    = way{silent: true}
	referenceWay = way{options: sim.Options{Reference: true}}
	rollbackWay  = way{prepare: (*runner).guessWrong}
	restoreWay   = way{prepare: (*runner).moveToFresh}
)

// runner plays a list of inputs in one way.
type runner struct {
	way
	game   *sim.Game
	inputs []sim.Frame
	fault  *sim.Fault
	// ran, if set, is called after each frame.
	ran func()
	// look, if set, is called before each frame and after the last. Its error ends the play.
	look     func(r *runner, frame int) error
	instance sim.Instance
}

// play returns the trace of all the frames, and the state file that they end on
// if the game has such files.
func (r runner) play(ctx context.Context) (t *trace, state []byte, err error) {
	if r.instance, err = r.game.New(r.options); err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, r.instance.Close()) }()
	t = new(trace)
	for frame := 0; ; frame++ {
		if r.fault != nil && r.fault.Frame == frame {
			if err := r.instance.FlipBit(r.fault.Field, r.fault.Bit); err != nil {
				return nil, nil, fmt.Errorf("cannot inject the desync: %w", err)
			}
		}
		if err := errors.Join(ctx.Err(), t.addState(r.instance)); err != nil {
			return nil, nil, err
		}
		if r.look != nil {
			if err := r.look(&r, frame); err != nil {
				return nil, nil, err
			}
		}
		if frame == len(r.inputs) {
			break
		}
		if err := r.step(t, frame); err != nil {
			return nil, nil, fmt.Errorf("frame %d: %w", frame, err)
		}
	}
	sum, err := r.instance.Checksum(sim.Live)
	if err != nil {
		return nil, nil, err
	}
	t.Final = telemetry.Checksum(sum)
	if state, err = sim.StateFile(r.instance, sim.Live); errors.Is(err, sim.NoStateFiles) {
		return t, nil, nil
	}
	return t, state, err
}

func (r *runner) step(t *trace, frame int) error {
	if r.ran != nil {
		defer r.ran()
	}
	if r.prepare != nil {
		if err := r.prepare(r, frame); err != nil {
			return err
		}
	}
	if err := sim.Play(r.instance, r.inputs[frame], !r.silent); err != nil || r.silent {
		return err
	}
	return t.addOutput(r.instance)
}

const (
	// Every deepEvery frames the wrong guess lasts deepGuess frames, so that it
	// has time to reach the picture and the sound.
	deepEvery = 16
	deepGuess = 8
)

// guessWrong runs ahead on wrong inputs and rolls back. The last wrong frame is
// drawn, to leave the renderer's caches full of a future that never happens.
func (r *runner) guessWrong(frame int) error {
	if err := r.instance.Save(0); err != nil {
		return err
	}
	noise := random.New(uint64(frame), "verify/wrong")
	wrong := r.inputs[frame].First
	for player := range r.game.Players() {
		wrong[player] ^= uint16(noise.Uint64())&pad.Buttons | pad.B
	}
	depth := 1
	if frame%deepEvery == 0 {
		depth = deepGuess
	}
	for left := depth; left > 0; left-- {
		if err := r.instance.Advance(wrong, left == 1); err != nil {
			return err
		}
	}
	return r.instance.Load(0)
}

// moveToFresh carries the state to a new instance, so that nothing outside it survives.
func (r *runner) moveToFresh(int) error {
	file, err := r.instance.Export(sim.Live)
	if err != nil {
		return err
	}
	fresh, err := r.game.PowerOn(r.options)
	if err != nil {
		return err
	}
	old := r.instance
	r.instance = fresh
	return errors.Join(old.Close(), fresh.Import(file))
}

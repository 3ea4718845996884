package verify

import (
	"context"
	"errors"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/internal/sim"
)

const ringSlots = deepGuess + 1

// follower plays one way, and holds each state against the plain run's.
type follower struct {
	cause Cause
	// want is the plain run's state before the frame that comes next.
	want  sight
	wrong playback.Feed
	spare sim.Instance
}

// follow plays the first frames in the way of a check. It gives the parting, or else the trace.
func (s *session) follow(ctx context.Context, name string, frames int) (_ *parting, _ *trace, err error) {
	f, w := &follower{cause: Nondeterministic}, plainWay
	switch name {
	case checkSilent:
		f.cause, w = DependsOnDrawing, silentWay
	case checkRollback:
		f.cause, w.prepare, f.wrong = NotSaved, f.rollBack, mashing(s.Game)
	case checkRestore:
		f.cause, w.prepare = NotExported, f.changeProcess
		if f.spare, err = s.Game.PowerOn(sim.Options{}); err != nil {
			return nil, nil, err
		}
		defer func() { err = errors.Join(err, f.spare.Close()) }()
	}
	next, done := s.diary.read()
	defer done()
	r := s.runner(2, w, frames)
	r.look = func(r *runner, frame int) (err error) {
		if f.want, err = next(); err != nil {
			return err
		}
		return f.hold(r, frame, "plain run", name+" run")
	}
	t, _, err := r.play(ctx)
	if found, ok := errors.AsType[*parting](err); ok {
		return found, nil, nil
	}
	return nil, t, err
}

// hold gives a *parting if the running state is not the wanted one.
func (f *follower) hold(r *runner, frame int, sides ...string) error {
	got, err := see(r.instance)
	if err != nil || f.want.equals(got) {
		return err
	}
	return &parting{f.cause, frame, [2]string(sides), f.want, got}
}

// mashing gives wrong guesses that the game's own controls could give.
func mashing(game *sim.Game) playback.Feed {
	noise := random.New(0, "verify/wrong")
	return playback.Script(func(int) (pads sim.Inputs) {
		for player := range pads {
			pads[player] = uint16(noise.Uint64()) & pad.Buttons
		}
		return pads
	}).Feed(game)
}

// playDrawn keeps to the plain run's drawing, which is another check's to vary.
func playDrawn(instance sim.Instance, inputs sim.Frame) error {
	if err := sim.Play(instance, inputs, true); err != nil {
		return err
	}
	if _, err := instance.Picture(); !errors.Is(err, sim.NoPicture) {
		return err
	}
	return nil
}

// rollBack runs ahead on wrong inputs and comes back. Now and then it also goes
// back to the oldest slot, and plays from there again.
func (f *follower) rollBack(r *runner, frame int) error {
	slot, depth := frame%ringSlots, 1
	if frame%deepEvery == 0 {
		depth = deepGuess
	}
	err := r.instance.Save(slot)
	for ; depth > 0 && err == nil; depth-- {
		err = playDrawn(r.instance, f.wrong(frame))
	}
	if err != nil {
		return err
	}
	// A slot's hash is asked for while another state runs, and judged once its load has proved right.
	hash, err := r.instance.Checksum(slot)
	if err == nil {
		err = r.instance.Load(slot)
	}
	if err == nil {
		err = f.hold(r, frame, "when saved", "after load")
	}
	if err == nil && hash != f.want.Hash {
		return &parting{WrongSlotHash, frame, [2]string{"when saved", "of the slot"}, sight{Hash: f.want.Hash}, sight{Hash: hash}}
	}
	from := frame - deepGuess
	if err != nil || frame%deepEvery != 0 || from < 0 || r.fault != nil {
		return err
	}
	err = r.instance.Load(from % ringSlots)
	for ; from < frame && err == nil; from++ {
		err = playDrawn(r.instance, r.inputs[from])
	}
	if err != nil {
		return err
	}
	return f.hold(r, frame, "plain run", "from an older slot")
}

// changeProcess moves the state to and fro between two processes. The one that
// takes it has missed a frame, so whatever export leaves out is stale there.
func (f *follower) changeProcess(r *runner, frame int) error {
	file, err := r.instance.Export(sim.Live)
	if err != nil {
		return err
	}
	r.instance, f.spare = f.spare, r.instance
	if err := r.instance.Import(file); err != nil {
		return err
	}
	return f.hold(r, frame, "when exported", "after import")
}

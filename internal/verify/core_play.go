package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

const (
	// glanceStride spaces the drawn frames of the silent run, which show whether
	// the picture suffers.
	glanceStride = 7
	// sparseSaves spaces the saves of the run that hardly saves.
	sparseSaves = 60
	// freshProcesses is how many the restoring run goes through.
	freshProcesses = 8
)

// Two ways of playing that are no checks.
const (
	wayPlain = "plain"
	// wayIdle leaves both pads released.
	wayIdle = "idle"
)

// corePlayer plays a core in the way of one check. Like a match, it saves at most
// once a frame, into slot 0: some cores run on a little each time that they save.
type corePlayer struct {
	runner
	check string
}

func (c *coreSession) newPlayer(side int, check string) (*corePlayer, error) {
	p := &corePlayer{c.runner(side, plainWay, len(c.Inputs)), check}
	if check == wayIdle {
		p.inputs = make([]sim.Frame, len(c.Inputs))
	}
	var err error
	p.instance, err = p.game.New(sim.Options{})
	return p, err
}

func (p *corePlayer) core() *libretro.Instance { return p.instance.(*libretro.Instance) }

// observe gives the sums of the state before a frame, or none if this way does
// not save there.
func (p *corePlayer) observe(frame int) ([]sim.ChipSum, error) {
	if p.fault != nil && p.fault.Frame == frame {
		if err := p.instance.FlipBit(p.fault.Field, p.fault.Bit); err != nil {
			return nil, err
		}
	}
	if p.check == checkSaving && frame%sparseSaves != 0 && frame < len(p.inputs) {
		return nil, nil
	}
	if err := p.instance.Save(0); err != nil {
		return nil, err
	}
	return p.instance.Chips(0)
}

// advance runs an observed frame, and says whether it was drawn.
func (p *corePlayer) advance(frame int) (shown bool, err error) {
	switch stride := max(len(p.inputs)/freshProcesses, 1); {
	case p.check == checkRollback:
		err = (&runner{game: p.game, inputs: p.inputs, instance: savedAndDrawn{p.instance}}).guessWrong(frame)
	case p.check == checkRestore && frame%stride == stride/2:
		mover := runner{game: p.game, instance: savedAndDrawn{p.instance}}
		err = mover.moveToFresh(frame)
		if fresh, moved := mover.instance.(*libretro.Instance); moved {
			p.instance = fresh
		}
	}
	shown = p.check != checkSilent || frame%glanceStride == glanceStride-1
	if err == nil {
		err = p.instance.Advance(p.inputs[frame].First, shown)
	}
	if err != nil {
		return shown, fmt.Errorf("frame %d: %w", frame, err)
	}
	return shown, nil
}

// savedAndDrawn is an instance whose state is in slot 0 already, and that skips
// no frame, so that a fault in restoring is not mixed with any other.
type savedAndDrawn struct{ sim.Instance }

func (savedAndDrawn) Save(int) error                       { return nil }
func (s savedAndDrawn) Export(int) ([]byte, error)         { return s.Instance.Export(0) }
func (s savedAndDrawn) Advance(i sim.Inputs, _ bool) error { return s.Instance.Advance(i, true) }

// follow plays a check's way, lists the parts that leave the plain run, and says
// whether a listener would notice.
func (c *coreSession) follow(ctx context.Context, check string) (found []Divergence, soundSpoilt bool, err error) {
	if check == checkProcesses {
		if err := awaitNextSecond(ctx, c.plainEnded); err != nil {
			return nil, false, err
		}
	}
	p, err := c.newPlayer(2, check)
	if err != nil {
		return nil, false, err
	}
	defer func() { err = errors.Join(err, p.instance.Close()) }()
	note := func(part string, frame int, got uint32, want words) {
		if frameOf(found, part) < 0 && (want == nil || want[frame] != got) {
			found = append(found, Divergence{part, frame})
		}
	}
	var ear listener
	// Of the idle run it is enough to know that it differs.
	for frame := 0; check != wayIdle || found == nil; frame++ {
		sums, err := p.observe(frame)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, false, err
		}
		for _, sum := range sums {
			if sum.Name != host.StatePart || !c.ignoreState {
				note(sum.Name, frame, uint32(sum.Checksum), c.plain.column(sum.Name))
			}
		}
		if frame == len(c.Inputs) {
			break
		}
		shown, err := p.advance(frame)
		var output trace
		if err == nil && shown {
			err = output.addOutput(p.instance)
		}
		if err != nil {
			return nil, false, err
		}
		if !shown {
			continue
		}
		// A repeated or interlaced picture holds output of the frame before, which
		// only an undisturbed run has.
		older := output.repeated[0] && c.plain.repeated[frame] || c.isWoven(frame)
		if undisturbed := check == checkProcesses || check == checkSaving; undisturbed || !older {
			note(partPicture, frame, output.Pictures[0], c.plain.Pictures)
		}
		note(partSound, frame, output.Sounds[0], c.plain.Sounds)
		ear.hear(c.plain.levels[frame], output.levels[0])
	}
	if soundSpoilt = ear.noticed(); check == checkSilent && !soundSpoilt { // a gap disturbs any filter
		found = slices.DeleteFunc(found, func(d Divergence) bool { return d.Part == partSound })
	}
	if len(found) == 0 {
		return nil, false, nil
	}
	return found, soundSpoilt, nil
}

// isWoven takes the height for a sign of interlace only on the SNES.
func (c *coreSession) isWoven(frame int) bool { return c.Game.Cartridge != nil && c.plain.woven[frame] }

package env

import (
	"cmp"
	"context"
	"slices"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
)

// stepSlot holds the state before a step. A client's slots come after it.
const stepSlot = 0

// offline is an episode on one copy of the game, which all the players see.
type offline struct {
	*score
	ctx  context.Context
	game sim.Instance
	// players give each player's input for a frame, and are asked once and in order.
	players []func(frame int, input []uint16)
	hands   []input.Hand
	pads    pad.Row
	// rows are the inputs of the step so far.
	rows []uint16
	// saved says which of the client's slots hold a state.
	saved map[int]bool
}

func startOffline(ctx context.Context, s *score) (_ episode, err error) {
	o := &offline{score: s, ctx: ctx, saved: map[int]bool{}}
	if o.game, err = s.job.Game.New(sim.Options{Mute: true}); err != nil {
		return nil, err
	}
	o.takeHands()
	for seat := range o.hands {
		player := func(_ int, input []uint16) { o.hands[seat](o.pads[seat], input) }
		if !slices.Contains(s.Agents, seat+1) {
			player = s.job.Input(seat + 1)
		}
		o.players = append(o.players, player)
	}
	return o, nil
}

// takeHands puts every stick at rest.
func (o *offline) takeHands() {
	o.hands = o.hands[:0]
	for seat := range o.job.Game.Players() {
		o.hands = append(o.hands, o.job.Hand(seat+1))
	}
}

func (o *offline) begin() error { return o.step(pad.Row{}, 1) }

// step draws only its last frame. If the scenario ends it on an earlier one, it is
// played again to draw that one.
func (o *offline) step(pads pad.Row, frames int) error {
	o.pads, o.rows, frames = pads, o.rows[:0], min(frames, o.job.Spec.Frames-o.frames)
	draws := o.observer.draws()
	if draws && frames > 1 && o.scenario.Ends() {
		if err := o.game.Save(stepSlot); err != nil {
			return err
		}
	}
	for left := frames; left > 0; left-- {
		row := o.nextRow()
		if err := cmp.Or(o.ctx.Err(), o.play(row, draws && left == 1)); err != nil {
			return err
		}
		if err := o.add(o.game, row); err != nil {
			return err
		}
		if o.terminated && draws && left > 1 {
			return o.redraw(len(row))
		} else if o.terminated {
			break
		}
	}
	return nil
}

func (o *offline) nextRow() []uint16 {
	start, words := len(o.rows), o.job.Game.Description.InputWords()
	o.rows = append(o.rows, make([]uint16, words*len(o.players))...)
	for seat, player := range o.players {
		player(o.frames, o.rows[start+seat*words:][:words])
	}
	return o.rows[start:]
}

func (o *offline) play(row []uint16, shown bool) error {
	return sim.Play(o.game, pad.FrameOf(row, len(o.players)), shown)
}

func (o *offline) redraw(stride int) error {
	err := o.game.Load(stepSlot)
	for rows := o.rows; len(rows) > 0 && err == nil; rows = rows[stride:] {
		err = o.play(rows[:stride], len(rows) == stride)
	}
	return err
}

func (o *offline) view(int) (sim.Instance, int) { return o.game, o.frames }
func (o *offline) close() error                 { return o.game.Close() }

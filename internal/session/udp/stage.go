package udp

import (
	"cmp"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/predict/external"
	"github.com/snesbench/snesbench/internal/sim"
)

// stage is the game and the player of this side's seat.
type stage struct {
	instance sim.Instance
	// witness takes over the states of a desync that the match goes on from.
	witness sim.Instance
	source  player
	// predictors outlive a change of seat, and are closed apart.
	predictors *external.Match
}

func (s *stage) close() (err error) {
	for _, instance := range []sim.Instance{s.instance, s.witness} {
		if instance != nil {
			err = cmp.Or(err, instance.Close())
		}
	}
	*s = stage{predictors: s.predictors}
	return err
}

// sit sets the stage for a seat, or for 0 if that is not known yet, and returns the greeting from it.
func (j *Job) sit(m *meeting, s *stage, seat int) (g greeting, err error) {
	if s.instance == nil || j.Spec.Fault != nil || j.Spec.RunsAhead() { // only these make one seat's game differ from another's
		if err = s.close(); err == nil {
			s.instance, err = j.startGame(seat)
		}
		if err == nil && m.settings.Resync {
			s.witness, err = j.startGame(seat)
		}
		if err != nil {
			return g, err
		}
	}
	if seat == 0 || seat > m.settings.Players {
		return j.introduce(seat, nil)
	}
	if err := cmp.Or(j.CheckPredictor(seat), s.predictors.Start(seat)); err != nil {
		return g, err
	}
	var opening []uint16
	if m.plain() {
		opening = make([]uint16, min(j.Spec.Players[seat-1].InputDelay.Frames, j.Spec.Frames, maxOpening))
	}
	s.source = j.source(seat, opening)
	g, err = j.introduce(seat, opening)
	m.choices[seat-1] = g.choices()
	return g, err
}

func (j *Job) startGame(seat int) (sim.Instance, error) {
	instance, err := j.Spec.NewPeer(j.Game, seat)
	if err != nil {
		return nil, err
	}
	return instance, instance.Save(j.Spec.Config().Slots() + startSlot)
}

// A player fills in its input for a frame.
type player = func(frame int, input []uint16)

// source is the local player. It fills in the first inputs, which the handshake carries.
func (j *Job) source(seat int, opening []uint16) player {
	var play player
	if j.Live != nil {
		play = j.liveSource(seat) // first read when play begins
	} else {
		play = everyFrame(j.Input(seat))
		for frame := range opening {
			play(frame, opening[frame:frame+1])
		}
	}
	return func(frame int, input []uint16) {
		if frame < len(opening) {
			input[0] = opening[frame]
		} else {
			play(frame, input)
		}
	}
}

// everyFrame takes a bot through the frames of an absence, so that it plays on as it would in `run`.
func everyFrame(play player) player {
	next := 0
	return func(frame int, input []uint16) {
		for ; next <= frame; next++ {
			play(next, input)
		}
	}
}

func (j *Job) liveSource(seat int) player {
	reported, hand := false, j.Hand(seat)
	return func(_ int, input []uint16) {
		if err := j.Live.Err(); err != nil && !reported {
			reported = true
			j.warnNow("standard input: %v; the pad is released for the rest of the match", err)
		}
		held := j.Live.Pad()
		if seat != 1 {
			held &= pad.Buttons // reset and power are player 1's
		}
		hand(held, input)
	}
}

package env

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
)

// An episode is played offline or linked.
type episode interface {
	// begin plays with the agents' pads released, until each has something to observe.
	begin() error
	// step holds the pads, of which there is one for each player.
	step(pads pad.Row, frames int) error
	// view is the copy of the game that a player sees, and how many frames it has shown.
	view(player int) (game sim.Instance, frames int)
	close() error
}

// A machine plays one episode after another.
type machine struct {
	*Environment
	number int
	// episode is nil before the first reset, and after a failure.
	episode episode
	score   *score
	// ended says that the client has been told of the episode's end.
	ended  bool
	logged int
	values []int64
	// answer has the messages that are yet to be sent.
	answer []byte
}

var (
	errNoEpisode = errors.New("there is no episode: reset first")
	errEnded     = errors.New("the episode has ended: reset first")
)

// obey answers an order with a result or an error, after any notes.
func (m *machine) obey(ctx context.Context, o order) {
	m.answer = m.answer[:0]
	var err error
	switch {
	case o.kind == orderReset:
		if err = m.start(ctx, o.seed); err == nil {
			err = m.episode.begin()
		}
	case m.episode == nil:
		m.say(answerError, errNoEpisode.Error())
		return
	case m.ended:
		m.say(answerError, errEnded.Error())
		return
	default:
		err = m.step(ctx, o.pads)
	}
	if err == nil {
		err = m.report(o.kind == orderStep)
	}
	if err != nil {
		m.abandon()
		m.say(answerError, err.Error())
	}
}

func (m *machine) say(kind byte, text string) { m.answer = appendMessage(m.answer, kind, []byte(text)) }

// start puts the game before frame 0 of a new episode.
func (m *machine) start(ctx context.Context, seed uint64) error {
	if err := m.finish(ctx); err != nil {
		return err
	}
	m.score, m.ended = newScore(m.Environment, seed), false
	start := startOffline
	if m.Linked {
		start = startLinked
	}
	var err error
	m.episode, err = start(ctx, m.score)
	return err
}

func (m *machine) step(ctx context.Context, agentPads pad.Row) error {
	var pads pad.Row
	for i, player := range m.Agents {
		pads[player-1] = agentPads[i]
	}
	if !m.score.over() { // a reset may have played all of a short episode
		if err := m.episode.step(pads, m.FrameSkip); err != nil {
			return err
		}
	}
	if m.ended = m.score.over(); !m.ended {
		return nil
	}
	if m.score.lost != "" {
		m.say(answerWarning, "an episode was cut short, because its match timed out: "+m.score.lost)
	}
	folder, err := m.writeLog(ctx)
	if folder != "" {
		m.say(answerLog, folder)
	}
	return err
}

// report appends a result. After a reset it holds back the rewards, for the first step.
func (m *machine) report(stepped bool) (err error) {
	s, start := m.score, len(m.answer)
	out := appendMessage(m.answer, answerResult, nil)
	var ending uint64
	if m.ended && s.terminated {
		ending = endingTerminated
	} else if m.ended {
		ending = endingTruncated
	}
	out = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(out, ending), uint64(s.frames))
	for i, player := range m.Agents {
		var reward float64
		if stepped {
			reward, s.rewards[i] = s.rewards[i], 0
		}
		game, shown := m.episode.view(player)
		out = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(out, math.Float64bits(reward)), uint64(shown))
		values := s.now
		if m.Linked && (!m.ended || s.frames == 0) {
			if m.values, err = m.scenario.Read(game, m.values[:0]); err != nil {
				return err
			}
			values = m.values
		}
		for _, value := range values {
			out = binary.LittleEndian.AppendUint64(out, uint64(value))
		}
	}
	for _, player := range m.Agents {
		game, _ := m.episode.view(player)
		if out, err = m.observer.append(out, game); err != nil {
			return err
		}
	}
	m.answer = endMessage(out, start)
	return nil
}

// finish ends the episode where it stands, and logs it if that is still to do.
func (m *machine) finish(ctx context.Context) error {
	if m.episode == nil {
		return nil
	}
	err := m.episode.close()
	m.episode = nil
	_, logErr := m.writeLog(ctx)
	return cmp.Or(err, logErr)
}

func (m *machine) abandon() {
	if m.episode != nil {
		_ = m.episode.close() // the failure that led here is the one to report
		m.episode = nil
	}
}

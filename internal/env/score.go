package env

import (
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
)

// score follows an episode's true frames, on which its rewards and its end depend.
type score struct {
	*Environment
	// job is the match with the episode's seed.
	job spec.Job

	frames      int
	before, now []int64
	// rewards are each agent's, since they were last reported.
	rewards [pad.MaxPlayers]float64
	// terminated is the scenario's ending. lost says why the match ended before its length.
	terminated bool
	lost       string
	// inputs are kept only for a log.
	inputs *input.Recording
}

func newScore(e *Environment, seed uint64) *score {
	s := &score{Environment: e, job: e.Match}
	s.job.SetSeed(seed)
	if game := s.job.Game.Description; e.Folder != "" {
		s.inputs = &input.Recording{Players: game.Players(), Bytes: game.InputBytes()}
	}
	return s
}

// add counts a frame that the game has just played. Frame 0 has no values before it, and so no score.
func (s *score) add(game sim.Instance, row []uint16) (err error) {
	s.before, s.now = s.now, s.before
	if s.now, err = s.scenario.Read(game, s.now[:0]); err != nil {
		return err
	}
	if s.frames++; s.frames > 1 {
		for i, player := range s.Agents {
			s.rewards[i] += s.scenario.Reward(player, s.before, s.now)
		}
		s.terminated = s.scenario.Done(s.before, s.now)
	}
	if s.inputs == nil {
		return nil
	}
	return s.inputs.Add(row)
}

func (s *score) truncated() bool {
	return !s.terminated && (s.lost != "" || s.frames >= s.job.Spec.Frames)
}

func (s *score) over() bool { return s.terminated || s.truncated() }

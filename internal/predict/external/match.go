package external

import (
	"cmp"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// Seats has each player's program, and nil for one whose predictor is built in.
type Seats [rollback.MaxPlayers]*Program

// Remembering is Program.Remembering for every seat.
func (s Seats) Remembering() Seats {
	copies := map[*Program]*Program{}
	for i, p := range s {
		if copies[p] == nil {
			copies[p] = p.Remembering()
		}
		s[i] = copies[p]
	}
	return s
}

// Match is the programs of one match. Each peer has a process to itself, since one
// that served several would know inputs that are still on their way to some.
type Match struct {
	processes [rollback.MaxPlayers]*Process
	latest    []rollback.Predictor
}

// NewMatch is for inputs of so many words. The caller closes it.
func (s Seats) NewMatch(words int) *Match {
	m := new(Match)
	for i, p := range s {
		if p != nil {
			m.processes[i] = p.NewProcess(words)
		}
	}
	return m
}

// Predictor is as in match.SessionOptions, which asks for a player's words in order.
func (m *Match) Predictor(peer, player, word int) rollback.Predictor {
	if peer > len(m.processes) || m.processes[peer-1] == nil {
		return nil
	}
	if word == 0 {
		m.latest = m.processes[peer-1].Stream(player)
	}
	return m.latest[word]
}

// Start starts a peer's program now, for a match that cannot wait for it later.
func (m *Match) Start(peer int) error {
	if peer < 1 || peer > len(m.processes) || m.processes[peer-1] == nil {
		return nil
	}
	return m.processes[peer-1].Start()
}

// Err is the failure of any program.
func (m *Match) Err() error { return m.each((*Process).Err) }

// Close ends the programs.
func (m *Match) Close() error { return m.each((*Process).Close) }

func (m *Match) each(do func(*Process) error) (err error) {
	for _, process := range m.processes {
		if process != nil {
			err = cmp.Or(err, do(process))
		}
	}
	return err
}

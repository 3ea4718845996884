package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/impair"
)

// Seats holds a value for each player, and zero values after the last. It is an
// array so that copies of a Spec do not share it.
type Seats[T any] [pad.MaxPlayers]T

// MarshalJSON leaves out the empty seats at the end.
func (s Seats[T]) MarshalJSON() ([]byte, error) {
	count := len(s)
	for count > pad.MinPlayers && reflect.ValueOf(&s[count-1]).Elem().IsZero() {
		count--
	}
	return json.Marshal(s[:count])
}

// resize gives player 2's value to new players, and empties the seats of those who go.
func (s *Seats[T]) resize(before, players int) {
	for i := before; i < players; i++ {
		s[i] = s[1]
	}
	clear(s[players:])
}

// seat follows a change in the game's number of players.
func (s *Spec) seat(before int) {
	players := s.Game.Players()
	s.Players.resize(before, players)
	s.Bots.resize(before, players)
	s.Computers.resize(before, players)
	s.Format = s.leastFormat()
}

// Computer is the cost model of a peer, numbered from 1.
func (s Spec) Computer(peer int) impair.Peer {
	switch {
	case peer == 1:
		return s.Profile.Peer1
	case peer <= len(s.Computers) && s.Computers[peer-1] != nil:
		return *s.Computers[peer-1]
	}
	for _, own := range s.OwnSpectators {
		if own.Peer == peer && own.Computer != nil {
			return *own.Computer
		}
	}
	return s.Profile.Peer2
}

// setComputer keeps a model of its own only for a later player that differs from player 2.
func (s *Spec) setComputer(peer int, computer impair.Peer) {
	switch {
	case peer == 1:
		s.Profile.Peer1 = computer
	case peer == pad.MinPlayers:
		s.Profile.Peer2 = computer
	case computer == s.Profile.Peer2:
		s.Computers[peer-1] = nil
	default:
		s.Computers[peer-1] = &computer
	}
}

func asPlayers(_ *sources, text string) (int, error) {
	players, err := asWhole(nil, text)
	if err != nil || players < pad.MinPlayers || players > pad.MaxPlayers {
		return 0, fmt.Errorf("%q is not a number of players from %d to %d", text, pad.MinPlayers, pad.MaxPlayers)
	}
	return players, nil
}

var errNotEach = errors.New("give one value for all peers, or one each as A,B")

// forEach spreads one value over all the players, or takes one for each.
func forEach(values []string, players int) ([]string, error) {
	switch {
	case slices.Contains(values, "") || len(values) > pad.MaxPlayers:
		return nil, errNotEach
	case len(values) == 1:
		return slices.Repeat(values, players), nil
	case len(values) != players:
		return nil, fmt.Errorf("%w: there are %d values for %d players", errNotEach, len(values), players)
	}
	return values, nil
}

// oneIfAlike is the shortest list that forEach spreads to these values.
func oneIfAlike(values []string) []string {
	if slices.Min(values) == slices.Max(values) {
		return values[:1]
	}
	return values
}

func joinEach(values ...string) string { return strings.Join(oneIfAlike(values), ",") }

// eachGet and eachSet serve a setting with one value for all peers, or one each as "A,B".
func eachGet(get func(s *Spec, i int) string) func(*Spec) string {
	return func(s *Spec) string {
		values := make([]string, s.Game.Players())
		for i := range values {
			values[i] = get(s, i)
		}
		return joinEach(values...)
	}
}

func eachSet(set func(s *Spec, i int, value string) error) func(*Spec, string) error {
	return func(s *Spec, text string) error {
		if thousands.MatchString(text) {
			return fmt.Errorf("a comma parts the peers' values: write %s without it", text)
		}
		values := strings.Split(text, ",")
		for i := range values {
			values[i] = strings.TrimSpace(values[i])
		}
		values, err := forEach(values, s.Game.Players())
		for i, value := range values {
			err = cmp.Or(err, set(s, i, value))
		}
		return err
	}
}

package match

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// maxLeaves bounds the scripted absences of a session.
const maxLeaves = 1000

// SessionConfig is a [Config] for any number of players and spectators.
type SessionConfig struct {
	rollback.SessionSettings
	Seed uint64 `json:"seed"`
	// Peers has the players, and then the spectators.
	Peers []Peer `json:"peers"`
	// Profile is the link of every pair, on which From1 carries what the lower
	// number sends. Peer1 is the host's computer, and Peer2 everyone else's.
	Profile impair.Profile `json:"profile"`
	// Links replace Profile for some pairs. Of those that fit a pair, the last counts.
	Links  []Link  `json:"links,omitempty"`
	Leaves []Leave `json:"leaves,omitempty"`

	WholeMilliseconds bool `json:"whole_milliseconds,omitempty"`
	// Lead starts the others before the host.
	Lead Lead `json:"lead,omitzero"`
}

// Peer is a player or a spectator.
type Peer struct {
	// Player means nothing for a spectator.
	Player
	// Computer, if set, replaces the cost model of the session's Profile.
	Computer *impair.Peer `json:"computer,omitempty"`
	// JoinAt above 0 makes a spectator come late.
	JoinAt time.Duration `json:"join_at_ns,omitempty"`
}

// Link is the link between peers A and B or, if B is 0, all of A's links. From1
// carries what A sends. The profile's computers are not used.
type Link struct {
	A       int            `json:"a"`
	B       int            `json:"b,omitempty"`
	Profile impair.Profile `json:"profile"`
}

// Leave makes a peer vanish without a word. Unless Back is 0, it is then started again.
type Leave struct {
	Peer int           `json:"peer"`
	At   time.Duration `json:"at_ns"`
	Back time.Duration `json:"back_ns,omitempty"`
}

// Session is the same match as a session.
func (c Config) Session() SessionConfig {
	return SessionConfig{
		SessionSettings: rollback.SessionSettings{Settings: c.Settings, Players: 2, InputWords: 1},
		Seed:            c.Seed, Peers: []Peer{{Player: c.Players[0]}, {Player: c.Players[1]}},
		Profile: c.Profile, WholeMilliseconds: c.WholeMilliseconds, Lead: c.Lead,
	}
}

// WithPeers returns c with so many players and spectators. New players choose as
// the last one did, and the spectators are there from the start.
func (c SessionConfig) WithPeers(players, spectators int) SessionConfig {
	peers := slices.Clone(c.Peers[:max(min(players, c.Players, len(c.Peers)), 0)])
	for len(peers) > 0 && len(peers) < min(players, rollback.MaxPlayers) {
		peers = append(peers, Peer{Player: peers[len(peers)-1].Player})
	}
	c.Peers = append(peers, make([]Peer, min(max(spectators, 0), rollback.MaxSpectators))...)
	c.Players, c.Spectators = players, spectators
	return c
}

// Validate names the first value that is out of range.
func (c SessionConfig) Validate() error { return c.validate(checkPredictor) }

func (c *SessionConfig) validate(checkPredictor func(name string) error) error {
	if err := cmp.Or(c.SessionSettings.Validate(), c.Profile.Validate()); err != nil {
		return err
	}
	if len(c.Peers) != c.Players+c.Spectators {
		return fmt.Errorf("%d peers are described for %d players and %d spectators", len(c.Peers), c.Players, c.Spectators)
	}
	for i, peer := range c.Peers {
		if err := cmp.Or(peer.InputDelay.Validate(), checkPredictor(peer.Predictor), impair.Profile{Peer1: c.computer(i + 1)}.Validate()); err != nil {
			return err
		}
		if peer.RunAhead < 0 || peer.RunAhead > MaxRunAhead {
			return fmt.Errorf("run-ahead %d: it must be from 0 to %d", peer.RunAhead, MaxRunAhead)
		}
		if peer.JoinAt < 0 || peer.JoinAt > 0 && i < c.Players {
			return fmt.Errorf("peer %d joins at %v: only a spectator can come late, and none early", i+1, peer.JoinAt)
		}
	}
	for _, l := range c.Links {
		if !c.talk(l.A, l.B) && (l.B != 0 || l.A < 1 || l.A > len(c.Peers)) {
			return fmt.Errorf("there is no link from peer %d to peer %d: the %d players are linked in pairs, and each of the %d spectators to peer 1",
				l.A, l.B, c.Players, c.Spectators)
		}
		if err := l.Profile.Validate(); err != nil {
			return fmt.Errorf("the link of peer %d: %w", l.A, err)
		}
	}
	return cmp.Or(c.Lead.validate(), c.validateLeaves())
}

func (c *SessionConfig) validateLeaves() error {
	if len(c.Leaves) > maxLeaves {
		return fmt.Errorf("%d leaves: a session has at most %d", len(c.Leaves), maxLeaves)
	}
	for _, l := range c.Leaves {
		switch {
		case l.Peer < 1 || l.Peer > len(c.Peers):
			return fmt.Errorf("peer %d cannot leave: the peers are 1 to %d", l.Peer, len(c.Peers))
		case l.At < c.Peers[l.Peer-1].JoinAt || l.Back != 0 && l.Back <= l.At:
			return fmt.Errorf("peer %d leaves at %v and is back at %v: it must have come before it leaves, and leave before it is back", l.Peer, l.At, l.Back)
		case l.Peer == rollback.Host && l.Back != 0:
			return errors.New("peer 1 is the host, and cannot come back: the match ends without it")
		case l.Peer <= c.Players && c.DropAfter == 0:
			return fmt.Errorf("player %d leaves, but the session has no time after which a silent player is dropped", l.Peer)
		}
		absences := c.absences(l.Peer)
		for i, later := range absences[1:] {
			if back := absences[i].Back; back == 0 || later.At <= back {
				return fmt.Errorf("peer %d leaves at %v, when it is not back from leaving at %v", l.Peer, later.At, absences[i].At)
			}
		}
	}
	return nil
}

// absences lists one peer's leaves in order of time.
func (c *SessionConfig) absences(peer int) []Leave {
	own := slices.DeleteFunc(slices.Clone(c.Leaves), func(l Leave) bool { return l.Peer != peer })
	slices.SortStableFunc(own, func(a, b Leave) int { return cmp.Compare(a.At, b.At) })
	return own
}

// talk reports whether two peers have a link.
func (c *SessionConfig) talk(a, b int) bool {
	low, high := min(a, b), max(a, b)
	return low >= 1 && low != high && high <= len(c.Peers) && (low == rollback.Host || high <= c.Players)
}

// computer is a peer's cost model, in which a frame shown includes running ahead.
func (c *SessionConfig) computer(peer int) impair.Peer {
	costs := c.Profile.Peer2
	if own := c.Peers[peer-1].Computer; own != nil {
		costs = *own
	} else if peer == rollback.Host {
		costs = c.Profile.Peer1
	}
	if ahead := c.runAhead(peer); ahead > 0 {
		costs.FrameCost += costs.SaveCost + impair.Duration(ahead)*costs.SilentFrameCost + costs.LoadCost
	}
	return costs
}

func (c *SessionConfig) runAhead(peer int) int {
	if peer > c.Players {
		return 0
	}
	return min(max(c.Peers[peer-1].RunAhead, 0), MaxRunAhead)
}

// profile is that of a pair, and first the peer whose packets take its From1.
func (c *SessionConfig) profile(a, b int) (_ *impair.Profile, first int) {
	for i := range slices.Backward(c.Links) {
		if l := &c.Links[i]; l.A == a && (l.B == 0 || l.B == b) || l.A == b && (l.B == 0 || l.B == a) {
			return &l.Profile, l.A
		}
	}
	return &c.Profile, min(a, b)
}

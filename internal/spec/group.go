package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// DefaultDropAfter is how long the host waits for a silent player in a match that one may leave.
const DefaultDropAfter = 2 * time.Second

// What may follow a desync.
const (
	stopOnDesync   = "stop"
	resyncOnDesync = "resync"
)

// Spectator is how one spectator differs from the usual one, which is there from
// the start and has player 2's computer.
type Spectator struct {
	Peer     int             `json:"peer"`
	Join     impair.Duration `json:"join,omitempty"`
	Computer *impair.Peer    `json:"computer,omitempty"`
}

var groupRows = about(Group, []Row{
	{Name: "spectators", Usage: fmt.Sprintf("add `N` spectators, up to %d, numbered after the players", rollback.MaxSpectators),
		get: func(s *Spec) string { return strconv.Itoa(s.Spectators) }, set: setSpectators},
	{Name: "spectator", Form: Repeated, stage: spectatorChanges,
		Usage: "make one spectator late, or change its computer; `KEYS` read peer=3,join=10s,freeze-every=5s,freeze-for=1s",
		get:   repeated(formatSpectators), set: setSpectator},
	{Name: "leave", Form: Repeated, Usage: "make a peer vanish without a word, and perhaps return; `KEYS` read peer=3,at=20s,back=30s",
		get: repeated(formatLeaves), set: addLeave},
	{Name: "drop-after", Usage: "play on without a player that is silent for this `TIME` (default " + DefaultDropAfter.String() + " with --leave, else never)",
		get: func(s *Spec) string { return s.DropAfter.String() }, set: setDropAfter},
	{Name: "on-desync", Choices: []string{stopOnDesync, resyncOnDesync},
		Usage: "the `ACTION` at a desync: stop, or resync to take the host's state and go on",
		get:   getOnDesync, set: setOnDesync},
	{Name: "link", Form: Repeated, take: takeLink, set: addLink,
		Usage: "give one peer or one pair its own profile, file or netem words, as `PEERS=LINK`: 3=wifi or 2-3=\"delay 80ms\""},
})

// Peers counts the players and the spectators.
func (s Spec) Peers() int { return s.Game.Players() + s.Spectators }

// SessionConfig is what package match, or a peer on a socket, needs of the spec.
func (s Spec) SessionConfig() match.SessionConfig {
	c := s.Config().Session().WithPeers(s.Game.Players(), s.Spectators)
	c.InputWords = s.Game.InputWords()
	for i := range min(c.Players, len(s.Players)) {
		c.Peers[i] = match.Peer{Player: s.Players[i], Computer: s.Computers[i]}
	}
	for _, own := range s.OwnSpectators {
		if own.Peer > c.Players && own.Peer <= len(c.Peers) {
			c.Peers[own.Peer-1] = match.Peer{Computer: own.Computer, JoinAt: own.Join.Std()}
		}
	}
	c.DropAfter, c.Resync, c.Leaves, c.Links = s.DropAfter.Std(), s.Resync, s.Leaves, s.sessionLinks()
	if c.DropAfter == 0 && slices.ContainsFunc(s.Leaves, func(l match.Leave) bool { return l.Peer <= c.Players }) {
		c.DropAfter = min(DefaultDropAfter, c.Timeout/2)
	}
	return c
}

// LeavesOf lists the times that one peer leaves.
func (s Spec) LeavesOf(peer int) []match.Leave {
	return slices.DeleteFunc(slices.Clone(s.Leaves), func(l match.Leave) bool { return l.Peer != peer })
}

// Stays reports whether a peer is meant to be there at the end of the match.
func (s Spec) Stays(peer int) bool {
	return !slices.ContainsFunc(s.Leaves, func(l match.Leave) bool { return l.Peer == peer && l.Back == 0 })
}

// validateGroup checks what package match cannot.
func (s Spec) validateGroup() error {
	length := s.Rate.Span(int64(s.Frames))
	for _, own := range s.OwnSpectators {
		switch {
		case own.Peer <= s.Game.Players() || own.Peer > s.Peers():
			return fmt.Errorf("peer %d is not a spectator: the match has %d, numbered after its %d players", own.Peer, s.Spectators, s.Game.Players())
		case own.Join > 0 && own.Join.Std() >= length:
			return fmt.Errorf("peer %d joins at %v, after the match's %.1f s", own.Peer, own.Join, length.Seconds())
		}
	}
	for _, l := range s.Leaves {
		if latest := max(l.At, l.Back); latest >= length {
			return fmt.Errorf("peer %d leaves or comes back at %v, after the match's %.3f s", l.Peer, latest, length.Seconds())
		}
	}
	return s.validateLinkPhases()
}

func setSpectators(s *Spec, text string) (err error) {
	if s.Spectators, err = asWhole(nil, text); err != nil || s.Spectators < 0 || s.Spectators > rollback.MaxSpectators {
		return fmt.Errorf("%q is not a number of spectators from 0 to %d", text, rollback.MaxSpectators)
	}
	return nil
}

func setDropAfter(s *Spec, text string) error { return s.DropAfter.UnmarshalText([]byte(text)) }

func getOnDesync(s *Spec) string {
	if s.Resync {
		return resyncOnDesync
	}
	return stopOnDesync
}

func setOnDesync(s *Spec, text string) error {
	if s.Resync = strings.EqualFold(text, resyncOnDesync); !s.Resync && !strings.EqualFold(text, stopOnDesync) {
		return fmt.Errorf("%q is neither %s nor %s", text, stopOnDesync, resyncOnDesync)
	}
	return nil
}

// keysOfPeer reads "peer=3,KEY=VALUE,...". The example shows a user the form.
func keysOfPeer(text, example string) (peer int, keys Settings, err error) {
	for item := range strings.SplitSeq(text, ",") {
		key, value, found := strings.Cut(item, "=")
		if key = flagName(key); !found || keys.All(key) != nil {
			return 0, nil, fmt.Errorf("write KEY=VALUE,... with each key once, as in %s", example)
		}
		keys = append(keys, Setting{key, strings.TrimSpace(value)})
	}
	if peer, err = asWhole(nil, keys.Last("peer")); err != nil || peer < 1 {
		return 0, nil, fmt.Errorf("name a peer by its number from 1, as in %s", example)
	}
	return peer, keys.Without("peer"), nil
}

func addLeave(s *Spec, text string) error {
	const example = "peer=3,at=20s,back=30s"
	peer, keys, err := keysOfPeer(text, example)
	if err != nil {
		return err
	}
	if keys.All("at") == nil || len(keys.Without("at", "back")) > 0 {
		return fmt.Errorf("give peer, at and perhaps back, as in %s", example)
	}
	leave := match.Leave{Peer: peer}
	if leave.At, err = asTime(nil, keys.Last("at")); err == nil && keys.All("back") != nil {
		if leave.Back, err = asTime(nil, keys.Last("back")); err == nil && leave.Back <= leave.At {
			err = errors.New("back counts from the start of the match, and so must be later than at")
		}
	}
	s.Leaves = append(slices.Clip(s.Leaves), leave)
	return err
}

func formatLeaves(s *Spec) (values []string) {
	for _, l := range s.Leaves {
		text := fmt.Sprintf("peer=%d,at=%v", l.Peer, impair.Duration(l.At))
		if l.Back > 0 {
			text += fmt.Sprintf(",back=%v", impair.Duration(l.Back))
		}
		values = append(values, text)
	}
	return values
}

// setSpectator adds to what was said of the same spectator before.
func setSpectator(s *Spec, text string) error {
	peer, keys, err := keysOfPeer(text, "peer=3,join=10s; --spectators gives their number")
	if err != nil {
		return err
	}
	s.OwnSpectators = slices.Clone(s.OwnSpectators)
	i := slices.IndexFunc(s.OwnSpectators, func(own Spectator) bool { return own.Peer == peer })
	if i < 0 {
		i, s.OwnSpectators = len(s.OwnSpectators), append(s.OwnSpectators, Spectator{Peer: peer})
	}
	own, changed := &s.OwnSpectators[i], impair.Profile{Peer2: s.Computer(peer)}
	for _, key := range keys {
		switch {
		case key.Name == "join":
			err = cmp.Or(err, own.Join.UnmarshalText([]byte(key.Value)))
		case valueOf(changed.Peer2, keyName(key.Name)) == "":
			return fmt.Errorf("unknown key %q: use join, or a setting of a simulated computer such as freeze-every", key.Name)
		default:
			err = cmp.Or(err, changed.Set("peer2."+keyName(key.Name), key.Value))
		}
	}
	if own.Computer = nil; changed.Peer2 != s.Profile.Peer2 {
		own.Computer = &changed.Peer2
	}
	return err
}

func formatSpectators(s *Spec) (values []string) {
	usual := entries(s.Profile.Peer2)
	for _, own := range s.OwnSpectators {
		text := fmt.Sprintf("peer=%d", own.Peer)
		if own.Join > 0 {
			text += fmt.Sprintf(",join=%v", own.Join)
		}
		for i, entry := range entries(s.Computer(own.Peer)) {
			if entry != usual[i] {
				text += "," + flagName(entry.Name) + "=" + entry.Value
			}
		}
		values = append(values, text)
	}
	return values
}

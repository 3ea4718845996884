// Package udp plays one side of a match in real time: the key, the handshake,
// and the driver that puts a rollback.Session on a socket and a wall clock.
package udp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// Job is one side of a match. It uses the session's spec, game, recording,
// requirements, folder (which is required), sink and progress.
type Job struct {
	session.Job
	// Player is the seat that this side wants. With 0 the host is player 1, and a
	// guest takes any that is free.
	Player int
	// Spectate makes a guest a spectator.
	Spectate bool
	// Live, if set, plays in place of the bot.
	Live *input.Live

	Key Key
	// Conn is closed by Run.
	Conn Conn
	// Host is where a guest connects. Without it this side is the host.
	Host netip.AddrPort
	// Wait bounds the handshake, unless it is 0.
	Wait time.Duration
	// Notify is told what a person at the terminal should know now.
	Notify func(line string)
	// Ready, if set, is called once nothing on this side stands in the way of a match.
	Ready func()

	// told are the warnings that Notify has had.
	told []string
}

// Result is the side's summary.json: that of a run, with one peer, and more.
type Result struct {
	session.Result
	// MatchID is the same on both sides, and new for each match.
	MatchID string `json:"match_id"`
	// Player is this side's peer number, which for a spectator is above the players'.
	Player  int     `json:"player"`
	Network Network `json:"network"`
	// Remote is absent until the other side, or among more the host, has reported, which it does once a second.
	Remote *Remote `json:"remote,omitempty"`

	// Config is the match as its log describes it.
	Config Config `json:"-"`
	// Afterwards are the last of the Warnings, which came too late for Forewarnings and Notify.
	Afterwards []string `json:"-"`
	// Compared reports that the other side's final checksum arrived.
	Compared bool `json:"final_checksum_compared"`
}

// Network is what the socket saw beside the packets of play.
type Network struct {
	Local  string `json:"local_address"`
	Remote string `json:"remote_address,omitempty"`
	// Refused counts the guests that had the key but other settings, or found no seat.
	Refused            int64 `json:"guests_refused"`
	DroppedBeforeMatch int64 `json:"dropped_before_match"`
	// GreetingsRepeated counts this match's own hellos or answers that came during play.
	GreetingsRepeated int64 `json:"greetings_repeated"`
	SendErrors        int64 `json:"send_errors"`
}

// Remote is the other side's last report.
type Remote struct {
	Frame     int     `json:"frame"`
	Rollbacks int64   `json:"rollbacks"`
	Stalls    int64   `json:"stalls"`
	RTTMS     float64 `json:"rtt_ms"`
}

// Run meets the other side and plays. A desync, a time-out and an interruption
// of play are outcomes. If no match comes about, nothing is written, and the error
// is ErrNobody, ErrNoSeat, Differences or the context's.
func Run(ctx context.Context, job Job) (result Result, err error) {
	socket := newSocket(job.Conn)
	defer func() { err = cmp.Or(err, socket.close()) }()
	if err := job.prepare(); err != nil {
		return result, err
	}
	if err := job.Claim(); err != nil {
		return result, err
	}
	defer job.Release()
	// The folder and the game come first, so that nobody joins a match that cannot start.
	st := stage{predictors: job.Predictors.NewMatch(job.Spec.SessionConfig().InputWords)}
	defer func() { err = cmp.Or(err, st.close(), st.predictors.Close()) }()
	m := job.newMeeting(socket)
	sit := func(seat int) (greeting, error) { return job.sit(m, &st, seat) }
	if m.local, err = sit(job.Player); err != nil {
		return result, err
	}
	if job.Ready != nil {
		job.Ready()
	}
	if job.Host.IsValid() {
		err = m.join(ctx, job.Host, job.Wait, sit)
	} else {
		err = m.host(ctx, job.Wait)
	}
	if err != nil {
		return result, err
	}
	job.announce(m)
	if result, err = job.play(ctx, m, &st); err != nil {
		return result, err
	}
	result.Afterwards = slices.Concat(result.Warnings, job.Game.Warnings())
	result.Warnings = slices.Concat(job.Forewarnings(), job.told, result.Afterwards)
	return result, job.Finish(result)
}

// warnNow gives a warning at once, and keeps it for the summary.
func (j *Job) warnNow(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	j.told = append(j.told, warning)
	j.Notify("warning: " + warning)
}

func (j *Job) announce(m *meeting) {
	if fault := j.Spec.Fault; fault != nil && fault.Peer != m.seat {
		j.warnNow("--inject-desync names peer %d, so it does nothing here: this side is peer=%d", fault.Peer, m.seat)
	}
	switch {
	case m.plain():
		j.Notify(fmt.Sprintf("playing %d frames against %s", j.Spec.Frames, m.network.Remote))
	case m.arrival > 0:
		j.Notify("joining a match in progress")
	default:
		j.Notify(fmt.Sprintf("playing %d frames with %d players", j.Spec.Frames, m.settings.Players))
	}
}

func (j *Job) plain() bool { return j.Spec.SessionConfig().Shape().IsZero() }

func (j *Job) defaultDropAfter() time.Duration {
	return min(spec.DefaultDropAfter, j.Spec.Config().Timeout/2)
}

// Settle fills in what is left to the default, and names what cannot be played.
func (j *Job) Settle(hosting bool) error {
	players := j.Spec.Game.Players()
	if !j.plain() && j.Spec.DropAfter == 0 {
		j.Spec.DropAfter = impair.Duration(j.defaultDropAfter())
	}
	switch {
	case j.Spec.Leaves != nil || j.Spec.OwnSpectators != nil:
		return errors.New("real peers come and go by themselves: --leave and --spectator are for run")
	case j.Spectate && (hosting || j.Player != 0 || j.Live != nil):
		return errors.New("a spectator connects, and has no --player and no pad")
	case j.Spectate && j.Spec.Spectators == 0:
		return errors.New("--spectate needs the --spectators N that the host was given")
	case j.Player < 0 || j.Player > players:
		return fmt.Errorf("--player is from 1 to %d", players)
	case j.Player == 0 && hosting:
		j.Player = rollback.Host
	case j.Player == 0 && j.plain():
		j.Player = pad.MinPlayers
	case !j.plain() && hosting != (j.Player == rollback.Host):
		return errors.New("the side that listens is player 1, except in a plain match of two")
	}
	return j.Spec.Validate()
}

func (j *Job) prepare() error {
	s := &j.Spec
	if s.Profile.Peer1 != (impair.Peer{}) || s.Profile.Peer2 != (impair.Peer{}) || s.Computers != (spec.Seats[*impair.Peer]{}) {
		s.Profile.Peer1, s.Profile.Peer2, s.Computers = impair.Peer{}, impair.Peer{}, spec.Seats[*impair.Peer]{}
		j.warnNow("the profile's costs, skew and freezes describe simulated computers, and are left out: only its link applies")
	}
	return j.Settle(!j.Host.IsValid())
}

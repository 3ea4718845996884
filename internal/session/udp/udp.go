// Package udp plays one side of a match in real time: the key, the handshake,
// and the driver that puts a rollback.Peer on a socket and a wall clock.
package udp

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// Job is one side of a match. It uses the session's spec, game, recording,
// requirements, folder (which is required), sink and progress.
type Job struct {
	session.Job
	// Player is 1 or 2.
	Player int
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
	MatchID string  `json:"match_id"`
	Player  int     `json:"player"`
	Network Network `json:"network"`
	// Remote is absent until the other side has reported, which it does once a second.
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
	Remote string `json:"remote_address"`
	// Refused counts the guests that had the key but other settings.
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
// is ErrNobody, Differences or the context's.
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
	instance, err := job.Game.NewPeer(job.Player, job.Spec.Fault)
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(err, instance.Close()) }()
	if err := instance.Save(job.Spec.Config().Slots() + startSlot); err != nil {
		return result, err
	}

	source, opening := job.source()
	m := &meeting{socket: socket, key: job.Key, greetings: newSealer(job.Key.derive(forGreetings)), notify: job.Notify}
	if m.local, err = job.introduce(opening); err != nil {
		return result, err
	}
	if job.Ready != nil {
		job.Ready()
	}
	if job.Host.IsValid() {
		err = m.join(ctx, job.Host, job.Wait)
	} else {
		err = m.host(ctx, job.Wait)
	}
	if err != nil {
		return result, err
	}
	job.Notify(fmt.Sprintf("playing %d frames against %s", job.Spec.Frames, m.to))
	if result, err = job.play(ctx, m, instance, source); err != nil {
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

func (j *Job) prepare() error {
	if !j.Spec.SessionConfig().Shape().IsZero() {
		return fmt.Errorf("a match over UDP has two players, not %d, and no spectators, leaving or resync", j.Spec.Game.Players())
	}
	if j.Player != 1 && j.Player != 2 {
		return fmt.Errorf("player %d: it must be 1 or 2", j.Player)
	}
	if profile := &j.Spec.Profile; profile.Peer1 != (impair.Peer{}) || profile.Peer2 != (impair.Peer{}) {
		profile.Peer1, profile.Peer2 = impair.Peer{}, impair.Peer{}
		j.warnNow("the profile's costs, skew and freezes describe simulated computers, and are left out: only its link applies")
	}
	if fault := j.Spec.Fault; fault != nil && fault.Peer != j.Player {
		j.warnNow("--inject-desync names peer %d, so it does nothing here: this side is peer=%d", fault.Peer, j.Player)
	}
	return j.Spec.Validate()
}

// source is the local player, and its first inputs, which the handshake carries.
func (j *Job) source() (rollback.Source, []uint16) {
	var player rollback.Source
	if j.Live != nil {
		player = j.liveSource()
	} else {
		player = j.Source(j.Player)
	}
	opening := make([]uint16, min(j.Spec.Players[j.Player-1].InputDelay.Frames, j.Spec.Frames, maxOpening))
	for frame := range opening {
		if j.Live == nil { // a live pad is first read when play begins
			opening[frame] = player.Input(frame)
		}
	}
	return rollback.SourceFunc(func(frame int) uint16 {
		if frame < len(opening) {
			return opening[frame]
		}
		return player.Input(frame)
	}), opening
}

func (j *Job) liveSource() rollback.Source {
	reported := false
	return rollback.SourceFunc(func(int) uint16 {
		if err := j.Live.Err(); err != nil && !reported {
			reported = true
			j.warnNow("standard input: %v; the pad is released for the rest of the match", err)
		}
		if j.Player == 2 {
			return j.Live.Pad() & pad.Buttons // reset and power are player 1's
		}
		return j.Live.Pad()
	})
}

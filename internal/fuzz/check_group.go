package fuzz

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// The host waits for no guest that it may drop, so it promises a guest the end of
// the match only on links as mild as these, and if the last trouble leaves it recoveryTime.
const (
	mildDelay    = 120 * time.Millisecond
	mildJitter   = 20 * time.Millisecond
	mildLossPct  = 10
	recoveryTime = 3 * time.Second
)

// hostsChecksum plays the scripts on one machine, with pads released as the host
// said, and with the host's own fault.
func hostsChecksum(job *session.Job, absences session.Absences) (_ telemetry.Checksum, err error) {
	game, err := job.Game.NewPeer(rollback.Host, job.Spec.Fault)
	if err != nil {
		return 0, err
	}
	defer func() { err = cmp.Or(err, game.Close()) }()
	script := job.Feed()
	for frame := range job.Spec.Frames {
		if err := sim.Play(game, absences.Apply(frame, script(frame)), false); err != nil {
			return 0, err
		}
	}
	sum, err := game.Checksum(sim.Live)
	return telemetry.Checksum(sum), err
}

// judgeGroup is judge for a match with more players, spectators, leaving or resync.
func judgeGroup(s spec.Spec, result session.Result, offline telemetry.Checksum) finding {
	desynced := result.Outcome == telemetry.Desync
	switch {
	case desynced && s.Fault == nil:
		return finding{Kind: FalseDesync, Detail: "copies of one game came apart: " + result.Reason}
	case !result.PlayedOut() && (!s.Stays(rollback.Host) || desynced && !s.Resync):
		return finding{}
	case !result.PlayedOut():
		return finding{Kind: Stuck, Detail: fmt.Sprintf("the links healed, but the match stopped after %d frames: %s", result.Frames, result.Reason)}
	case result.FinalChecksum != offline:
		return finding{Kind: WrongChecksum, Detail: fmt.Sprintf("the host ended on %s, but the same inputs on one machine end on %s", result.FinalChecksum, offline)}
	}
	promised := recovers(s)
	for i, ending := range result.Endings {
		if found := judgePeer(s, result, ending, &result.Peers[i], promised); found.Kind != "" {
			return found
		}
	}
	return finding{}
}

func judgePeer(s spec.Spec, result session.Result, ending session.Ending, figures *telemetry.PeerSummary, promised bool) finding {
	unseated := slices.ContainsFunc(result.Absences, func(a session.Absence) bool { return a.Player == ending.Peer && a.Back == nil })
	kept := !figures.Spectator && s.SessionConfig().DropAfter == 0
	// A spectator may see the last frame and yet miss the host's checksum of it.
	checked := !figures.Spectator || s.Fault == nil
	// A state from before the fault, taken to join, meets the fault again.
	switch most := 1 + figures.Joins; {
	case figures.Resyncs > most:
		return finding{
			Kind: Relapse, Detail: fmt.Sprintf("one fault made peer %d resync %d times", ending.Peer, figures.Resyncs),
			gate: []string{"--require", fmt.Sprintf("resyncs<=%d", most)},
		}
	case checked && ending.Outcome == telemetry.Completed && ending.FinalChecksum != result.FinalChecksum:
		return finding{Kind: WrongChecksum, Detail: fmt.Sprintf("peer %d completed on %s, and the host on %s", ending.Peer, ending.FinalChecksum, result.FinalChecksum)}
	case (kept || promised && s.Stays(ending.Peer)) && (unseated || ending.FinalChecksum != result.FinalChecksum):
		return finding{Kind: Stranded, Detail: fmt.Sprintf("peer %d had time to recover, but did not end in the match: %s",
			ending.Peer, cmp.Or(ending.Reason, "it never had its seat back"))}
	}
	return finding{}
}

// recovers reports that every peer that stays is promised the end of the match.
func recovers(s spec.Spec) bool {
	c := s.SessionConfig()
	mild, last := s.Stays(rollback.Host), time.Duration(0)
	links := []impair.Profile{c.Profile}
	for _, link := range c.Links {
		links = append(links, link.Profile)
	}
	for _, link := range links {
		for _, path := range []impair.Path{link.From1, link.From2} {
			mild = mild && link.Trace == nil && path.Conditions == impair.Conditions{
				Delay: min(path.Delay, impair.Duration(mildDelay)), Jitter: min(path.Jitter, impair.Duration(mildJitter)), Loss: min(path.Loss, mildLossPct*impair.Percent),
			}
			for _, phase := range path.Phases {
				mild, last = mild && phase.Duration > 0 && phase.Every == 0, max(last, (phase.Start+phase.Duration).Std())
			}
		}
	}
	for i, peer := range c.Peers {
		mild, last = mild && s.Computer(i+1) == impair.Peer{}, max(last, peer.JoinAt)
	}
	for _, leave := range c.Leaves {
		last = max(last, leave.Back)
	}
	return mild && last+recoveryTime <= s.Rate.Span(int64(s.Frames))
}

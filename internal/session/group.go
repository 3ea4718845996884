package session

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Absence is the frames on which a player's pad was released, because the host had dropped it.
type Absence struct {
	Player int `json:"player"`
	From   int `json:"from_frame"`
	// Back is the first frame that it played again, if there was one.
	Back *int `json:"back_frame"`
}

// Absences are in the order in which they began.
type Absences []Absence

// Apply releases the pads of those who were away on a frame.
func (all Absences) Apply(frame int, inputs sim.Frame) sim.Frame {
	for _, a := range all {
		if frame >= a.From && (a.Back == nil || frame < *a.Back) {
			inputs = inputs.Without(a.Player - 1)
		}
	}
	return inputs
}

// Follow takes the records of the host.
func (all *Absences) Follow(players int) telemetry.Sink {
	return telemetry.SinkFunc(func(r *telemetry.Record) error {
		switch {
		case r.Peer != rollback.Host || r.Link > players:
		case r.Type == telemetry.TypeLeave:
			*all = append(*all, Absence{Player: r.Link, From: r.Frame})
		case r.Type == telemetry.TypeReturn:
			if i := slices.IndexFunc(*all, func(a Absence) bool { return a.Player == r.Link && a.Back == nil }); i >= 0 {
				(*all)[i].Back = new(r.Frame)
			}
		}
		return nil
	})
}

// Ending is where one peer of a group stood when the match ended, or when it left.
type Ending struct {
	Peer int `json:"peer"`
	// Outcome is empty for a peer that had left, or was still playing.
	Outcome telemetry.Outcome `json:"outcome,omitempty"`
	// Frames is how many it had confirmed.
	Frames int `json:"frames"`
	// FinalChecksum is set if it reached the end.
	FinalChecksum telemetry.Checksum `json:"final_checksum,omitzero"`
	Reason        string             `json:"reason,omitempty"`
}

func endingsOf(peers []rollback.Status, frames int) []Ending {
	endings := make([]Ending, len(peers))
	for i, status := range peers {
		endings[i] = Ending{Peer: i + 1, Outcome: status.Outcome, Frames: status.Confirmed, Reason: status.Reason}
		if status.Confirmed == frames {
			endings[i].FinalChecksum = telemetry.Checksum(status.Checksum)
		}
	}
	return endings
}

// PlayedOut reports whether the match reached its last frame, as it also does after a resync.
func (r *Result) PlayedOut() bool { return r.Outcome == telemetry.Completed || r.FinalChecksum != 0 }

// lostPeers were meant to be there at the end of a match that was played out, and were not.
func (j *Job) lostPeers(result *Result) (lost []int) {
	for _, ending := range result.Endings {
		if result.PlayedOut() && j.Spec.Stays(ending.Peer) && ending.FinalChecksum != result.FinalChecksum {
			lost = append(lost, ending.Peer)
		}
	}
	return lost
}

// Judge gives a verdict on each requirement. A lost peer's figures cover only a part
// of the match, so they meet none, and the others' must not stand in for them.
func (r *Result) Judge(requirements []figure.Requirement) []figure.Verdict {
	verdicts := figure.Check(requirements, r.Summary)
	for i, requirement := range requirements {
		for _, peer := range r.LostPeers {
			if among := requirement.Figure.Among; peer <= r.Game.Players() || among == figure.Spectators || among == figure.Everyone {
				verdicts[i] = figure.Verdict{
					Requirement: verdicts[i].Requirement, Figure: verdicts[i].Figure, Reason: fmt.Sprintf("peer %d did not finish", peer),
				}
			}
		}
	}
	return verdicts
}

// groupWarnings name what befell a peer unasked, which the outcome does not tell.
func (j *Job) groupWarnings(result *Result) (warnings []string) {
	for _, ending := range result.Endings {
		switch dropped := result.Peers[ending.Peer-1].Leaves; {
		case slices.Contains(result.LostPeers, ending.Peer):
			warnings = append(warnings, fmt.Sprintf("peer %d did not end in step with the host, and its figures cover only a part of the match: %s",
				ending.Peer, cmp.Or(ending.Reason, "it was not back in time")))
		case dropped > len(j.Spec.LeavesOf(ending.Peer)) && ending.Peer <= j.Spec.Game.Players():
			warnings = append(warnings, fmt.Sprintf("the host dropped player %d when it had not left, and released its pad for a while: raise --drop-after", ending.Peer))
		}
	}
	return warnings
}

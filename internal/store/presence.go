package store

import (
	"context"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Standing is what a peer does in place of playing, or of watching if it is a spectator.
type Standing string

// The standings.
const (
	Away    Standing = "away"
	Joining Standing = "joining"
	// Watching is a player's, between its join and getting its seat back.
	Watching  Standing = "watching"
	Resyncing Standing = "resyncing"
)

// Spell is a stretch of a match for which a peer had one Standing.
type Spell struct {
	Peer     int
	Standing Standing
	// To is clock.Never if it lasted to the end.
	From, To clock.Time
}

// Presence is a telemetry.Sink that finds the spells in a session's records.
type Presence struct {
	// Players tells them from the spectators.
	Players int

	peers  [maxPeers]attendance
	spells []Spell
}

type attendance struct {
	started  bool
	lastTick clock.Time
	shown    int
	// A player is watching from its join until it shows the frame back, which is 0 until it has been told.
	watching       bool
	joined         clock.Time
	joinedAt, back int
}

// Emit implements telemetry.Sink.
func (p *Presence) Emit(r *telemetry.Record) error {
	if r.Type == telemetry.TypeEnd {
		return nil
	}
	a := &p.peers[r.Peer-1]
	switch r.Type {
	case telemetry.TypeStart:
		p.stopWatching(r.Peer, a.lastTick)
		p.add(r.Peer, Away, a.lastTick, r.Time)
		a.started, a.lastTick = true, r.Time
	case telemetry.TypeJoin:
		asked := r.Time.Add(-r.Elapsed)
		p.stopWatching(r.Peer, asked)
		p.add(r.Peer, Joining, asked, r.Time)
		a.watching, a.joined, a.joinedAt, a.back, a.lastTick = r.Peer <= p.Players, r.Time, r.Frame, 0, r.Time
	case telemetry.TypeResync:
		p.add(r.Peer, Resyncing, r.Time.Add(-r.Elapsed), r.Time)
	case telemetry.TypeReturn:
		if r.Link == r.Peer && r.Frame >= a.joinedAt {
			a.back = r.Frame
		}
	case telemetry.TypeFrame:
		if a.lastTick, a.shown = r.Time, r.Frame+1; a.back > 0 && r.Frame >= a.back {
			p.stopWatching(r.Peer, r.Time)
		}
	case telemetry.TypeStall:
		a.lastTick = r.Time
	}
	return nil
}

// briefestAbsence tells an absence from the peers not starting and stopping on the same tick.
const briefestAbsence = 200 * time.Millisecond

func (p *Presence) add(peer int, standing Standing, from, to clock.Time) {
	if standing != Away || to.Sub(from) >= briefestAbsence {
		p.spells = append(p.spells, Spell{peer, standing, from, to})
	}
}

func (p *Presence) stopWatching(peer int, at clock.Time) {
	if a := &p.peers[peer-1]; a.watching {
		a.watching = false
		p.add(peer, Watching, a.joined, at)
	}
}

// Spells lists them by peer and time, after the last record.
func (p *Presence) Spells() []Spell {
	var last attendance
	for _, a := range p.peers {
		last.lastTick, last.shown = max(last.lastTick, a.lastTick), max(last.shown, a.shown)
	}
	for i := range p.peers {
		a := &p.peers[i]
		p.stopWatching(i+1, a.lastTick)
		if a.started && a.shown < last.shown && last.lastTick.Sub(a.lastTick) >= briefestAbsence {
			p.spells, a.started = append(p.spells, Spell{i + 1, Away, a.lastTick, clock.Never}), false
		}
	}
	slices.SortStableFunc(p.spells, func(a, b Spell) int { return a.Peer - b.Peer })
	return p.spells
}

// EachRecordInTime is EachRecord with the times of every side on the first one's clock.
func (r *Run) EachRecordInTime(ctx context.Context, sink telemetry.Sink) error {
	for _, log := range r.Logs {
		offset, err := rundir.ClockOffset(log.Path, r.Logs[0].Path)
		if err != nil {
			return err
		}
		shifted := telemetry.SinkFunc(func(record *telemetry.Record) error {
			record.Time = record.Time.Add(offset)
			return sink.Emit(record)
		})
		if err := log.eachRecord(ctx, shifted, log.cut || r.Outcome == telemetry.Interrupted); err != nil {
			return err
		}
	}
	return nil
}

package export

import (
	"slices"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// What an export gains when any of its matches is of log format 2.

// linkColumn is the log's "link". Many a recipe has an axis of that name.
const linkColumn = "link_peer"

var linkField = newField(linkColumn, integer, "", func(r record) cell {
	switch {
	case r.shape.IsZero():
		return integerCell(3 - r.Peer)
	case r.Link == 0:
		return cell{}
	}
	return integerCell(r.Link)
})

func withSessions(tables []eventTable, widest telemetry.Shape) []eventTable {
	for i := range tables {
		switch t := &tables[i]; t.of {
		case telemetry.TypeFrame:
			t.fields = append(t.fields, linkField, count("behind_us", func(r record) int64 { return r.Behind.Microseconds() }))
		case telemetry.TypeRollback, telemetry.TypeStall, telemetry.TypePacket:
			t.fields = append(t.fields, linkField)
		}
	}
	size := count("bytes", func(r record) int { return r.StateBytes })
	elapsed := count("elapsed_ns", func(r record) int64 { return int64(r.Elapsed) })
	return append(tables,
		events("skips", telemetry.TypeSkip, slices.Concat([]field[record]{frameField}, inputFields(widest))...),
		events("links", telemetry.TypeLink, linkField, rttField,
			count("packets_sent", func(r record) int64 { return r.Totals.PacketsSent }),
			count("bytes_sent", func(r record) int64 { return r.Totals.BytesSent }),
			count("packets_received", func(r record) int64 { return r.Totals.PacketsReceived }),
			count("packets_lost", func(r record) int64 { return r.Totals.PacketsLost }),
			count("packets_duplicate", func(r record) int64 { return r.Totals.PacketsDuplicate }),
			count("packets_rejected", func(r record) int64 { return r.Totals.PacketsRejected })),
		events("leaves", telemetry.TypeLeave, linkField, frameField),
		events("returns", telemetry.TypeReturn, linkField, frameField),
		events("joins", telemetry.TypeJoin, frameField, size, elapsed),
		events("resyncs", telemetry.TypeResync, frameField, atFrameField, depthField, size, elapsed))
}

var playersField = newField("players", integer, "how many played, without the spectators", func(s subject) cell {
	players := s.Game.Players() // another program's log does not say
	for i := range s.Peers {
		if !figure.IsSpectator(&s.Peers[i]) {
			players = max(players, s.Peers[i].Peer)
		}
	}
	return integerCell(players)
})

// roleFields are a peer's alone.
var roleFields = []field[subject]{
	newField("spectator", boolean, "the peer only watched: leave such rows out of a mean over players", func(s subject) cell {
		return booleanCell(figure.IsSpectator(s.peer))
	}),
	newField("worst_link", integer, "the player for which the peer stalled most or, between equals, that with the worst round trip and loss", func(s subject) cell {
		if s.peer.SessionFigures == nil || s.peer.WorstLink == 0 {
			return cell{}
		}
		return integerCell(s.peer.WorstLink)
	}),
	newField("peer_lost", boolean, "the peer should have finished and did not, though the match did: its figures cover only a part", func(s subject) cell {
		return booleanCell(slices.Contains(s.LostPeers, s.peer.Peer))
	}),
}

const peerLinksTableName = "peer_links"

// peerLink is the figures of one of a peer's links, over the whole match.
type peerLink struct {
	owner int
	telemetry.LinkSummary
}

var peerLinkFields = []field[peerLink]{
	count("peer", func(l peerLink) int { return l.owner }),
	count(linkColumn, func(l peerLink) int { return l.Peer }),
	newField("rtt_ms", decimal, "", func(l peerLink) cell { return decimalCell(l.RTTMS) }),
	newField("loss_pct", decimal, "", func(l peerLink) cell { return decimalCell(l.LossPct) }),
	newField("bandwidth_kbps", decimal, "", func(l peerLink) cell { return decimalCell(l.BandwidthKbps) }),
	count("stalls", func(l peerLink) int { return l.Stalls }),
	count("rollbacks", func(l peerLink) int { return l.Rollbacks }),
}

package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// What a match of log format 2 adds to its section.

func playersAmong(peers []telemetry.PeerSummary) []telemetry.PeerSummary {
	return slices.DeleteFunc(slices.Clone(peers), func(p telemetry.PeerSummary) bool { return figure.IsSpectator(&p) || p.Peer > len(inks) })
}

func lastPlayer(peers []telemetry.PeerSummary) (last int) {
	for _, peer := range playersAmong(peers) {
		last = max(last, peer.Peer)
	}
	return last
}

func wasDropped(peer telemetry.PeerSummary) bool {
	return peer.SessionFigures != nil && peer.Leaves > 0
}

func peerInk(player int) ink { return inks[player-1] }

func peerLegend(players []telemetry.PeerSummary) (legend []key) {
	for _, peer := range players {
		legend = append(legend, key{fmt.Sprint("c", peer.Peer-1), fmt.Sprint("peer ", peer.Peer)})
	}
	return slices.Compact(legend)
}

func peerName(peer *telemetry.PeerSummary) string {
	if figure.IsSpectator(peer) {
		return fmt.Sprint("spectator ", peer.Peer)
	}
	return fmt.Sprint("peer ", peer.Peer)
}

// peerNames tells the sides of a peer that was started again apart.
func peerNames(peers []telemetry.PeerSummary) (names []string) {
	for i := range peers {
		name := peerName(&peers[i])
		if i > 0 && peers[i-1].Peer == peers[i].Peer {
			name += ", again"
		}
		names = append(names, name)
	}
	return names
}

// noteSessions says who was dropped, and how the spectators fared.
func (v *verdict) noteSessions(peers []telemetry.PeerSummary) {
	for _, peer := range peers {
		switch {
		case peer.SessionFigures == nil:
		case peer.Spectator && peer.FramesShown == 0:
			v.Lines = append(v.Lines, fmt.Sprintf("Spectator %d saw nothing.", peer.Peer))
		case peer.Spectator:
			v.Lines = append(v.Lines, fmt.Sprintf("Spectator %d watched %.0f ms behind the host, and stalled for %s.", peer.Peer, peer.BehindMS, counted(peer.Stalls, "tick")))
		case peer.Leaves > 0:
			v.Lines = append(v.Lines, fmt.Sprintf("Peer %d had %s, and the others played on.", peer.Peer, counted(peer.Leaves, "absence")))
			v.markAbsence()
		}
		if peer.SessionFigures != nil && peer.Resyncs > 0 {
			v.Lines = append(v.Lines, fmt.Sprintf("Peer %d lost %.0f ms to %s.", peer.Peer, peer.ResyncMS, counted(peer.Resyncs, "resync")))
		}
	}
}

func (v *verdict) markAbsence() {
	if v.Mood != bad && strings.HasPrefix(v.Headline, "Completed") {
		v.Mood, v.Headline = fair, "Completed, but not every player was there throughout"
	}
}

// noteSpells also finds an absence that no summary has, as in the sides of a real match.
func (v *verdict) noteSpells(spells []store.Spell, players int) {
	if slices.ContainsFunc(spells, func(s store.Spell) bool { return s.Peer <= players && s.Standing == store.Joining }) {
		v.markAbsence()
	}
}

// standings are drawn in this order.
var standings = []store.Standing{store.Away, store.Joining, store.Watching, store.Resyncing}

var standingInks = map[store.Standing]int{store.Away: 4, store.Joining: 1, store.Watching: 5, store.Resyncing: 6}

// lanes is a timeline with a row for each peer, since more than two would hide each other.
type lanes struct {
	*timeline
	players int
	peers   []int
	names   []string
	spells  []store.Spell
}

const (
	laneHeight, laneAxisHeight = 26, 32
	// laneFill is the share of a lane that its tallest bar takes.
	laneFill   = 0.84
	laneMargin = 84
)

func (t *timeline) sessionBlock(shape telemetry.Shape, peers []telemetry.PeerSummary, spells []store.Spell) block {
	l := lanes{timeline: t, players: shape.Players, spells: spells}
	for i := range peers {
		if peer := peers[i].Peer; !slices.Contains(l.peers, peer) {
			l.peers, l.names = append(l.peers, peer), append(l.names, peerName(&peers[i]))
		}
	}
	trips := t.lines(&chart{
		Title: "Round trip", Note: "ms, on each player's slowest link: the mean, with the most shaded", Legend: peerLegend(playersAmong(peers)),
	}, shape.Players, 0.01, slice.roundTrips)
	if trips != nil {
		trips.margin = laneMargin
	}
	b := t.blockOf(panel{Charts: drawable(
		l.presence(), trips,
		l.bars("Prediction depth", "the most frames shown on a guess", func(s slice) float64 { return float64(s.deepest) }),
		l.bars("Rollbacks", rollbacksNote, slice.rollback),
		l.bars("Stalls", stallsNote, slice.stalled),
		l.bars("Wrong pixels", wrongNote, slice.wrong),
	)})
	if len(spells) > 0 {
		b.Note += " A lane is shaded while its peer is away or joining."
		b.Panels = append(b.Panels, panel{Title: "Absences and resyncs", Open: true, Table: spellsTable(spells)})
	}
	return b
}

// chart is empty but for the lanes themselves.
func (l lanes) chart(title, note string) *chart {
	c := l.finish(&chart{Title: title, Note: note}, 1, 1)
	c.Size, c.margin, c.y = wide(laneAxisHeight+laneHeight*len(l.peers)), laneMargin, rowsOf(l.names)
	for row := 0; row < len(l.peers); row += 2 {
		c.add(bands, bandInk, at(c.x.low, float64(row)-0.5), at(c.x.high, float64(row)+0.5))
	}
	return c
}

// boxes are the corners of the spells of some standings. The briefest is widened to be seen.
func (l lanes) boxes(c *chart, of ...store.Standing) (corners []point) {
	const leastShare = 0.003
	for _, spell := range l.spells {
		if row := float64(slices.Index(l.peers, spell.Peer)); row >= 0 && slices.Contains(of, spell.Standing) {
			from := min(max(time.Duration(spell.From).Seconds(), 0), c.x.high)
			to := min(max(time.Duration(spell.To).Seconds(), from+leastShare*l.seconds), c.x.high)
			corners = append(corners, at(from, row-laneFill/2), at(to, row+laneFill/2))
		}
	}
	return corners
}

func (l lanes) presence() *chart {
	if len(l.spells) == 0 {
		return nil
	}
	c := l.chart("Who was out of play", "a player that is watching has joined, and waits for its seat")
	for _, standing := range standings {
		if corners := l.boxes(c, standing); len(corners) > 0 {
			c.add(boxes, inks[standingInks[standing]], corners...)
			c.Legend = append(c.Legend, key{fmt.Sprint("c", standingInks[standing]), string(standing)})
		}
	}
	return c
}

// bars draws every lane to one scale.
func (l lanes) bars(title, note string, of func(slice) float64) *chart {
	var highest float64
	for _, history := range l.timeline.peers {
		for _, s := range history {
			highest = max(highest, of(s))
		}
	}
	if highest == 0 {
		return nil
	}
	c, step := l.chart(title, fmt.Sprintf("%s: the tallest bar is %.3g", note, highest)), l.step.Seconds()
	c.add(shadows, grey, l.boxes(c, store.Away, store.Joining)...)
	for row, peer := range l.peers {
		if peer > len(l.timeline.peers) {
			continue
		}
		var bars []point
		floor, colour := float64(row)+laneFill/2, softInk
		if peer <= l.players {
			colour = peerInk(peer)
		}
		for i, s := range l.timeline.peers[peer-1] {
			if value := of(s); value > 0 {
				bars = append(bars, at(float64(i)*step, floor), at(float64(i+1)*step, floor-laneFill*value/highest))
			}
		}
		c.add(boxes, colour, bars...)
	}
	return c
}

func spellsTable(spells []store.Spell) *table {
	t := &table{Words: 2, Head: []string{"peer", "was", "from (s)", "for (s)"}}
	for _, spell := range spells {
		length := "to the end"
		if spell.To != clock.Never {
			length = fmt.Sprintf("%.2f", spell.To.Sub(spell.From).Seconds())
		}
		t.add([]string{fmt.Sprint(spell.Peer), string(spell.Standing), fmt.Sprintf("%.2f", time.Duration(spell.From).Seconds()), length})
	}
	return t
}

// linksBlock has each peer's worst link, and then all of them.
func linksBlock(peers []telemetry.PeerSummary) block {
	head := []string{"of", "to", "round trip (ms)", "loss (%)", "sent (kbit/s)", "stalls", "rollbacks"}
	worst, all := &table{Words: 2, Head: head}, &table{Words: 2, Head: head}
	for i, name := range peerNames(peers) {
		for n := 0; peers[i].SessionFigures != nil && n < len(peers[i].Links); n++ {
			link := peers[i].Links[n]
			row := []string{
				name, fmt.Sprint("peer ", link.Peer), fmt.Sprintf("%.1f", link.RTTMS), fmt.Sprintf("%.1f", link.LossPct),
				fmt.Sprintf("%.1f", link.BandwidthKbps), fmt.Sprint(link.Stalls), fmt.Sprint(link.Rollbacks),
			}
			if peers[i].Spectator { // it waits for the host's feed, whichever player's input is late
				row[slices.Index(head, "stalls")] = fmt.Sprint(peers[i].Stalls)
			}
			if all.add(row); link.Peer == peers[i].WorstLink {
				worst.add(row)
			}
		}
	}
	if len(all.Rows) == 0 {
		return block{}
	}
	return block{
		Title: "Links",
		Note: "A peer's worst link is the one for which it stalled most or, between equals, the one with the longest round trip. " +
			"A player who vanishes stalls the others too, however good its link was. Loss is of what the peer should have received.",
		Panels: []panel{{Title: "Each peer's worst link", Open: true, Table: worst}, {Title: "Every link", Table: all}},
	}
}

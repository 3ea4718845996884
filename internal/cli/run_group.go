package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// ofSpectators are the figures, with short headings, of the spectators' table.
var ofSpectators = [][2]string{
	{"behind_ms", "behind host ms"}, {"frames_shown", "frames shown"}, {"fps", "fps"}, {"longest_freeze_ms", "freeze ms"},
	{"rtt_p50_ms", "rtt p50 ms"}, {"loss_pct", "loss %"}, {"leaves", "dropped"}, {"joins", "joined"}, {"join_ms", "join ms"},
	{"resyncs", "resyncs"}, {"resync_ms", "resync ms"},
}

// playersOf leaves out the spectators, unless the summary is a spectator's own.
func playersOf(summary telemetry.Summary) telemetry.Summary {
	if len(summary.Peers) > 1 {
		summary.Peers = slices.DeleteFunc(slices.Clone(summary.Peers), func(p telemetry.PeerSummary) bool { return figure.IsSpectator(&p) })
	}
	return summary
}

// writeGroup names the peers and their own links, if the match is not a plain one of two.
func writeGroup(w io.Writer, s spec.Spec) {
	if s.Peers() > 2 {
		peers := fmt.Sprintf("%d players", s.Game.Players())
		switch {
		case s.Spectators == 1:
			peers += " and 1 spectator"
		case s.Spectators > 1:
			peers += fmt.Sprintf(" and %d spectators", s.Spectators)
		}
		fmt.Fprintf(w, "peers     %s; peer 1 is the host\n", peers)
	}
	for _, own := range s.Links {
		fmt.Fprintf(w, "%-9s %s\n", "link "+own.String(), own.Name)
	}
}

// writeWorstLinks gives a row to each player that has several links to choose from.
func writeWorstLinks(w io.Writer, s spec.Spec, summary telemetry.Summary) {
	if s.Game.Players() <= 2 {
		return
	}
	t := table{textColumns: 3}
	t.add("", "worst link", "", "mean rtt ms", "loss %", "stalls", "rollbacks")
	for _, peer := range playersOf(summary).Peers {
		i := slices.IndexFunc(peer.Links, func(l telemetry.LinkSummary) bool { return l.Peer == peer.WorstLink })
		if i < 0 {
			continue
		}
		l := peer.Links[i]
		t.add(fmt.Sprintf("peer %d", peer.Peer), fmt.Sprintf("to peer %d", l.Peer), s.LinkOf(peer.Peer, l.Peer).Name,
			fmt.Sprintf("%.1f", l.RTTMS), fmt.Sprintf("%.1f", l.LossPct), strconv.Itoa(l.Stalls), strconv.Itoa(l.Rollbacks))
	}
	fmt.Fprintln(w)
	t.write(w)
}

// writeSpectators gives a row to each spectator of a summary of all peers.
func writeSpectators(w io.Writer, summary telemetry.Summary) {
	spectators := summary.Peers[len(playersOf(summary).Peers):]
	if len(spectators) == 0 {
		return
	}
	rows := [][]string{{"spectator"}}
	for _, peer := range spectators {
		rows = append(rows, []string{fmt.Sprintf("peer %d", peer.Peer)})
	}
	for _, column := range ofSpectators {
		f, _ := figure.Named(column[0])
		if worst, _ := f.Worse(telemetry.Summary{Peers: spectators}); worst == 0 && slices.Contains(onlyIfAny, f.Name) {
			continue
		}
		rows[0] = append(rows[0], column[1])
		for i := range spectators {
			rows[i+1] = append(rows[i+1], f.Cell(&spectators[i]))
		}
	}
	t := table{textColumns: 1}
	for _, row := range rows {
		t.add(row...)
	}
	fmt.Fprintln(w)
	t.write(w)
}

// writeAbsences says on which frames a player's pad was released.
func writeAbsences(w io.Writer, run played, prefix string) {
	for _, a := range run.result.Absences {
		until := "to the end"
		if a.Back != nil && *a.Back < run.result.Frames {
			until = fmt.Sprintf("until frame %d", *a.Back)
		}
		fmt.Fprintf(w, "%splayer %d was away from frame %d %s\n", prefix, a.Player, a.From, until)
	}
}

// runOutcomeLine is outcomeLine for a match of which every peer's ending is known.
func runOutcomeLine(result session.Result) string {
	if result.Endings == nil || !result.PlayedOut() {
		return outcomeLine(result.Summary)
	}
	var agreeing []string
	for _, ending := range result.Endings {
		if ending.FinalChecksum == result.FinalChecksum {
			agreeing = append(agreeing, strconv.Itoa(ending.Peer))
		}
	}
	who := "peers " + strings.Join(agreeing, ", ")
	switch len(agreeing) {
	case len(result.Endings):
		who = "every peer"
	case 1:
		who = "peer " + agreeing[0] + " alone"
	}
	end := fmt.Sprintf("%d frames, final checksum %s on %s", result.Frames, result.FinalChecksum, who)
	if result.Outcome == telemetry.Desync {
		return fmt.Sprintf("desync, and played on: %s; %s", result.Reason, end)
	}
	return "completed: " + end
}

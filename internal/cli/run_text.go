package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

var (
	// onlyInJSON are the figures that would crowd a table.
	onlyInJSON = []string{
		"frames_shown", "stalls_per_minute", "predicted_frames", "mean_prediction_depth", "input_delay", "packets_sent",
		"bytes_sent", "packets_received", "packets_lost", "saves", "loads", "busy_ns", "wrong_frames", "rtt_ms",
	}
	// onlyIfAny are shown when they are not zero.
	onlyIfAny = []string{"packets_duplicate", "packets_rejected", "leaves", "joins", "join_ms", "resyncs", "resync_ms", "worst_link_loss_pct"}
	// compared are the figures, with short headings, by which several runs are set side by side.
	compared = [][2]string{
		{"response_p95_ms", "response p95 ms"}, {"late_frames_per_minute", "late/min"}, {"rtt_p50_ms", "rtt p50 ms"}, {"rtt_p99_ms", "rtt p99 ms"},
		{"rollback_depth_p99", "depth p99"}, {"fps", "fps"}, {"stalls", "stalls"}, {"longest_freeze_ms", "freeze ms"},
		{"rollbacks", "rollbacks"}, {"max_rollback_depth", "deepest"}, {"right_input_pct", "right %"},
		{"loss_pct", "loss %"}, {"worst_link_loss_pct", "lossiest link %"}, {"wrong_frames_pct", "wrong frames %"}, {"behind_ms", "behind host ms"}, {"hidden_lag_ms", "lag hidden ms"},
		{"leaves", "dropped"}, {"resyncs", "resyncs"}, {"resync_ms", "resync ms"},
	}
)

// writeRun shows one match.
func writeRun(w io.Writer, run played) {
	s := run.job.Spec
	writeSetUp(w, s)
	if s.Game.Players() > 2 || s.Links != nil {
		fmt.Fprintf(w, "link      %s\n", s.Profile.Name)
	} else {
		fmt.Fprintf(w, "link      %s: %s\n", s.Profile.Name, linkAsMet(playersOf(run.result.Summary)))
	}
	writeGroup(w, s)
	writeEffects(w, run)
	fmt.Fprintln(w)
	writeFigures(w, run.result.Summary)
	writeWorstLinks(w, s, run.result.Summary)
	writeSpectators(w, run.result.Summary)
	fmt.Fprintf(w, "\n%s\n", runOutcomeLine(run.result))
	writeFindings(w, run, "")
	writeFooter(w, run.job.Folder, run.result.DurationS, run.took)
}

// linkAsMet describes the link of two players as this match found it.
func linkAsMet(summary telemetry.Summary) string {
	median, _ := figure.Named("rtt_p50_ms")
	tail, _ := figure.Named("rtt_p99_ms")
	loss, _ := figure.Named("loss_pct")
	trip := "no round trip was measured"
	if middle, peer := median.Worse(summary); peer != 0 {
		high, _ := tail.Worse(summary)
		trip = fmt.Sprintf("round trip %gms (median), %gms (99th percentile)", middle, high)
	}
	var losses []string
	for _, receiver := range slices.Backward(summary.Peers) {
		if value, ok := loss.Of(&receiver); ok {
			losses = append(losses, fmt.Sprintf("%s%% from peer %d", loss.Format(value), 3-receiver.Peer))
		}
	}
	if losses == nil {
		return trip
	}
	return trip + "; loss " + strings.Join(losses, ", ")
}

// writeRuns sets several matches side by side.
func writeRuns(w io.Writer, runs []played) {
	writeSetUp(w, runs[0].job.Spec)
	writeGroup(w, runs[0].job.Spec)
	if i := slices.IndexFunc(runs, func(run played) bool { return run.result.Effects != nil }); i >= 0 {
		writeEffects(w, runs[i])
	}
	fmt.Fprintln(w)
	heading := []string{"profile", "outcome", "peer"}
	var figures []figure.Figure
	for _, column := range compared {
		f, err := figure.Named(column[0])
		measured := func(run played) bool {
			worst, peer := f.Worse(run.result.Summary)
			return peer != 0 && (worst != 0 || !slices.Contains(onlyIfAny, f.Name))
		}
		if err == nil && slices.ContainsFunc(runs, measured) {
			figures, heading = append(figures, f), append(heading, column[1])
		}
	}
	several := runs[0].job.Spec.Game.Players() > 2
	if several {
		heading = append(heading, "worst link")
	}
	t := table{textColumns: 2}
	t.add(heading...)
	for _, run := range runs {
		row := []string{run.result.Profile, string(run.result.Outcome)}
		for _, peer := range run.result.Peers {
			name := strconv.Itoa(peer.Peer)
			if figure.IsSpectator(&peer) {
				name = "spectator " + name
			}
			row = append(row, name)
			for _, f := range figures {
				row = append(row, f.Cell(&peer))
			}
			if several && peer.WorstLink != 0 {
				row = append(row, fmt.Sprintf("to peer %d", peer.WorstLink))
			}
			t.add(row...)
			row = []string{"", ""}
		}
	}
	t.write(w)
	fmt.Fprintln(w)

	var lines []string
	var seconds float64
	var took time.Duration
	for _, run := range runs {
		line := runOutcomeLine(run.result)
		if run.result.Outcome != telemetry.Completed || run.result.Absences != nil {
			line = run.result.Profile + ": " + line
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
			fmt.Fprintln(w, line)
		}
		writeFindings(w, run, run.result.Profile+": ")
		seconds, took = seconds+run.result.DurationS, took+run.took
	}
	writeFooter(w, filepath.Dir(runs[0].job.Folder), seconds, took)
}

func writeSetUp(w io.Writer, s spec.Spec) {
	fmt.Fprintf(w, "game      %s, %s, seed %d\n", s.Game, s.DescribePlayers(), s.Seed)
	if s.Opening != nil {
		fmt.Fprintf(w, "script    %s\n", s.Opening)
	}
	fmt.Fprintf(w, "netcode   %s, input delay %s, prediction limit %d", s.DescribeNetcode(), s.Get("input-delay"), s.PredictionLimit)
	if s.RunsAhead() {
		fmt.Fprintf(w, ", run-ahead %s", s.Get("run-ahead"))
	}
	fmt.Fprintln(w)
}

// writeEffects says when each player's input first changed the picture.
func writeEffects(w io.Writer, run played) {
	var parts []string
	for i, effect := range run.result.Effects {
		verb := "changed the picture"
		if i > 0 {
			verb = "did"
		}
		if effect.Frame == nil {
			parts = append(parts, fmt.Sprintf("player %d never %s", effect.Player, verb))
			continue
		}
		at := run.job.Spec.Rate.Span(int64(*effect.Frame))
		parts = append(parts, fmt.Sprintf("player %d first %s at frame %d (%.1f s)", effect.Player, verb, *effect.Frame, at.Seconds()))
	}
	if parts != nil {
		separator := "; "
		if len(parts) > 2 {
			separator = "\n          "
		}
		fmt.Fprintf(w, "inputs    %s\n", strings.Join(parts, separator))
	}
}

// writeFigures gives a column to each player of a summary.
func writeFigures(w io.Writer, summary telemetry.Summary) {
	summary = playersOf(summary)
	t := table{textColumns: 1}
	heading := []string{""}
	for _, peer := range summary.Peers {
		heading = append(heading, fmt.Sprintf("peer %d", peer.Peer))
	}
	t.add(heading...)
	for _, f := range figure.LeadingFirst() {
		worst, peer := f.Worse(summary)
		if peer == 0 || slices.Contains(onlyInJSON, f.Name) || worst == 0 && slices.Contains(onlyIfAny, f.Name) {
			continue
		}
		row := []string{f.Heading()}
		for _, peer := range summary.Peers {
			row = append(row, f.Cell(&peer))
		}
		t.add(row...)
	}
	t.write(w)
	writeDepths(w, summary.Peers)
}

// writeDepths draws the histogram of rollback depths.
func writeDepths(w io.Writer, peers []telemetry.PeerSummary) {
	const maxRows, allBarsWidth = 12, 40
	barWidth := allBarsWidth / max(len(peers), 2)
	deepest := 0
	for _, peer := range peers {
		deepest = max(deepest, peer.MaxRollbackDepth)
	}
	if deepest == 0 {
		return
	}
	span := (deepest + maxRows - 1) / maxRows
	rows, tallest := make([][telemetry.MaxPlayers]int, (deepest+span-1)/span), 1
	for i, peer := range peers {
		for depth := 1; depth < len(peer.RollbackDepths); depth++ {
			count := &rows[(depth-1)/span][i]
			*count += peer.RollbackDepths[depth]
			tallest = max(tallest, *count)
		}
	}
	t, heading := table{}, []string{"rollback depth"}
	for _, peer := range peers {
		heading = append(heading, fmt.Sprintf("peer %d", peer.Peer), "")
	}
	t.add(heading...)
	for i, counts := range rows {
		row := []string{strconv.Itoa(i*span + 1)}
		if span > 1 {
			row[0] += "-" + strconv.Itoa((i+1)*span)
		}
		for _, count := range counts[:len(peers)] {
			bar := strings.Repeat("#", (count*barWidth+tallest-1)/tallest)
			row = append(row, strconv.Itoa(count), fmt.Sprintf("%-*s", barWidth, bar))
		}
		t.add(row...)
	}
	fmt.Fprintln(w)
	t.write(w)
}

func outcomeLine(summary telemetry.Summary) string {
	switch summary.Outcome {
	case telemetry.Completed:
		return fmt.Sprintf("completed: %d frames, final checksum %s on both peers", summary.Frames, summary.FinalChecksum)
	case telemetry.Interrupted:
		return fmt.Sprintf("interrupted after %d frames", summary.Frames)
	}
	return fmt.Sprintf("%s after %d frames: %s", summary.Outcome, summary.Frames, summary.Reason)
}

func writeFindings(w io.Writer, run played, prefix string) {
	writeAbsences(w, run, prefix)
	if run.result.Desync != nil {
		run.result.Desync.Write(w)
	}
	for _, verdict := range run.result.Requirements {
		fmt.Fprintf(w, "%s%s\n", prefix, verdict)
	}
}

func writeFooter(w io.Writer, folder string, seconds float64, took time.Duration) {
	took = max(took, time.Millisecond)
	fmt.Fprintf(w, "%.1f s of play took %.2f s (%.1fx real time); written to %s\n", seconds, took.Seconds(), seconds/took.Seconds(), folder)
}

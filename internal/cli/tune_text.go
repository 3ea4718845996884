package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/tune"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func writeTuning(w io.Writer, r tune.Result) {
	fmt.Fprintf(w, "game      %s, %s\n", r.Game, r.Players)
	for _, link := range r.Links {
		fmt.Fprintf(w, "link      %s: %s\n", link.Name, link.Description)
	}
	writeTunedCosts(w, r.Costs, r.CostsMeasured)
	fmt.Fprintf(w, "limits    %s\nsearch    %d settings, each on %d seeds of %d frames\n\n", strings.Join(r.Requirements, ", "), r.Tried, r.Seeds, r.Frames)

	best, verdict, where, whose := r.Recommended, "Recommended", "", "the worse peer's"
	if len(r.Links) > 1 {
		verdict, where, whose = "Recommended for all links", " on "+r.Hardest+", the hardest link", "the worst link's"
	}
	if !r.Met {
		verdict = "Nothing meets the limits. Nearest"
	}
	fmt.Fprintf(w, "%s: input delay %d, prediction limit %d", verdict, best.InputDelay, best.PredictionLimit)
	if r.RunAheads != nil {
		fmt.Fprintf(w, ", run-ahead %d", best.RunAhead)
	}
	fmt.Fprintln(w)
	writeMisses(w, best)
	if whole := r.WholeTrace; whole != nil && whole.Met {
		fmt.Fprintf(w, "It also meets the limits over all %d frames of the trace %s.\n", whole.Frames, whole.Link)
	} else if whole != nil {
		fmt.Fprintf(w, "But that is for the stretches that the seeds played. Over %d frames of the trace %s:\n", whole.Frames, whole.Link)
		writeMisses(w, whole.Point)
	}
	if len(r.Links) > 1 {
		writeDelayByRoundTrip(w, r.Links)
	}
	if r.RunAheads != nil {
		writeRunAheads(w, r)
	}
	fmt.Fprintf(w, "\nWho pays%s:\n  %s\n\n", where, strings.Join(r.WhoPays, "\n  "))
	fmt.Fprintf(w, "The frontier of lag against CPU: %s means, ± their 95%% intervals, or = where\nevery seed gave the same. The deepest rollback is that of any seed.\n", whose)
	writeFrontier(w, r)
	if c := r.Confirmation; c.SameAsArena && c.Outcome == telemetry.Completed {
		fmt.Fprintf(w, "\nConfirmed on %s: %d frames in sync, with the same figures as on the arena.\n", r.Game.Title, c.Frames)
	} else {
		fmt.Fprintf(w, "\nNot confirmed on %s: %s\n", r.Game.Title, outcomeLine(c.Summary))
	}
	fmt.Fprintln(w, "Gate it with:")
	for _, link := range r.Links {
		fmt.Fprintf(w, "  %s\n", link.Command)
	}
}

func writeMisses(w io.Writer, p *tune.Point) {
	if p.Timeouts > 0 {
		fmt.Fprintf(w, "  %d of %d matches timed out, and are in none of the means\n", p.Timeouts, p.Runs)
	}
	if p.Desyncs > 0 {
		fmt.Fprintf(w, "  %d of %d matches desynced, and are in none of the means\n", p.Desyncs, p.Runs)
	}
	for _, miss := range p.Misses {
		where, how := "", fmt.Sprintf("with %v on the worst seed", miss.Worst)
		if miss.Link != "" {
			where = " on " + miss.Link
		}
		if miss.Unmeasured {
			how = "which was not measured"
		}
		fmt.Fprintf(w, "  misses %s%s, %s\n", miss.Requirement, where, how)
	}
}

func writeTunedCosts(w io.Writer, costs []spec.Costs, measured bool) {
	source := "as given"
	if measured {
		source = "measured on this host"
	}
	if len(slices.Compact(slices.Clone(costs))) == 1 {
		costs = costs[:1]
	}
	fmt.Fprintf(w, "costs     %s\n", source)
	for i, c := range costs {
		peer := ""
		if len(costs) > 1 {
			peer = fmt.Sprintf("peer %d: ", i+1)
		}
		fmt.Fprintf(w, "          %sframe %.0f µs, re-run frame %.0f, save %.0f, load %.0f, checksum %.0f\n", peer, c.Frame, c.SilentFrame, c.Save, c.Load, c.Checksum)
	}
}

func limitsWord(p *tune.Point) string {
	switch {
	case p.Met:
		return "met"
	case p.Completed() < p.Runs:
		return fmt.Sprintf("%d unfinished", p.Runs-p.Completed())
	}
	return "missed"
}

func writeDelayByRoundTrip(w io.Writer, links []*tune.Link) {
	fmt.Fprint(w, "\nFrom round trip to input delay, for each link alone:\n")
	t := table{textColumns: 1}
	t.add("link", "round trip ms", "99% ms", "input delay", "prediction limit", "limits")
	for _, link := range links {
		t.add(link.Name, fmt.Sprintf("%.1f", link.RTTMedianMS), fmt.Sprintf("%.1f", link.RTTP99MS),
			strconv.Itoa(link.Alone.InputDelay), strconv.Itoa(link.Alone.PredictionLimit), limitsWord(link.Alone))
	}
	t.write(w)
}

func writeRunAheads(w io.Writer, r tune.Result) {
	fmt.Fprint(w, "\nThe best setting for each run-ahead:\n")
	figures, _ := figure.AllNamed([]string{"input_lag_ms", "hidden_lag_ms", "late_frames_per_minute", "cpu_pct"})
	var t table
	t.add("", "run-ahead", "delay", "limit", "input lag ms", "lag hidden ms", "late/min", "CPU %", "limits")
	for _, p := range r.RunAheads {
		row := []string{"", strconv.Itoa(p.RunAhead), strconv.Itoa(p.InputDelay), strconv.Itoa(p.PredictionLimit)}
		if p == r.Recommended {
			row[0] = ">"
		}
		for _, f := range figures {
			row = append(row, p.Figures[f.Name].Format(f.MeanDecimals()))
		}
		t.add(append(row, limitsWord(p))...)
	}
	t.write(w)
}

func writeFrontier(w io.Writer, r tune.Result) {
	figures, _ := figure.AllNamed([]string{"response_p95_ms", "late_frames_per_minute", "stalls_per_minute", "cpu_pct", "right_input_pct"})
	var t table
	t.add("", "delay", "limit", "response ms", "late/min", "stalls/min", "CPU %", "right %", "deepest", "limits")
	for _, p := range r.Frontier {
		mark := ""
		if p == r.Recommended {
			mark = ">"
		}
		row := []string{mark, strconv.Itoa(p.InputDelay), strconv.Itoa(p.PredictionLimit)}
		for _, f := range figures {
			row = append(row, p.Figures[f.Name].Format(f.MeanDecimals()))
		}
		t.add(append(row, strconv.Itoa(p.DeepestRollback()), limitsWord(p))...)
	}
	t.write(w)
}

package report

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// figures finds figures by name, and passes over any that this version does not know.
func figures(names ...string) (found []figure.Figure) {
	for _, name := range names {
		if f, err := figure.Named(name); err == nil && !slices.Contains(found, f) {
			found = append(found, f)
		}
	}
	return found
}

// standIns are the nearest figures in a summary that has none of the whole match.
var standIns = map[string]string{
	"response_p95_ms": "input_lag_ms", "rtt_p50_ms": "rtt_ms", "rtt_p95_ms": "rtt_ms", "rollback_depth_p99": "max_rollback_depth",
}

// leadingFigures keeps those of the named figures that one of the runs measured.
func leadingFigures(runs []*store.Run, names ...string) (leading []figure.Figure) {
	for _, name := range names {
		for _, f := range figures(name, standIns[name]) {
			if slices.ContainsFunc(runs, func(run *store.Run) bool { _, peer := f.Worse(run.Summary); return peer != 0 }) {
				leading = append(leading, f)
				break
			}
		}
	}
	return leading
}

func runSection(ctx context.Context, run *store.Run) (section, error) {
	t := newTimeline(run.DurationS)
	if err := run.EachRecord(ctx, t); err != nil {
		return section{}, err
	}
	hosts, err := run.HostTimes()
	if err != nil {
		return section{}, err
	}
	profile, err := profileOf(run.Logs[0])
	if err != nil {
		return section{}, err
	}
	s := section{Kind: "Run", Title: run.ID, Lead: profile.Description, Verdict: runVerdict(run), Facts: []fact{
		{Label: "game", Value: run.Game.Title}, {Label: "link", Value: run.Profile}, {Label: "protocol", Value: run.Protocol},
		{Label: "input delay", Value: run.Axes["input_delay"]}, {Label: "prediction limit", Value: run.Axes["prediction_limit"]},
		{Label: "predictor", Value: run.Axes["predictor"]}, {Label: "bot", Value: run.Axes["bot"]},
		{Label: "seed", Value: fmt.Sprint(run.Seed)}, {Label: "length", Value: fmt.Sprintf("%.1f s", run.DurationS)},
	}}
	if run.Logs[0].Peer != 0 {
		s.Kind = "Match over a real network"
	}
	for _, f := range leadingFigures([]*store.Run{run},
		"fps", "response_p95_ms", "late_frames_per_minute", "stalls", "rtt_p50_ms", "rtt_p99_ms", "rollback_depth_p99", "wrong_frames_pct") {
		value, _ := f.Worse(run.Summary)
		s.Tiles = append(s.Tiles, fact{f.Label, f.Format(value), f.Unit})
	}
	var legend []key
	for _, peer := range run.Peers {
		legend = append(legend, legendOf("peer 1", "peer 2")[peer.Peer-1])
	}
	s.Blocks = []block{
		t.block(legend),
		{Title: "What the frames cost", Panels: []panel{{Charts: drawable(depthChart(run.Peers, legend), frameTimeChart(frameTimes(run, hosts, profile, t), t.tick))}}},
		{Title: "Every figure", Panels: []panel{{Title: "Each peer's", Hint: "the tiles above show the worse peer's", Table: peersTable(run.Summary)}}},
	}
	return s, nil
}

// profileOf is zero for another program's log.
func profileOf(one store.Log) (impair.Profile, error) {
	log, err := rundir.Open(one.Path)
	if err != nil {
		return impair.Profile{}, err
	}
	defer log.Close()
	s, err := log.Spec()
	if errors.Is(err, spec.ErrForeign) {
		err = nil
	}
	return s.Profile, err
}

func runVerdict(run *store.Run) verdict {
	frames := counted(run.Frames, "frame")
	v := verdict{Mood: bad, Lines: []string{run.Reason}}
	switch run.Outcome {
	case telemetry.Completed:
		v = verdict{good, "Completed, without a stall", []string{fmt.Sprintf("The match confirmed %s and ended on the checksum %s.", frames, run.FinalChecksum)}}
	case telemetry.Desync:
		v.Headline = "Desync: the peers' games went apart"
		if run.Desync != nil {
			v.Lines = append(v.Lines, run.Desync.Summary)
		}
	case telemetry.Timeout:
		v.Headline = "Timed out after " + frames
	default:
		v.Mood, v.Headline = fair, "Interrupted after "+frames
	}
	for _, peer := range run.Peers {
		if peer.Stalls == 0 {
			continue
		}
		v.Lines = append(v.Lines, fmt.Sprintf("Peer %d stalled for %s, and its longest freeze lasted %.0f ms.", peer.Peer, counted(peer.Stalls, "tick"), peer.LongestFreezeMS))
		if v.Mood == good {
			v.Mood, v.Headline = fair, "Completed, with stalls"
		}
	}
	for _, peer := range run.Peers {
		if peer.WholeMatch == nil || peer.LateFramesPerMinute == 0 {
			continue
		}
		v.Lines = append(v.Lines, fmt.Sprintf("Peer %d missed the display with %.1f frames a minute.", peer.Peer, peer.LateFramesPerMinute))
		if v.Mood == good {
			v.Mood, v.Headline = fair, "Completed, with late frames"
		}
	}
	for _, requirement := range run.Requirements {
		v.Lines = append(v.Lines, "Requirement "+requirement.String())
		if !requirement.Met && run.Outcome == telemetry.Completed {
			v.Mood, v.Headline = bad, "Completed, but a requirement was not met"
		}
	}
	for _, warning := range run.Warnings {
		v.Lines = append(v.Lines, "Warning: "+warning)
	}
	return v
}

func peersTable(summary telemetry.Summary) *table {
	peers := summary.Peers
	t := &table{Words: 1, Head: []string{"figure"}}
	for _, peer := range peers {
		t.Head = append(t.Head, fmt.Sprint("peer ", peer.Peer))
	}
	for _, f := range figure.LeadingFirst() {
		row := []string{f.Heading()}
		for i := range peers {
			row = append(row, f.Cell(&peers[i]))
		}
		if _, peer := f.Worse(summary); peer != 0 {
			t.add(row)
		}
	}
	return t
}

// overviewSection sets single runs side by side.
func overviewSection(runs []*store.Run) section {
	shown := leadingFigures(runs,
		"fps", "response_p95_ms", "late_frames_per_minute", "stalls_per_minute", "rtt_p95_ms", "rollback_depth_p99", "resimulation_ratio", "right_input_pct")
	t := &table{Words: 3, Head: []string{"run", "link", "outcome"}}
	for _, f := range shown {
		t.Head = append(t.Head, f.Heading())
	}
	var ends endings
	for _, run := range runs {
		row := []string{run.ID, run.Profile, string(run.Outcome)}
		for _, f := range shown {
			if value, peer := f.Worse(run.Summary); peer != 0 {
				row = append(row, f.Format(value))
			} else {
				row = append(row, "-")
			}
		}
		t.add(row)
		ends.add(run)
	}
	charts := panel{Legend: legendOf("peer 1", "peer 2")}
	for _, f := range shown {
		c := comparePeers(f, runs[:min(len(runs), maxRows)])
		if scale := extent(c); scale.high > 0 {
			charts.Charts = append(charts.Charts, c.rows(scale))
		}
	}
	note := "Each is a single match, so there are no intervals: snesbench sweep repeats one over many seeds."
	if len(runs) > maxRows {
		note += fmt.Sprintf(" These charts show the first %d.", maxRows)
	}
	if len(runs) > maxDrawnRuns {
		note += fmt.Sprintf(" Only the first %d have a part of their own below.", maxDrawnRuns)
	}
	return section{Kind: "Overview", Title: counted(len(runs), "run"), Verdict: ends.verdict(), Blocks: []block{
		{Title: "Side by side", Note: note, Panels: []panel{charts, {Title: "The worse peer of each run", Open: true, Table: t}}},
	}}
}

func comparePeers(f figure.Figure, runs []*store.Run) comparison {
	c := comparison{figure: f, series: []string{"peer 1", "peer 2"}, marks: [][]mark{make([]mark, len(runs)), make([]mark, len(runs))}}
	for row, run := range runs {
		c.places = append(c.places, run.ID)
		for i, peer := range run.Peers {
			if value, ok := f.Of(&run.Peers[i]); ok {
				c.marks[peer.Peer-1][row].Estimate = figure.Estimate{N: 1, Mean: value}
			}
		}
	}
	return c
}

// endings counts how runs ended.
type endings struct{ runs, desyncs, unfinished, breaches int }

func (e *endings) add(run *store.Run) {
	switch e.runs++; {
	case run.Outcome == telemetry.Desync:
		e.desyncs++
	case run.Outcome != telemetry.Completed:
		e.unfinished++
	case runVerdict(run).Mood == bad:
		e.breaches++
	}
}

func (e *endings) verdict() verdict {
	v := verdict{Mood: good, Headline: fmt.Sprintf("%d of %s completed", e.runs-e.desyncs-e.unfinished, counted(e.runs, "run"))}
	add := func(count int, m mood, what string) {
		if count > 0 {
			v.Mood, v.Lines = m, append(v.Lines, counted(count, "run")+" "+what+".")
		}
	}
	add(e.unfinished, fair, "timed out or stopped early")
	add(e.breaches, bad, "completed but missed a requirement")
	add(e.desyncs, bad, "ended in a desync")
	return v
}

package report

import (
	"cmp"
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
	for _, f := range figures("fps", "stalls", "rollbacks", "max_rollback_depth", "input_lag_ms", "rtt_ms", "wrong_frames_pct") {
		if value, peer := f.Worse(run.Summary); peer != 0 {
			s.Tiles = append(s.Tiles, fact{f.Label, f.Format(value), f.Unit})
		}
	}
	var legend []key
	for _, peer := range run.Peers {
		legend = append(legend, legendOf("peer 1", "peer 2")[peer.Peer-1])
	}
	s.Blocks = []block{t.block(legend), {Title: "The cost of rolling back", Panels: []panel{
		{Charts: []chart{depthChart(run.Peers, legend), frameTimeChart(frameTimes(run, hosts, profile, t), t.tick)}},
		{Title: "Every figure", Hint: "the tiles above show the worse peer's", Table: peersTable(run.Peers)},
	}}}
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

func peersTable(peers []telemetry.PeerSummary) *table {
	t := &table{Words: 1, Head: []string{"figure"}}
	for _, peer := range peers {
		t.Head = append(t.Head, fmt.Sprint("peer ", peer.Peer))
	}
	for _, f := range figure.All() {
		row := []string{f.Heading()}
		for i := range peers {
			if value, ok := f.Of(&peers[i]); ok {
				row = append(row, f.Format(value))
			}
		}
		if len(row) == len(t.Head) {
			t.add(row)
		}
	}
	return t
}

// overviewSection sets single runs side by side.
func overviewSection(runs []*store.Run) section {
	const maxRows = 40
	shown := figures("fps", "stalls_per_minute", "resimulation_ratio", "right_input_pct", "rtt_ms", "max_rollback_depth")
	t := &table{Words: 3, Head: []string{"run", "link", "outcome"}}
	for _, f := range shown {
		t.Head = append(t.Head, f.Heading())
	}
	var names []string
	var ends endings
	for _, run := range runs {
		row := []string{run.ID, run.Profile, string(run.Outcome)}
		for _, f := range shown {
			value, _ := f.Worse(run.Summary)
			row = append(row, f.Format(value))
		}
		t.add(row)
		names = append(names, run.ID)
		ends.add(run)
	}
	charts := panel{Legend: legendOf("peer 1", "peer 2")}
	for _, f := range shown {
		charts.Charts = append(charts.Charts, intervalChart(f, names[:min(len(names), maxRows)], 2, func(row, series int) (m mark) {
			for i, peer := range runs[row].Peers {
				if value, ok := f.Of(&runs[row].Peers[i]); ok && peer.Peer == series+1 {
					m.N, m.Mean = 1, value
				}
			}
			return m
		}))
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

func orDash(text string) string { return cmp.Or(text, "-") }

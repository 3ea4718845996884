package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	shape, err := run.Shape()
	if err != nil {
		return section{}, err
	}
	t, presence := newTimeline(run.DurationS), &store.Presence{Players: shape.Players}
	if err := run.EachRecordInTime(ctx, telemetry.Sinks{t, presence}); err != nil {
		return section{}, err
	}
	hosts, err := run.HostTimes()
	if err != nil {
		return section{}, err
	}
	match, err := specOf(run)
	if err != nil {
		return section{}, err
	}
	s := section{Kind: "Run", Title: run.ID, Lead: match.Profile.Description, Verdict: runVerdict(run), Facts: []fact{
		{Label: "game", Value: run.Game.Title}, {Label: "players", Value: unlessZero(shape.Players)}, {Label: "spectators", Value: unlessZero(shape.Spectators)},
		{Label: "link", Value: linkName(run)}, {Label: "protocol", Value: run.Protocol},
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
	legend := peerLegend(playersAmong(run.Peers))
	s.Blocks = []block{t.block(legend)}
	hint := "the tiles above show the worse peer's"
	if !shape.IsZero() {
		spells := presence.Spells()
		s.Blocks, hint = []block{t.sessionBlock(shape, run.Peers, spells), linksBlock(run.Peers)}, "the tiles above show the worst player's"
		s.Verdict.noteSpells(spells, shape.Players)
		for _, peer := range run.Unfinished() {
			s.Verdict.Lines = append(s.Verdict.Lines, fmt.Sprintf("A log of peer %d lacks its last seconds, so it may show as away before it left.", peer))
		}
	}
	s.Blocks = append(s.Blocks,
		block{Title: "What the frames cost", Panels: []panel{{Charts: drawable(depthChart(run.Peers, legend), frameTimeChart(frameTimes(run, hosts, match, t), t.tick))}}},
		block{Title: "Every figure", Panels: []panel{{Title: "Each peer's", Hint: hint, Table: peersTable(run.Summary)}}})
	return s, nil
}

func unlessZero(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprint(n)
}

// specOf is zero for another program's log.
func specOf(run *store.Run) (spec.Spec, error) {
	log, err := rundir.Open(run.Logs[0].Path)
	if err != nil {
		return spec.Spec{}, err
	}
	defer log.Close()
	s, err := log.Spec()
	if errors.Is(err, spec.ErrForeign) {
		err = nil
	}
	return s, err
}

// linkName is the profile's or, for a link that was given in netem's words, those words.
// Any links of some peers' own follow.
func linkName(run *store.Run) string {
	if len(run.Logs) == 0 {
		return run.Profile
	}
	match, _ := specOf(run) // a log that cannot be read leaves the name
	match.Profile.Name = run.Profile
	name := profileName(match.Profile)
	for _, own := range match.Links {
		name += fmt.Sprintf("; %s=%s", own.Ends, own.Name)
	}
	return name
}

func profileName(profile impair.Profile) string {
	if words, given := strings.CutPrefix(profile.Description, "tc netem "); given && profile.Name == "netem" {
		return words
	}
	return profile.Name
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
		if run.FinalChecksum != 0 {
			v.Lines = append(v.Lines, fmt.Sprintf("The match went on with the host's state, confirmed %s and ended on the checksum %s.", frames, run.FinalChecksum))
		}
	case telemetry.Timeout:
		v.Headline = "Timed out after " + frames
	default:
		v.Mood, v.Headline = fair, "Interrupted after "+frames
	}
	for _, peer := range playersAmong(run.Peers) {
		if peer.Stalls == 0 {
			continue
		}
		v.Lines = append(v.Lines, fmt.Sprintf("Peer %d stalled for %s, and its longest freeze lasted %.0f ms.", peer.Peer, counted(peer.Stalls, "tick"), peer.LongestFreezeMS))
		if v.Mood == good {
			v.Mood, v.Headline = fair, "Completed, with stalls"
		}
	}
	for _, peer := range playersAmong(run.Peers) {
		if peer.WholeMatch == nil || peer.LateFramesPerMinute == 0 {
			continue
		}
		v.Lines = append(v.Lines, fmt.Sprintf("Peer %d missed the display with %.1f frames a minute.", peer.Peer, peer.LateFramesPerMinute))
		if v.Mood == good {
			v.Mood, v.Headline = fair, "Completed, with late frames"
		}
	}
	v.noteSessions(run.Peers)
	for _, requirement := range run.Requirements {
		v.Lines = append(v.Lines, "Requirement "+requirement.String())
		if !requirement.Met && run.Outcome == telemetry.Completed {
			v.Mood, v.Headline = bad, "Completed, but a requirement was not met"
		}
	}
	if run.LostPeers != nil && run.Outcome == telemetry.Completed {
		v.Mood, v.Headline = bad, "Completed, but not by every peer"
	}
	for _, warning := range run.Warnings {
		v.Lines = append(v.Lines, "Warning: "+warning)
	}
	return v
}

func peersTable(summary telemetry.Summary) *table {
	peers := summary.Peers
	t := &table{Words: 1, Head: []string{"figure"}}
	t.Head = append(t.Head, peerNames(peers)...)
	for _, f := range figure.LeadingFirst() {
		row := []string{f.Heading()}
		for i := range peers {
			row = append(row, f.Cell(&peers[i]))
		}
		if slices.ContainsFunc(peers, func(p telemetry.PeerSummary) bool { _, has := f.Of(&p); return has }) {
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
		row := []string{run.ID, linkName(run), string(run.Outcome)}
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
	var series []string
	for _, run := range runs[:min(len(runs), maxRows)] {
		for len(series) < max(run.Game.Players(), lastPlayer(run.Peers)) {
			series = append(series, fmt.Sprint("peer ", len(series)+1))
		}
	}
	charts := panel{Legend: legendOf(series...)}
	for _, f := range shown {
		c := comparePeers(f, series, runs[:min(len(runs), maxRows)])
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
	worst := "worse peer"
	if slices.ContainsFunc(runs, (*store.Run).IsSession) {
		worst = "worst player"
	}
	return section{Kind: "Overview", Title: counted(len(runs), "run"), Verdict: ends.verdict(), Blocks: []block{
		{Title: "Side by side", Note: note, Panels: []panel{charts, {Title: "The " + worst + " of each run", Open: true, Table: t}}},
	}}
}

// comparePeers leaves out the spectators, whose figures are nobody's play.
func comparePeers(f figure.Figure, series []string, runs []*store.Run) comparison {
	c := comparison{figure: f, series: series}
	for range series {
		c.marks = append(c.marks, make([]mark, len(runs)))
	}
	for row, run := range runs {
		c.places = append(c.places, run.ID)
		players := playersAmong(run.Peers)
		for _, peer := range players {
			// Of a peer that was started again, the worse of its two sides stands.
			own := slices.DeleteFunc(slices.Clone(players), func(p telemetry.PeerSummary) bool { return p.Peer != peer.Peer })
			if value, found := f.Worse(telemetry.Summary{Peers: own}); found != 0 {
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

package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// side is a log outside any sweep.
type side struct {
	Log
	header telemetry.Header
	// match is the same for all sides of a real match.
	match string
	// joinedAt is the frame at which a side came in, or fromTheStart.
	joinedAt int
	// labels and frames are what the header says. Another program's gives only the seed.
	labels   session.Result
	frames   int
	settings map[string]string
	// foreign is set for a log that was written through the Go API.
	foreign bool
}

const fromTheStart = -1

func readSide(path string) (side, error) {
	log, err := rundir.Open(path)
	if err != nil {
		return side{}, err
	}
	defer log.Close()
	header := log.Header()
	one := side{Log: Log{Path: path, Peer: header.Peer}, header: header, match: header.Game + header.ROMSHA256, joinedAt: fromTheStart}
	one.labels = labelsOf(log)
	one.header.Config = nil // a set may hold many sides
	if err := log.CheckPeer(); err != nil {
		return one, err
	}
	if filepath.Base(path) == rundir.Events {
		one.Folder = log.Folder
	}
	if one.Peer != 0 && !header.Shape.IsZero() {
		if join := log.Arrival(); join != nil {
			one.joinedAt = join.Frame
		}
	}
	s, err := log.Spec()
	if one.foreign = errors.Is(err, spec.ErrForeign); one.foreign {
		return one, nil
	} else if err != nil {
		return one, err
	}
	if one.Peer != 0 {
		// A side that was killed has no summary to name its match.
		var config struct {
			MatchID string `json:"match_id"`
		}
		_ = json.Unmarshal(header.Config, &config) // the spec has been read from it
		var summary summaryFile
		summary, err = one.summary(false)
		one.match = fmt.Sprint(s.Game, s.Shared(), header.Shape, cmp.Or(config.MatchID, summary.MatchID))
	}
	one.frames = s.Frames
	one.takeSettings(s)
	return one, err
}

// isWholeAndForeign reports whether the log has its end, and a writer that makes no summary.
func (one *side) isWholeAndForeign() bool {
	return one.foreign && one.eachRecord(context.Background(), telemetry.Sinks{}, false) == nil
}

// takeSettings leaves out what one side of a real match only assumed of the others.
func (one *side) takeSettings(s spec.Spec) {
	players := s.Game.Players()
	if one.Peer > players {
		return
	}
	for i := 0; one.Peer != 0 && i < players; i++ {
		s.Players[i], s.Bots[i] = s.Players[one.Peer-1], s.Bots[one.Peer-1]
	}
	one.settings = map[string]string{}
	for _, name := range settingNames {
		if value := s.Get(name); value != "" {
			one.settings[name] = value
		}
	}
}

// settings writes "A,B" where the players of a real match differ, as run's flags do.
func (s *Source) settings() map[string]string {
	joined := map[string]string{}
	for _, name := range settingNames {
		var values []string
		for i, one := range s.sides {
			if value, ok := one.settings[name]; ok && (i == 0 || one.Peer != s.sides[i-1].Peer) {
				values = append(values, value)
			}
		}
		if alike := slices.Compact(slices.Clone(values)); len(alike) == 1 {
			joined[name] = alike[0]
		} else if len(alike) > 1 {
			joined[name] = strings.Join(values, ",")
		}
	}
	if joined[RunAhead] == "0" {
		delete(joined, RunAhead)
	}
	return joined
}

// inSeatOrder puts the host first, and the logs of a peer that was started again in the order of play.
func inSeatOrder(a, b side) int { return cmp.Or(a.Peer-b.Peer, a.joinedAt-b.joinedAt) }

// joinSides gives each side of a real match to the first source of that match which has room for it.
func (s *Set) joinSides() {
	open := map[string][]*Source{}
	names := map[string]string{}
	s.Sources = slices.DeleteFunc(s.Sources, func(source *Source) bool {
		if source.sides == nil || source.sides[0].Peer == 0 {
			return false
		}
		one := source.sides[0]
		names[one.Path] = source.Name
		for _, match := range open[one.match] {
			if place, taken := slices.BinarySearchFunc(match.sides, one, inSeatOrder); !taken {
				match.sides = slices.Insert(match.sides, place, one)
				return true
			}
		}
		open[one.match] = append(open[one.match], source)
		return false
	})
	for _, source := range s.Sources {
		if source.sides == nil || source.sides[0].Peer == 0 {
			continue
		}
		var parts []string
		for _, one := range source.sides {
			parts = append(parts, names[one.Path])
		}
		source.Name = strings.Join(parts, "+")
		s.warnOfMissing(source.sides)
	}
}

func (s *Set) warnOfMissing(sides []side) {
	var missing []string
	for peer := 1; peer <= rundir.Players(sides[0].header); peer++ {
		if !slices.ContainsFunc(sides, func(one side) bool { return one.Peer == peer }) {
			missing = append(missing, strconv.Itoa(peer))
		}
	}
	switch first := sides[0]; {
	case len(missing) == 0:
	case first.header.Shape.IsZero():
		s.warnf("%s is only peer %d's side of a match: name the other side's folder too", first.Path, first.Peer)
	default:
		s.warnf("the match of %s lacks some players' sides (%s): name their folders too", first.Path, strings.Join(missing, ", "))
	}
}

// disowns names what shows a summary to be another match's, if anything does.
func (one *side) disowns(summary session.Result) string {
	own := &one.labels
	switch {
	case summary.Seed != own.Seed:
		return "seed"
	case one.frames == 0:
	case summary.Game.Match(own.Game) != nil:
		return "game"
	case summary.Profile != own.Profile:
		return "profile"
	case summary.Protocol != own.Protocol:
		return "protocol"
	case summary.Frames > one.frames || summary.Outcome == telemetry.Completed && summary.Frames != one.frames:
		return "length"
	case one.Peer == 0 && len(summary.Peers) != rundir.Peers(one.header):
		return "number of peers"
	}
	return ""
}

// Unfinished lists the peers of a real match that have a side without a summary, as when it was killed.
func (r *Run) Unfinished() (peers []int) {
	for _, log := range r.Logs {
		if log.unstored && log.cut && log.Peer != 0 {
			peers = append(peers, log.Peer)
		}
	}
	return peers
}

func (s *Source) match() (*Run, error) {
	run := &Run{Axes: s.settings()}
	unstored := 0
	for _, one := range s.sides {
		summary, err := one.summary(!s.set.StoredOnly)
		if err != nil {
			return nil, err
		}
		if one.unstored = summary.unstored; one.unstored {
			unstored++
		} else if what := one.disowns(summary.Result); what != "" && !s.set.StoredOnly { // replay names the very figure
			return nil, fmt.Errorf("%s is not the summary of the log beside it, whose %s differs: delete it, and the figures will come from the log",
				filepath.Join(one.Folder, rundir.Summary), what)
		}
		if one.Peer != 0 { // a side may also pass on what the others told it
			summary.Peers = slices.DeleteFunc(summary.Peers, func(p telemetry.PeerSummary) bool { return p.Peer != one.Peer })
		}
		one.cut = summary.Outcome == telemetry.Interrupted
		run.Logs = append(run.Logs, one.Log)
		if one.unstored && run.IsSession() {
			// Killed before any frame reached the disk, it has no frame rate, and not a bad one.
			summary.Peers = slices.DeleteFunc(summary.Peers, func(p telemetry.PeerSummary) bool { return p.FramesShown == 0 })
		}
		run.join(summary.Result)
	}
	// A session outlives a side that is killed.
	run.unstored = unstored == len(s.sides) || unstored > 0 && s.sides[0].header.Shape.IsZero()
	return run, nil
}

// byGravity orders the outcomes. A match of two is as bad as its worse side.
var byGravity = []telemetry.Outcome{telemetry.Completed, telemetry.Timeout, telemetry.Interrupted, telemetry.Desync}

// join adds a side to those before it. A session ends as it does for the host,
// or for the side that got furthest, unless any side saw a desync.
func (r *Run) join(next session.Result) {
	switch {
	case r.Outcome == "":
		r.Result = next
		return
	case next.Outcome == "": // it has no summary, and its log was not read
		return
	}
	graver := slices.Index(byGravity, next.Outcome) > slices.Index(byGravity, r.Outcome)
	if !r.IsSession() {
		r.Frames = min(r.Frames, next.Frames)
	} else if graver = graver && next.Outcome == telemetry.Desync; r.Peers[0].Peer != rollback.Host && next.Frames > r.Frames {
		if r.Frames = next.Frames; r.Outcome != telemetry.Desync {
			r.Outcome, r.Reason, r.FinalChecksum = next.Outcome, next.Reason, next.FinalChecksum
		}
	}
	switch {
	case graver:
		r.Outcome, r.Reason, r.FinalChecksum = next.Outcome, next.Reason, next.FinalChecksum
	case r.Outcome == telemetry.Completed && next.Outcome == telemetry.Completed && r.FinalChecksum != next.FinalChecksum:
		r.Reason = fmt.Sprintf("the two sides ended on the checksums %s and %s", r.FinalChecksum, next.FinalChecksum)
		r.Outcome, r.FinalChecksum = telemetry.Desync, 0
	}
	if r.Desync == nil {
		r.Desync = next.Desync
	}
	r.DurationS, r.FigureRules = max(r.DurationS, next.DurationS), max(r.FigureRules, next.FigureRules)
	r.Peers = append(r.Peers, next.Peers...)
	r.Requirements = append(r.Requirements, next.Requirements...)
	r.Warnings = append(r.Warnings, next.Warnings...)
}

package export

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// field is a column with the way to get its cell from a T.
type field[T any] struct {
	column
	of func(T) cell
}

func newField[T any](name string, k kind, meaning string, of func(T) cell) field[T] {
	return field[T]{column{name: name, kind: k, meaning: meaning}, of}
}

func columnsOf[T any](fields []field[T]) []column {
	columns := make([]column, len(fields))
	for i, f := range fields {
		columns[i] = f.column
	}
	return columns
}

func appendCells[T any](row []cell, fields []field[T], from T) []cell {
	for _, f := range fields {
		row = append(row, f.of(from))
	}
	return row
}

// subject is what a summary's row is about: a run, and one of its peers or all.
type subject struct {
	*store.Run
	peer *telemetry.PeerSummary
	host store.HostTime
}

// summaries lays out the table with a row a run and the one with a row a peer.
type summaries struct {
	// settings say which match a row is of. The first is its id.
	settings    []field[subject]
	runs, peers []field[subject]
	timings     bool
	// widest is zero if all matches are of two players alone, which then have no columns of sessions.
	widest telemetry.Shape
}

const finalPrefix = "final_"

var (
	runIDColumn = column{name: "run_id", kind: text, meaning: "joins the tables"}
	peerColumn  = column{name: "peer", kind: integer, meaning: "numbered from 1: the players, then any spectators"}
)

func newSummaries(axes []sweepdir.Axis, widest telemetry.Shape, timings bool) *summaries {
	s := &summaries{settings: settingFields(axes, widest), timings: timings, widest: widest}
	results := slices.Concat(outcomeFields(), figureFields(widest, slices.ContainsFunc(axes, func(axis sweepdir.Axis) bool { return axis.Name == store.RunAhead })))
	for i, result := range results {
		if slices.ContainsFunc(s.settings, func(f field[subject]) bool { return f.name == result.name }) {
			results[i].name = finalPrefix + result.name
		}
	}
	s.runs = slices.Concat(s.settings, results)
	peer := field[subject]{peerColumn, func(s subject) cell { return integerCell(s.peer.Peer) }}
	s.peers = slices.Insert(slices.Clone(s.runs), 1, peer)
	if !widest.IsZero() {
		s.peers = append(s.peers, roleFields...)
	}
	if timings {
		s.peers = append(s.peers, hostFields()...)
	}
	return s
}

func (s *summaries) runsTable() table  { return table{"runs", "run", columnsOf(s.runs)} }
func (s *summaries) peersTable() table { return table{"peers", "peer", columnsOf(s.peers)} }

// eachPeer gives the run's rows of the peers table.
func (s *summaries) eachPeer(run *store.Run, write func([]cell) error) (err error) {
	var hosts store.HostTimes
	if s.timings {
		if hosts, err = run.HostTimes(); err != nil {
			return err
		}
	}
	for i := range run.Peers {
		peer := &run.Peers[i]
		if err := write(appendCells(nil, s.peers, subject{run, peer, hosts.Of(peer.Peer)})); err != nil {
			return err
		}
	}
	return nil
}

// notInColumnName includes the dot, which SQL and OpenSearch both read as a path.
var notInColumnName = regexp.MustCompile(`[^a-z0-9_]`)

func settingFields(axes []sweepdir.Axis, widest telemetry.Shape) []field[subject] {
	// An axis of the same name has the recipe's own word for the value.
	named := func(name, meaning string, of func(subject) string) field[subject] {
		return newField(name, text, meaning, func(s subject) cell { return textCell(cmp.Or(s.Axes[name], of(s))) })
	}
	fields := []field[subject]{
		{runIDColumn, func(s subject) cell { return textCell(s.ID) }},
		named("game", "the game's title", func(s subject) string { return s.Game.Title }),
		named("profile", "the link's name", func(s subject) string { return s.Profile }),
		named("protocol", "default, backstep, or the name and version of another netcode", func(s subject) string { return s.Protocol }),
		newField("seed", unsigned, "fixes the bots and the link", func(s subject) cell { return unsignedCell(s.Seed) }),
	}
	own := []string{"game", "profile", "protocol"}
	if !widest.IsZero() {
		fields, own = append(fields, playersField), append(own, playersField.name)
	}
	taken := takenNames(widest)
	for _, f := range fields {
		taken[f.name] = true
	}
	free := func(name string) string {
		for taken[name] || strings.HasPrefix(name, "_") { // OpenSearch keeps such names for itself
			name = "axis_" + name
		}
		taken[name] = true
		return name
	}
	places := make([]int, len(axes))
	for i, axis := range axes {
		if slices.Contains(own, axis.Name) {
			continue
		}
		name, k := free(notInColumnName.ReplaceAllString(strings.ToLower(axis.Name), "_")), kindOf(axis.Values)
		fields = append(fields, newField(name, k, "an axis: the setting as given", func(s subject) cell { return parseCell(k, s.Axes[axis.Name]) }))
		places[i] = len(fields)
	}
	// These are named last, so that none takes the name of an axis.
	for i, axis := range slices.Backward(axes) {
		if unit := unitOf(axis); unit != "" && places[i] != 0 {
			fields = slices.Insert(fields, places[i], amountField(free(fields[places[i]-1].name+unitSuffixes[unit]), axis.Name, unit))
		}
	}
	return fields
}

// takenNames are the columns that a recipe's own label must not displace. The
// results that are settings too give way instead, and become final_NAME.
func takenNames(widest telemetry.Shape) map[string]bool {
	columns := slices.Concat(columnsOf(outcomeFields()), columnsOf(figureFields(widest, true)), columnsOf(hostFields()), columnsOf(timingFields()))
	if !widest.IsZero() {
		columns = append(columns, columnsOf(roleFields)...)
	}
	for _, events := range eventTables(widest) {
		columns = append(columns, columnsOf(events.fields)...)
	}
	taken := map[string]bool{typeField: true}
	for _, c := range columns {
		taken[c.name] = true
	}
	for _, name := range []string{"frames", "input_delay"} {
		taken[name], taken[finalPrefix+name] = false, true
	}
	return taken
}

func outcomeFields() []field[subject] {
	return []field[subject]{
		newField("outcome", text, "completed, desync, timeout or interrupted", func(s subject) cell { return textCell(s.Outcome) }),
		newField("reason", text, "why the match did not complete", func(s subject) cell { return textCell(s.Reason) }),
		newField("frames", integer, "frames confirmed", func(s subject) cell { return integerCell(s.Frames) }),
		newField("duration_s", decimal, "the time of the last event (s)", func(s subject) cell { return decimalCell(s.DurationS) }),
		newField("final_checksum", text, "of the state after the frames, if completed or played out after a resync", func(s subject) cell {
			if s.Outcome != telemetry.Completed && s.FinalChecksum == 0 {
				return cell{}
			}
			return textCell(s.FinalChecksum.String())
		}),
		newField("requirements_met", boolean, "all of --require held, if there was any", func(s subject) cell {
			var met cell
			for _, verdict := range s.Requirements {
				if met = booleanCell(verdict.Met); !verdict.Met {
					break
				}
			}
			return met
		}),
		newField("machine_revision", integer, "rises whenever the game's results change", func(s subject) cell { return integerCell(s.Game.Revision) }),
		newField("figure_rules", integer, "the version of the rules by which the figures were worked out", func(s subject) cell { return integerCell(s.Rules()) }),
		newField("rom_sha256", text, "of the ROM, if there is one", func(s subject) cell { return textCell(s.Game.ROMSHA256) }),
		newField("firmware_sha256", text, "of the firmware of the cartridge's chip, if it has one", func(s subject) cell { return textCell(s.Game.FirmwareSHA256) }),
		newField("console", text, "the RAM fill, sound clock and date, where they are not the usual ones", func(s subject) cell {
			return textCell(strings.ReplaceAll(strings.Join(s.Game.Args(), " "), "--", ""))
		}),
	}
}

// figureFields give the peer's figures or, without a peer, the worst one's.
func figureFields(widest telemetry.Shape, ahead bool) (fields []field[subject]) {
	for _, f := range figure.All() {
		if widest.IsZero() && f.Session || f.Ahead && !ahead {
			continue
		}
		k := decimal
		if f.Decimals == 0 {
			k = integer
		}
		fields = append(fields, newField(f.Name, k, f.Heading(), func(s subject) cell {
			summary := s.Summary
			if s.peer != nil {
				summary.Peers = []telemetry.PeerSummary{*s.peer}
			}
			switch value, peer := f.Worse(summary); {
			case peer == 0:
				return cell{}
			case k == integer:
				return integerCell(int64(value))
			default:
				return decimalCell(value)
			}
		}))
	}
	return fields
}

func hostFields() []field[subject] {
	mean := func(name, work string, total func(store.HostTime) time.Duration) field[subject] {
		return newField("host_"+name+"_us", decimal, "the host's time "+work+", for each frame shown (µs)", func(s subject) cell {
			if s.host.Frames == 0 {
				return cell{}
			}
			return decimalCell(float64(total(s.host)/time.Duration(s.host.Frames)) / float64(time.Microsecond))
		})
	}
	return []field[subject]{
		mean("shown", "running it", func(t store.HostTime) time.Duration { return t.Shown }),
		mean("silent", "re-running frames", func(t store.HostTime) time.Duration { return t.Silent }),
		mean("save", "saving", func(t store.HostTime) time.Duration { return t.Save }),
		mean("load", "loading", func(t store.HostTime) time.Duration { return t.Load }),
		mean("checksum", "taking checksums", func(t store.HostTime) time.Duration { return t.Checksum }),
	}
}

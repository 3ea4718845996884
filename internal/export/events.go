package export

import (
	"context"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// record is an event, with the shape of its match.
type record struct {
	*telemetry.Record
	shape telemetry.Shape
}

// eventTable has a row for each record of one type, with the log's own names for its fields.
type eventTable struct {
	name   string
	of     telemetry.Type
	fields []field[record]
}

func count[T any, N ~int | ~int64 | ~uint16](name string, of func(T) N) field[T] {
	return newField(name, integer, "", func(from T) cell { return integerCell(of(from)) })
}

var (
	frameField   = count("frame", func(r record) int { return r.Frame })
	atFrameField = count("at_frame", func(r record) int { return r.AtFrame })
	depthField   = count("depth", func(r record) int { return r.Depth })
	rttField     = count("rtt_us", func(r record) int64 { return r.RTT.Microseconds() })
)

func events(name string, of telemetry.Type, own ...field[record]) eventTable {
	return eventTable{name, of, slices.Concat([]field[record]{
		count("peer", func(r record) int { return r.Peer }),
		count("time_ns", func(r record) int64 { return int64(r.Time) }),
	}, own)}
}

// eventTables have the more columns and tables of sessions unless widest is zero.
func eventTables(widest telemetry.Shape) []eventTable {
	tables := []eventTable{
		events("frames", telemetry.TypeFrame, slices.Concat([]field[record]{frameField, depthField, rttField}, inputFields(widest))...),
		{"confirmed_inputs", telemetry.TypeConfirm, append([]field[record]{frameField}, inputFields(widest)...)},
		events("rollbacks", telemetry.TypeRollback, frameField, atFrameField, depthField, rttField),
		events("stalls", telemetry.TypeStall, frameField),
		events("checksums", telemetry.TypeChecksum, frameField,
			newField("checksum", text, "", func(r record) cell { return textCell(telemetry.Checksum(r.Checksum).String()) })),
		events("visuals", telemetry.TypeVisual, frameField,
			count("wrong_pixels", func(r record) int { return r.WrongPixels }),
			count("pixels", func(r record) int { return r.Pixels })),
		events("packets", telemetry.TypePacket,
			count("seq", func(r record) int64 { return r.Packet.Sequence }),
			count("bytes", func(r record) int { return r.Packet.Bytes }),
			newField("fate", text, "", func(r record) cell { return textCell(r.Packet.Fate) }),
			count("delay_ns", func(r record) int64 { return int64(r.Packet.Delay) })),
	}
	if widest.IsZero() {
		return tables
	}
	return withSessions(tables, widest)
}

// inputFields have each player's first word. A match with fewer players leaves the last ones empty.
func inputFields(widest telemetry.Shape) (fields []field[record]) {
	for seat := range max(widest.Players, pad.MinPlayers) {
		fields = append(fields, newField(fmt.Sprint("input", seat+1), integer, "", func(r record) cell {
			switch {
			case r.shape.IsZero() && seat < len(r.Inputs):
				return integerCell(r.Inputs[seat])
			case seat < r.shape.Players:
				return integerCell(r.Words[seat*r.shape.InputWords])
			}
			return cell{}
		}))
	}
	if widest.InputWords > 1 {
		fields = append(fields, newField("input_words", text, "", func(r record) cell { return textCell(input.FormatFrame(r.AppendInputs(nil))) }))
	}
	return fields
}

// confirmations keeps one confirm record of each frame, though every peer has its own.
// Unlike rundir.Confirmed it takes a log that begins late, or whose peers disagree.
type confirmations struct {
	// peer, unless 0, is the only one whose word counts.
	peer, next int
}

// newConfirmations follows the host of a session, since what a leaver confirmed last may be void.
func newConfirmations(run *store.Run, shape telemetry.Shape) confirmations {
	if shape.IsZero() || len(run.Logs) == 0 {
		return confirmations{}
	}
	return confirmations{peer: max(run.Logs[0].Peer, rollback.Host)}
}

func (c *confirmations) isNew(r *telemetry.Record) bool {
	if r.Frame < c.next || c.peer != 0 && r.Peer != c.peer {
		return false
	}
	c.next = r.Frame + 1
	return true
}

func timingFields() []field[rundir.Timing] {
	type timing = rundir.Timing
	return []field[timing]{
		count("peer", func(t timing) int { return t.Peer }),
		count("frame", func(t timing) int { return t.Frame }),
		count("shown_ns", func(t timing) int64 { return int64(t.Shown) }),
		count("silent_ns", func(t timing) int64 { return int64(t.Silent) }),
		count("save_ns", func(t timing) int64 { return int64(t.Save) }),
		count("load_ns", func(t timing) int64 { return int64(t.Load) }),
		count("checksum_ns", func(t timing) int64 { return int64(t.Checksum) }),
	}
}

// The places of the tables. Those of events follow, then the links of sessions, and then the timings, if asked for.
const (
	runsTable = iota
	peersTable
	firstEventTable
)

const timingsTableName = "timings"

// layout is all the tables. Every row begins with its run's id.
type layout struct {
	*summaries
	tables     []table
	events     []eventTable
	hostFields []field[rundir.Timing]
}

func newLayout(s *summaries) *layout {
	l := &layout{summaries: s, tables: []table{s.runsTable(), s.peersTable()}, events: eventTables(s.widest), hostFields: timingFields()}
	for _, e := range l.events {
		l.tables = append(l.tables, table{e.name, e.of.String(), append([]column{runIDColumn}, columnsOf(e.fields)...)})
	}
	if !s.widest.IsZero() {
		l.tables = append(l.tables, table{peerLinksTableName, "peer_link", append([]column{runIDColumn}, columnsOf(peerLinkFields)...)})
	}
	if s.timings {
		l.tables = append(l.tables, table{timingsTableName, "timing", append([]column{runIDColumn}, columnsOf(l.hostFields)...)})
	}
	return l
}

// eachRow gives all of a run's rows, each valid during the call, with its table's place.
func (l *layout) eachRow(ctx context.Context, run *store.Run, write func(table int, row []cell) error) error {
	row := appendCells(nil, l.runs, subject{Run: run})
	if err := write(runsTable, row); err != nil {
		return err
	}
	if err := l.eachPeer(run, func(row []cell) error { return write(peersTable, row) }); err != nil {
		return err
	}
	for _, peer := range run.Peers {
		for i := 0; peer.SessionFigures != nil && i < len(peer.Links); i++ {
			if err := write(firstEventTable+len(l.events), appendCells(row[:1], peerLinkFields, peerLink{peer.Peer, peer.Links[i]})); err != nil {
				return err
			}
		}
	}
	shape, err := run.Shape()
	if err != nil {
		return err
	}
	confirmed := newConfirmations(run, shape)
	err = run.EachRecord(ctx, telemetry.SinkFunc(func(r *telemetry.Record) error {
		if r.Type == telemetry.TypeConfirm && !confirmed.isNew(r) {
			return nil
		}
		for i := range l.events {
			if e := &l.events[i]; e.of == r.Type {
				return write(firstEventTable+i, appendCells(row[:1], e.fields, record{r, shape}))
			}
		}
		return nil
	}))
	if err != nil || !l.timings {
		return err
	}
	return run.EachTiming(func(t rundir.Timing) error { return write(len(l.tables)-1, appendCells(row[:1], l.hostFields, t)) })
}

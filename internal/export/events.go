package export

import (
	"context"
	"slices"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

type record = *telemetry.Record

// eventTable has a row for each record of one type, with the log's own names for its fields.
type eventTable struct {
	name   string
	of     telemetry.Type
	fields []field[record]
}

func count[T any, N ~int | ~int64 | ~uint16](name string, of func(T) N) field[T] {
	return newField(name, integer, "", func(from T) cell { return integerCell(of(from)) })
}

func eventTables() []eventTable {
	frame := count("frame", func(r record) int { return r.Frame })
	depth := count("depth", func(r record) int { return r.Depth })
	rtt := count("rtt_us", func(r record) int64 { return r.RTT.Microseconds() })
	events := func(name string, of telemetry.Type, own ...field[record]) eventTable {
		return eventTable{name, of, slices.Concat([]field[record]{
			count("peer", func(r record) int { return r.Peer }),
			count("time_ns", func(r record) int64 { return int64(r.Time) }),
		}, own)}
	}
	return []eventTable{
		events("frames", telemetry.TypeFrame, frame, depth, rtt,
			count("input1", func(r record) uint16 { return r.Inputs[0] }),
			count("input2", func(r record) uint16 { return r.Inputs[1] })),
		events("rollbacks", telemetry.TypeRollback, frame, count("at_frame", func(r record) int { return r.AtFrame }), depth, rtt),
		events("stalls", telemetry.TypeStall, frame),
		events("checksums", telemetry.TypeChecksum, frame,
			newField("checksum", text, "", func(r record) cell { return textCell(telemetry.Checksum(r.Checksum).String()) })),
		events("visuals", telemetry.TypeVisual, frame,
			count("wrong_pixels", func(r record) int { return r.WrongPixels }),
			count("pixels", func(r record) int { return r.Pixels })),
		events("packets", telemetry.TypePacket,
			count("seq", func(r record) int64 { return r.Packet.Sequence }),
			count("bytes", func(r record) int { return r.Packet.Bytes }),
			newField("fate", text, "", func(r record) cell { return textCell(r.Packet.Fate) }),
			count("delay_ns", func(r record) int64 { return int64(r.Packet.Delay) })),
	}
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

// The places of the tables. Those of events follow, and then the timings, if asked for.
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
	l := &layout{summaries: s, tables: []table{s.runsTable(), s.peersTable()}, events: eventTables(), hostFields: timingFields()}
	for _, e := range l.events {
		l.tables = append(l.tables, table{e.name, e.of.String(), append([]column{runIDColumn}, columnsOf(e.fields)...)})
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
	err := run.EachRecord(ctx, telemetry.SinkFunc(func(r record) error {
		for i := range l.events {
			if e := &l.events[i]; e.of == r.Type {
				return write(firstEventTable+i, appendCells(row[:1], e.fields, r))
			}
		}
		return nil
	}))
	if err != nil || !l.timings {
		return err
	}
	return run.EachTiming(func(t rundir.Timing) error { return write(len(l.tables)-1, appendCells(row[:1], l.hostFields, t)) })
}

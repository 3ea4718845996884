package rollback

import (
	"time"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// journal counts what a peer does and turns it into telemetry records. It fills
// one record again and again, and keeps the sink's first error for Tick to return.
type journal struct {
	sink   telemetry.Sink
	err    error
	record telemetry.Record // Peer, Time and RTT are kept current
	totals telemetry.Totals // without the packets that the links count
	stalls int
	wide   bool // the records are of format 2
}

func (j *journal) emit(kind telemetry.Type, frame int) {
	if j.sink == nil || j.err != nil {
		return
	}
	j.record.Type, j.record.Frame = kind, frame
	j.err = j.sink.Emit(&j.record)
}

func (j *journal) start(delay int, tick time.Duration) {
	j.record.InputDelay, j.record.Tick = delay, tick
	j.emit(telemetry.TypeStart, 0)
}

// emitAbout is emit for a record that concerns another peer.
func (j *journal) emitAbout(kind telemetry.Type, frame, peer int) {
	if j.wide {
		j.record.Link = peer
	}
	j.emit(kind, frame)
	j.record.Link = 0
}

func (j *journal) setRow(row []uint16) {
	if j.wide {
		j.record.Words = row
	} else {
		j.record.Inputs = telemetry.Inputs{row[0], row[1]}
	}
}

func (j *journal) frame(frame, depth, slowest int, row []uint16) {
	j.record.Depth = depth
	j.setRow(row)
	j.emitAbout(telemetry.TypeFrame, frame, slowest)
}

func (j *journal) skip(frame int, row []uint16) {
	j.setRow(row)
	j.emit(telemetry.TypeSkip, frame)
}

func (j *journal) setRerun(from, present int, rows []uint16) {
	j.record.AtFrame, j.record.Depth = present, present-from
	if j.wide {
		j.record.Words = rows
		return
	}
	rerun := j.record.Rerun[:0]
	for ; len(rows) >= 2; rows = rows[2:] {
		rerun = append(rerun, telemetry.Inputs{rows[0], rows[1]})
	}
	j.record.Rerun = rerun
}

func (j *journal) rollback(from, present, player int, rows []uint16) {
	j.totals.Loads++
	j.setRerun(from, present, rows)
	j.emitAbout(telemetry.TypeRollback, from, player)
}

func (j *journal) tookState(kind telemetry.Type, frame, bytes int, elapsed time.Duration) {
	j.record.StateBytes, j.record.Elapsed = bytes, elapsed
	j.emit(kind, frame)
}

func (j *journal) stall(frame, player int) {
	j.stalls++
	j.emitAbout(telemetry.TypeStall, frame, player)
}

func (j *journal) confirm(frame int, row []uint16) {
	j.setRow(row)
	j.emit(telemetry.TypeConfirm, frame)
}

func (j *journal) checksum(frame int, sum uint64) {
	j.record.Checksum = sum
	j.emit(telemetry.TypeChecksum, frame)
}

func (j *journal) compare(frame, peer int, local, remote uint64) {
	j.record.Checksum, j.record.Remote = local, remote
	j.emitAbout(telemetry.TypeCompare, frame, peer)
}

func (j *journal) delay(frame, delay int) {
	j.record.InputDelay = delay
	j.emit(telemetry.TypeDelay, frame)
}

// report writes the totals of each link, if the format has them, and then the peer's.
func (j *journal) report(links []*link) {
	sum, rtt := j.totals, j.record.RTT
	for _, l := range links {
		sum.PacketsSent += l.totals.PacketsSent
		sum.BytesSent += l.totals.BytesSent
		sum.PacketsReceived += l.totals.PacketsReceived
		sum.PacketsLost += l.totals.PacketsLost
		sum.PacketsDuplicate += l.totals.PacketsDuplicate
		sum.PacketsRejected += l.totals.PacketsRejected
		if j.wide && l.totals != l.reported {
			j.record.Totals, j.record.RTT, l.reported = l.totals, l.rtt.smoothed, l.totals
			j.emitAbout(telemetry.TypeLink, 0, l.peer)
		}
	}
	j.record.Totals, j.record.RTT = sum, rtt
	j.emit(telemetry.TypeTotals, 0)
}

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
	totals telemetry.Totals
	stalls int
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

func (j *journal) frame(frame, depth int, inputs telemetry.Inputs) {
	j.record.Depth, j.record.Inputs = depth, inputs
	j.emit(telemetry.TypeFrame, frame)
}

func (j *journal) rerunBuffer() []telemetry.Inputs { return j.record.Rerun[:0] }

func (j *journal) rollback(from int, rerun []telemetry.Inputs) {
	j.totals.Loads++
	j.record.AtFrame, j.record.Depth, j.record.Rerun = from+len(rerun), len(rerun), rerun
	j.emit(telemetry.TypeRollback, from)
}

func (j *journal) stall(frame int) {
	j.stalls++
	j.emit(telemetry.TypeStall, frame)
}

func (j *journal) confirm(frame int, inputs telemetry.Inputs) {
	j.record.Inputs = inputs
	j.emit(telemetry.TypeConfirm, frame)
}

func (j *journal) checksum(frame int, sum uint64) {
	j.record.Checksum = sum
	j.emit(telemetry.TypeChecksum, frame)
}

func (j *journal) compare(frame int, local, remote uint64) {
	j.record.Checksum, j.record.Remote = local, remote
	j.emit(telemetry.TypeCompare, frame)
}

func (j *journal) delay(frame, delay int) {
	j.record.InputDelay = delay
	j.emit(telemetry.TypeDelay, frame)
}

func (j *journal) report() {
	j.record.Totals = j.totals
	j.emit(telemetry.TypeTotals, 0)
}

package udp

import (
	"cmp"
	"context"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// driver runs a peer by the wall clock.
type driver struct {
	meeting *meeting
	player  int
	peer    *rollback.Peer
	game    rollback.SessionGame
	trail   *trail
	outlet  *outlet
	sink    telemetry.Sink
	trails  *trailExchange

	packets  bool // record each packet's fate
	progress func(confirmed int)

	now  clock.Time
	sums []uint64
	sent int64
}

// at is an instant as the peer sees it, for which time never goes backwards.
func (d *driver) at(t time.Time) clock.Time {
	d.now = max(d.now, clock.Time(t.Sub(d.meeting.start)))
	return d.now
}

// play drives the peer until it has said goodbye. It does so after an
// interruption or a failure too, so that the other side need not time out.
func (d *driver) play(ctx context.Context) (failure error) {
	uninterrupted := context.WithoutCancel(ctx)
	for d.peer.NextWake() != clock.Never {
		wake := d.peer.NextWake()
		err := d.meeting.socket.serve(uninterrupted, d.meeting.start.Add(time.Duration(wake)), func(arrived *datagram) bool {
			d.receive(arrived)
			return d.peer.NextWake() == wake
		})
		if err != nil {
			return cmp.Or(failure, err)
		}
		if ctx.Err() != nil || failure != nil {
			d.peer.Interrupt()
		}
		owed, err := d.tick()
		if failure = cmp.Or(failure, err); len(d.sums) != owed {
			break // the peer cannot tick without its checksums
		}
	}
	return failure
}

func (d *driver) receive(arrived *datagram) {
	if !d.meeting.repeated(arrived) && (!d.peer.Ended() || !d.trails.receive(arrived)) {
		d.peer.Receive(d.at(arrived.at), arrived.bytes())
	}
}

// tick returns how many checksums the game owes the peer.
func (d *driver) tick() (owed int, _ error) {
	step, logErr := d.peer.Tick(d.at(time.Now()), d.sums)
	for _, packet := range step.Packets {
		logErr = cmp.Or(logErr, d.send(packet))
	}
	var gameErr error
	if d.sums = d.sums[:0]; len(step.Ops) > 0 {
		batch := rollback.Batch{Ops: step.Ops, Stride: 2}
		for _, op := range step.Ops {
			if op.Kind == rollback.OpAdvance {
				batch.Inputs = append(batch.Inputs, op.Inputs[:]...)
			}
		}
		d.sums, gameErr = d.game.RunBatch(&batch, d.sums)
	}
	confirmed := d.peer.Status().Confirmed
	if gameErr == nil {
		gameErr = d.trail.follow(step.Ops, confirmed)
	}
	if d.progress != nil {
		d.progress(confirmed)
	}
	return step.Checksums, cmp.Or(gameErr, logErr)
}

func (d *driver) send(packet []byte) error {
	sent, fate := d.outlet.send(packet)
	d.sent++
	if !d.packets {
		return nil
	}
	record := telemetry.Record{Type: telemetry.TypePacket, Peer: d.player, Time: d.now}
	record.Packet = telemetry.Packet{Sequence: d.sent - 1, Bytes: len(packet), Fate: fate.String()}
	if fate.Drop == impair.NotDropped {
		record.Packet.Delay = fate.Arrival.Sub(sent)
	}
	return d.sink.Emit(&record)
}

// end writes the last records. A failure ends them too, as an interruption.
func (d *driver) end(failure error) error {
	status := d.peer.Status()
	record := telemetry.Record{
		Type: telemetry.TypeEnd, Time: d.now,
		Outcome: status.Outcome, Reason: status.Reason, Frame: status.Confirmed, Checksum: status.Checksum,
	}
	if failure != nil {
		record.Outcome, record.Reason = telemetry.Interrupted, failure.Error()
	}
	return cmp.Or(failure, d.peer.ReportTotals(d.now), d.sink.Emit(&record))
}

package udp

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/predict/external"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// driver runs a peer by the wall clock.
type driver struct {
	meeting *meeting
	peer    *rollback.Session
	game    rollback.SessionGame
	trail   *trail
	outlets []*outlet // by peer
	sink    telemetry.Sink
	trails  *trailExchange

	predictors *external.Match

	packets  bool // record each packet's fate
	progress func(confirmed int)

	now  clock.Time
	sums []uint64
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
	if d.meeting.greet(arrived) || d.peer.Ended() && d.trails.receive(arrived) {
		return
	}
	authentic := d.peer.Receive(d.at(arrived.at), arrived.bytes())
	if from := d.meeting.sender(arrived); authentic && from != nil {
		from.heard = arrived.at
	}
}

// tick returns how many checksums the game owes the peer.
func (d *driver) tick() (owed int, _ error) {
	d.meeting.remind(time.Now())
	step, logErr := d.peer.Tick(d.at(time.Now()), d.sums)
	for _, packet := range step.Packets {
		logErr = cmp.Or(logErr, d.send(packet))
	}
	var gameErr error
	if d.sums = d.sums[:0]; len(step.Batch.Ops) > 0 {
		d.sums, gameErr = d.game.RunBatch(&step.Batch, d.sums)
	}
	status := d.peer.Status()
	if gameErr == nil {
		gameErr = d.trail.follow(&step.Batch, status.Confirmed)
	}
	if gameErr == nil && status.Mismatch != nil && d.trail.witness != nil {
		d.meeting.notify(fmt.Sprintf("the checksums differ at frame %d: the match goes on from the host's state", status.Mismatch.Frame))
		d.trail.freeze(d.peer.Saved())
	}
	if d.progress != nil {
		d.progress(status.Confirmed)
	}
	return step.Checksums, cmp.Or(gameErr, d.predictors.Err(), logErr)
}

func (d *driver) send(packet rollback.Packet) error {
	outlet := d.outlets[packet.To]
	sent, fate := outlet.send(packet.Data, d.meeting.contacts[packet.To].address)
	if !d.packets {
		return nil
	}
	record := telemetry.Record{Type: telemetry.TypePacket, Peer: d.meeting.seat, Time: d.now}
	record.Packet = telemetry.Packet{Sequence: outlet.sent - 1, Bytes: len(packet.Data), Fate: fate.String()}
	if !d.meeting.plain() {
		record.Link = packet.To
	}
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

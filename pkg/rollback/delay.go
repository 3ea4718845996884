package rollback

import "time"

const (
	// The automatic delay moves by one frame at most once in autoInterval frames.
	autoInterval = 30
	// It spends up to comfortableDelay frames on avoiding rollbacks, and more,
	// up to maxAutoDelay, only on avoiding stalls.
	comfortableDelay = 3
	maxAutoDelay     = 30
)

// SetInputDelay changes the input delay from the next tick on, and turns the
// automatic one off. No input is lost or repeated, whichever way it moves.
func (p *Peer) SetInputDelay(frames int) error {
	if err := inRange("input delay", frames, 0, MaxInputDelay); err != nil {
		return err
	}
	p.delay.Frames, p.delay.Auto = frames, false
	return nil
}

func (p *Peer) updateDelay() {
	d, frame := &p.delay, p.engine.frame
	if len(d.Changes) > 0 && d.Changes[0].At <= frame {
		d.Frames, d.Changes = d.Changes[0].Frames, d.Changes[1:]
	}
	if d.Auto && p.rtt.measured && frame >= p.nextAutoDelay {
		p.nextAutoDelay = frame + autoInterval
		// Coming down takes a margin, so that a steady link gives a steady delay.
		oneWay := p.rtt.smoothed/2 + p.rtt.variation
		if p.delayFor(oneWay) > d.Frames {
			d.Frames++
		} else if p.delayFor(oneWay+p.rtt.variation+p.pacer.period/4) < d.Frames {
			d.Frames--
		}
	}
	if d.Frames != p.engine.delay {
		p.engine.delay, p.balance.announce = d.Frames, true
		p.journal.delay(frame, d.Frames)
	}
}

func (p *Peer) delayFor(oneWay time.Duration) int {
	trip := int((oneWay + p.pacer.period - 1) / p.pacer.period)
	const spareFrame = 1 // lets one lost packet pass without a stall
	return min(max(min(trip, comfortableDelay), trip+spareFrame-p.engine.limit), maxAutoDelay)
}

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
func (s *Session) SetInputDelay(frames int) error {
	if err := inRange("input delay", frames, 0, MaxInputDelay); err != nil {
		return err
	}
	s.delay.Frames, s.delay.Auto = frames, false
	return nil
}

func (s *Session) updateDelay() {
	d, frame := &s.delay, s.engine.frame
	if len(d.Changes) > 0 && d.Changes[0].At <= frame {
		d.Frames, d.Changes = d.Changes[0].Frames, d.Changes[1:]
	}
	if d.Auto && s.slowest.rtt.measured && frame >= s.nextAutoDelay {
		s.nextAutoDelay = frame + autoInterval
		// Coming down takes a margin, so that a steady link gives a steady delay.
		oneWay := s.slowest.rtt.smoothed/2 + s.slowest.rtt.variation
		if s.delayFor(oneWay) > d.Frames {
			d.Frames++
		} else if s.delayFor(oneWay+s.slowest.rtt.variation+s.pacer.period/4) < d.Frames {
			d.Frames--
		}
	}
	if d.Frames != s.engine.delay {
		s.engine.delay = d.Frames
		for _, l := range s.links {
			l.balance.announce = true
		}
		s.journal.delay(frame, d.Frames)
	}
}

func (s *Session) delayFor(oneWay time.Duration) int {
	trip := int((oneWay + s.pacer.period - 1) / s.pacer.period)
	const spareFrame = 1 // lets one lost packet pass without a stall
	return min(max(min(trip, comfortableDelay), trip+spareFrame-s.engine.limit), maxAutoDelay)
}

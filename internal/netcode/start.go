package netcode

import (
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// Referees gives what match.SessionOptions needs to play two copies against each other.
func Referees(copies [2]Netcode, seed uint64) func(rollback.Settings, []match.Seat) ([]match.Netcode, error) {
	return func(settings rollback.Settings, seats []match.Seat) ([]match.Netcode, error) {
		terms := Terms{
			Frames: settings.Frames, Rate: settings.Rate, PredictionLimit: settings.PredictionLimit, Seed: seed,
			ChecksumInterval: settings.ChecksumInterval, NeverPredict: settings.NeverPredict, Timeout: settings.Timeout,
		}
		var pair [2]*referee
		pads := new([2]pad)
		for i, seat := range seats {
			pads[i].source = seat.Input
			terms.Delays[i], terms.Openings[i] = seat.Delay.Frames, pads[i].give(nil, min(seat.Delay.Frames, settings.Frames))
			pair[i] = newReferee(copies[i], settings, seat, pads)
		}
		pair[0].other, pair[1].other = pair[1], pair[0]
		for _, r := range pair {
			if err := r.start(terms); err != nil {
				return nil, r.blame(err)
			}
		}
		return []match.Netcode{pair[0], pair[1]}, shakeHands(pair)
	}
}

func newReferee(netcode Netcode, settings rollback.Settings, seat match.Seat, pads *[2]pad) *referee {
	const million = 1_000_000
	r := &referee{netcode: netcode, settings: settings, seat: seat, period: settings.Rate.Span(1)}
	r.beat = max(r.period, r.period*million/time.Duration(million+seat.SkewPPM))
	r.timeline.seat, r.timeline.pads = seat.Peer-1, pads
	r.busyUntil, r.progressAt, r.lastTimed = seat.Start, seat.Start, seat.Start
	r.step.Batch.Stride = len(pads)
	return r
}

func (r *referee) start(terms Terms) error {
	terms.Peer, terms.Start, terms.SkewPPM = r.seat.Peer, r.seat.Start, r.seat.SkewPPM
	slots, answer, err := r.netcode.Start(terms)
	if err != nil {
		return err
	}
	if slots > MaxSlots {
		return fmt.Errorf("asks for %d slots, and the limit is %d", slots, MaxSlots)
	}
	r.timeline.slots = make([]*state, slots)
	return r.heedAside(answer)
}

// shakeHands passes packets at time 0, at once and uncounted, until neither side
// has any. The engine's handshake is no part of a simulated match either.
func shakeHands(pair [2]*referee) error {
	for passed := 0; len(pair[0].outbox)+len(pair[1].outbox) > 0; {
		for _, from := range pair {
			greetings := slices.Clone(from.outbox)
			from.outbox, from.spent = nil, budget{}
			if passed += len(greetings); passed > maxGreetings {
				return from.blame(fmt.Errorf("never ends its handshake: %d packets have passed at time 0", maxGreetings))
			}
			for _, greeting := range greetings {
				if err := from.other.deliver(clock.Time(0), greeting.data); err != nil {
					return from.other.blame(err)
				}
			}
		}
	}
	return nil
}

package replay

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/video"
	"github.com/snesbench/snesbench/pkg/clock"
)

// seat is one peer's part of a video: its screen, read one tick ahead.
type seat struct {
	*screen
	truth  *timeline // nil without that panel
	coming tick
	ended  bool // there is no coming tick
	panel  video.Peer
	sound  []int16
	spells []store.Spell
}

func (s *seat) readAhead(ctx context.Context) (err error) {
	s.coming, err = s.next(ctx)
	if s.ended = errors.Is(err, io.EOF); s.ended {
		return nil
	}
	return err
}

// dueBy reports whether a tick comes by the given time.
func (s *seat) dueBy(now clock.Time) bool { return !s.ended && s.coming.time <= now }

// skipTo plays the ticks that come before a video starts. They count in the
// totals, and fill the band's history.
func (s *seat) skipTo(ctx context.Context, start clock.Time, report func(frames int)) error {
	for s.dueBy(start - 1) {
		s.begin()
		if err := s.take(ctx); err != nil {
			return err
		}
		s.panel.Remember()
		report(s.panel.Shown)
	}
	return nil
}

// watch plays the ticks that belong to one frame of the game's rate. That is
// one, unless the peer has drifted by a whole frame: so jitter in a real clock
// drops nothing. No second tick hides the frame of a rollback.
func (s *seat) watch(ctx context.Context, now clock.Time, period time.Duration) error {
	for by := now.Add(period / 2); s.dueBy(by); by = now.Add(-period / 2) {
		rolledBack := s.coming.rollback > 0
		if err := s.take(ctx); err != nil || rolledBack {
			return err
		}
	}
	return nil
}

// begin starts a frame of the video.
func (s *seat) begin() { s.panel.Rollback, s.panel.Stalled, s.sound = 0, false, s.sound[:0] }

func (s *seat) take(ctx context.Context) error {
	t, p := s.coming, &s.panel
	if err := s.play(ctx, t); err != nil {
		return err
	}
	p.Rollback, p.Rollbacks, p.Rerun = max(p.Rollback, t.rollback), p.Rollbacks+t.rollbacks, p.Rerun+t.rerun
	if t.stalled {
		p.Stalled = true
		p.Stalls++
		return s.readAhead(ctx)
	}
	p.Shown, p.Depth, p.RTT = t.frame+1, t.depth, t.rtt
	if s.draws(t.frame) {
		sound, err := s.instance.Sound()
		if err != nil {
			return err
		}
		s.sound = append(s.sound, sound...)
		if s.truth != nil {
			if err := s.truth.runTo(ctx, p.Shown+s.ahead); err != nil && !errors.Is(err, io.EOF) {
				return err
			}
		}
	}
	return s.readAhead(ctx)
}

// standingAt is empty while the peer does what it came for.
func (s *seat) standingAt(now clock.Time) store.Standing {
	for _, spell := range s.spells {
		if spell.Peer == s.book.peer && spell.From <= now && now < spell.To {
			return spell.Standing
		}
	}
	return ""
}

// look fills in the panel's pictures, which are valid until the next tick.
func (s *seat) look(now clock.Time) (_ *video.Peer, err error) {
	p, standing := &s.panel, s.standingAt(now)
	p.Standing, p.Absent = string(standing), standing == store.Away || standing == store.Joining
	p.Remember()
	if p.Picture, err = s.instance.Picture(); err != nil {
		return nil, err
	}
	if p.Shown == 0 && len(s.spells) > 0 { // a latecomer has nothing to show yet
		p.Picture = sim.Picture{}
	}
	if p.HasTruth = s.truth != nil && p.Shown > 0 && s.truth.frame() == p.Shown+s.ahead; p.HasTruth {
		p.Truth, err = s.truth.instance.Picture()
	}
	return p, err
}

func (s *seat) Close() error {
	err := s.screen.Close()
	if s.truth != nil {
		err = errors.Join(err, s.truth.Close())
	}
	return err
}

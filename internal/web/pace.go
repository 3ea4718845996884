package web

import (
	"context"
	"time"
)

const (
	// maxCatchUp is how late a frame may be and the next ones still hurry. Beyond it the time is lost.
	maxCatchUp = 100 * time.Millisecond
	// slowFor is how long the page says so after time was lost.
	slowFor = 3 * time.Second
)

// pace ties the game's time to the wall clock.
type pace struct {
	origin time.Time
	// played is the latest instant waited for, and lost the wall time spent beyond it.
	played, lost time.Duration
	lostAt       time.Time
	// told is what the page was last told of slow.
	told bool
}

// await returns at an instant of the game, or early if the context ends.
func (p *pace) await(ctx context.Context, at time.Duration) {
	now := time.Now()
	if p.played = at; p.origin.IsZero() {
		p.origin = now.Add(-at)
	}
	switch early := p.origin.Add(at).Sub(now); {
	case early > 0:
		select {
		case <-time.After(early):
		case <-ctx.Done():
		}
	case -early > maxCatchUp:
		p.origin, p.lost, p.lostAt = now.Add(-at), p.lost-early, now
	}
}

// resume takes the next instant as due at once, after a pause.
func (p *pace) resume() { p.origin = time.Time{} }

func (p *pace) slow() bool { return !p.lostAt.IsZero() && time.Since(p.lostAt) < slowFor }

// speedPct is the game's time as a share of the wall time that it took.
func (p *pace) speedPct() float64 {
	if p.lost == 0 {
		return 100
	}
	return 100 * float64(p.played) / float64(p.played+p.lost)
}

// keepTime waits for an instant of the game, and tells the page while the host is too slow.
func (p *Page) keepTime(ctx context.Context, clock *pace, at time.Duration) {
	clock.await(ctx, at)
	if slow := clock.slow(); slow != clock.told {
		clock.told = slow
		p.change(func(v *view) { v.Slow = slow })
	}
}

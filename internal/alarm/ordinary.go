package alarm

import (
	"context"
	"math"
	"time"
)

// timer is Go's own.
type timer struct {
	timer  *time.Timer
	closed <-chan struct{}
	cancel context.CancelFunc
}

func newTimer() timer {
	ctx, cancel := context.WithCancel(context.Background())
	return timer{time.NewTimer(math.MaxInt64), ctx.Done(), cancel}
}

func (b timer) set(wait time.Duration) { b.timer.Reset(wait) }

func (b timer) wait() bool {
	select {
	case <-b.timer.C:
		return true
	case <-b.closed:
		return false
	}
}

func (b timer) close() { b.cancel() }

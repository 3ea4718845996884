//go:build !linux

package alarm

import (
	"context"
	"math"
	"time"
)

// bell is Go's own timer, which does not round to milliseconds here.
type bell struct {
	timer  *time.Timer
	closed <-chan struct{}
	close  context.CancelFunc
}

func newBell() (bell, error) {
	ctx, cancel := context.WithCancel(context.Background())
	return bell{time.NewTimer(math.MaxInt64), ctx.Done(), cancel}, nil
}

func (b bell) set(wait time.Duration) { b.timer.Reset(wait) }

func (b bell) wait() bool {
	select {
	case <-b.timer.C:
		return true
	case <-b.closed:
		return false
	}
}

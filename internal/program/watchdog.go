package program

import (
	"sync/atomic"
	"time"
)

// A Watchdog notices a call that lasts too long. Counting looks costs a call
// nothing, and a suspended laptop is not taken for a hang.
type Watchdog struct {
	// steps is odd during a call.
	steps atomic.Uint64
	fired atomic.Bool
}

// Enter begins a call.
func (w *Watchdog) Enter() { w.steps.Add(1) }

// Leave ends it.
func (w *Watchdog) Leave() { w.steps.Add(1) }

// Fired reports whether a call ran out of time.
func (w *Watchdog) Fired() bool { return w.fired.Load() }

// Watch returns when ended is closed, or calls kill when one call has lasted the whole time-out.
func (w *Watchdog) Watch(timeout time.Duration, ended <-chan struct{}, kill func()) {
	const looks = 10
	ticker := time.NewTicker(max(timeout/looks, time.Millisecond))
	defer ticker.Stop()
	var seen uint64
	for stuck := 0; stuck < looks; {
		select {
		case <-ended:
			return
		case <-ticker.C:
		}
		if now := w.steps.Load(); now == seen && now%2 == 1 {
			stuck++
		} else {
			seen, stuck = now, 0
		}
	}
	w.fired.Store(true)
	kill()
}

// Package alarm wakes a goroutine at an instant, more precisely than Go's own
// timers do on Linux, where an idle program waits in whole milliseconds.
package alarm

import "time"

// Alarm rings once for each Set. One goroutine waits on it, and any may set it.
type Alarm struct{ bell }

type bell interface {
	set(wait time.Duration)
	wait() bool
	close()
}

// Ordinary returns an alarm on Go's own timer, which a test's clock can drive.
func Ordinary() *Alarm { return &Alarm{newTimer()} }

// New returns an alarm that is not set. It must be closed.
func New() (*Alarm, error) {
	b, err := newBell()
	return &Alarm{b}, err
}

// Set replaces the time of the next ring. One that has passed rings at once.
func (a *Alarm) Set(at time.Time) { a.set(max(time.Until(at), time.Nanosecond)) }

// Wait returns true at the next ring, and false once the alarm is closed.
func (a *Alarm) Wait() bool { return a.wait() }

// Close ends a Wait. It may be called again.
func (a *Alarm) Close() { a.close() }

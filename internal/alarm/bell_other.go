//go:build !linux

package alarm

// Go's own timers do not round to milliseconds here.
func newBell() (bell, error) { return newTimer(), nil }

package host

import (
	"os/exec"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// Go's monitor thread takes a host, whose one goroutine is never rescheduled,
// for a hog, and then polls every 20 µs, at a cost of several percent of the
// core's time. Timer slack, which a new process inherits, stretches those sleeps.
const (
	monitorSlack = 5 * time.Millisecond
	usualSlack   = 50 * time.Microsecond
)

// setSlack acts on this thread. Failing costs only speed.
func setSlack(slack time.Duration) { _ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(slack), 0, 0, 0) }

// StartProcess starts a command that is to be a host.
func StartProcess(command *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	setSlack(monitorSlack)
	defer setSlack(usualSlack)
	return command.Start()
}

// sleepPrecisely undoes the slack for the core's thread and those that it starts.
func sleepPrecisely() { setSlack(usualSlack) }

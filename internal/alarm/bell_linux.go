package alarm

import (
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// kernelTimer becomes readable when it rings, which ends the runtime's
// wait for the network at once, whatever that wait was rounded to.
type kernelTimer struct {
	file *os.File
	raw  syscall.RawConn
}

func newBell() (bell, error) {
	descriptor, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("cannot make a timer: %w", err)
	}
	file := os.NewFile(uintptr(descriptor), "timer")
	raw, err := file.SyscallConn()
	return kernelTimer{file, raw}, err
}

// set fails only on a closed bell.
func (b kernelTimer) set(wait time.Duration) {
	_ = b.raw.Control(func(descriptor uintptr) {
		_ = unix.TimerfdSettime(int(descriptor), 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(wait))}, nil)
	})
}

func (b kernelTimer) wait() bool {
	var rings [8]byte
	_, err := b.file.Read(rings[:])
	return err == nil
}

func (b kernelTimer) close() { _ = b.file.Close() }

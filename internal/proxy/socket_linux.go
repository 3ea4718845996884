package proxy

import (
	"errors"
	"io"
	"net"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// controlBytes has room for the time of an arrival.
const controlBytes = 64

func control(conn syscall.Conn, use func(descriptor int)) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(descriptor uintptr) { use(int(descriptor)) }) // it fails only on a closed socket
	}
}

// stampArrivals has the kernel note when each packet comes. Without that, the
// audit could not see a packet that waited for the proxy to be scheduled.
func stampArrivals(conn syscall.Conn) {
	control(conn, func(descriptor int) { _ = unix.SetsockoptInt(descriptor, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1) })
}

// arrivalTime is the kernel's stamp on the monotonic clock, or else now.
func arrivalTime(control []byte) time.Time {
	now := time.Now()
	if len(control) < unix.SizeofCmsghdr {
		return now
	}
	header, data, _, err := unix.ParseOneSocketControlMessage(control)
	if err != nil || header.Level != unix.SOL_SOCKET || header.Type != unix.SCM_TIMESTAMPNS || len(data) < int(unsafe.Sizeof(unix.Timespec{})) {
		return now
	}
	stamp := (*unix.Timespec)(unsafe.Pointer(&data[0]))
	return now.Add(-max(now.Sub(time.Unix(stamp.Unix())), 0))
}

// overflows is the kernel's count of packets that it dropped at a socket.
func overflows(conn *net.UDPConn) (count uint32, known bool) {
	control(conn, func(descriptor int) {
		var memory [unix.SK_MEMINFO_VARS]uint32
		size := uint32(unsafe.Sizeof(memory))
		_, _, failure := unix.Syscall6(unix.SYS_GETSOCKOPT, uintptr(descriptor), unix.SOL_SOCKET, unix.SO_MEMINFO,
			uintptr(unsafe.Pointer(&memory)), uintptr(unsafe.Pointer(&size)), 0)
		count, known = memory[unix.SK_MEMINFO_DROPS], failure == 0
	})
	return count, known
}

// readStream is Read, with the time at which the last of the bytes came.
func readStream(conn *net.TCPConn, data []byte) (size int, at time.Time, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, time.Now(), err
	}
	var stamp [controlBytes]byte
	var stampSize int
	var readErr error
	err = raw.Read(func(descriptor uintptr) bool {
		size, stampSize, _, _, readErr = unix.Recvmsg(int(descriptor), data, stamp[:], 0)
		return !errors.Is(readErr, unix.EAGAIN)
	})
	if err = errors.Join(err, readErr); err != nil {
		return 0, time.Now(), err
	} else if size == 0 {
		return 0, time.Now(), io.EOF
	}
	return size, arrivalTime(stamp[:stampSize]), nil
}

// writeStream is Write, and says whether the receiver made it wait.
func writeStream(conn *net.TCPConn, data []byte) (waited bool, err error) {
	written := 0
	control(conn, func(descriptor int) { written, _ = unix.SendmsgN(descriptor, data, nil, nil, unix.MSG_NOSIGNAL) })
	if written == len(data) {
		return false, nil
	}
	_, err = conn.Write(data[max(written, 0):]) // which meets any error again
	return true, err
}

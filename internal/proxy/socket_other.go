//go:build !linux

package proxy

import (
	"net"
	"syscall"
	"time"
)

// Elsewhere than on Linux a packet's time is when it is read, and the system's own drops go uncounted.

const controlBytes = 0

func stampArrivals(syscall.Conn) {}

func arrivalTime([]byte) time.Time { return time.Now() }

func overflows(*net.UDPConn) (count uint32, known bool) { return 0, false }

func readStream(conn *net.TCPConn, data []byte) (size int, at time.Time, err error) {
	size, err = conn.Read(data)
	return size, time.Now(), err
}

func writeStream(conn *net.TCPConn, data []byte) (waited bool, err error) {
	_, err = conn.Write(data)
	return false, err
}

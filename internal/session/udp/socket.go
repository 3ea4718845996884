package udp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/snesbench/snesbench/internal/alarm"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// DefaultPort completes an address that has none.
const DefaultPort = 7000

// Conn is the part of a *net.UDPConn that a peer uses.
type Conn interface {
	ReadFromUDPAddrPort([]byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort([]byte, netip.AddrPort) (int, error)
	LocalAddr() net.Addr
	Close() error
}

// Address is a host and a port as they were typed. The host may be empty.
type Address struct {
	Host string
	Port uint16
}

func (a Address) String() string { return net.JoinHostPort(a.Host, strconv.Itoa(int(a.Port))) }

// ParseAddress reads HOST:PORT, HOST, :PORT or PORT. An IPv6 address needs
// brackets only before a port.
func ParseAddress(text string) (Address, error) {
	text = strings.TrimSpace(text)
	host, port := text, strconv.Itoa(DefaultPort)
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		host = text[1 : len(text)-1]
	}
	bare, notBare := netip.ParseAddr(host)
	var err error
	switch {
	case notBare == nil:
		host = bare.String()
	case strings.Trim(text, "0123456789") == "":
		host, port = "", text
	case strings.Contains(text, ":"):
		host, port, err = net.SplitHostPort(text)
	}
	number, badPort := strconv.ParseUint(port, 10, 16)
	if err != nil || badPort != nil || strings.ContainsAny(host, "/[] ") {
		return Address{}, fmt.Errorf("%q is not HOST or HOST:PORT with a port up to 65535, such as 192.0.2.1:7000 or [::1]:7000", text)
	}
	return Address{host, uint16(number)}, nil
}

// Listen opens a host's socket.
func Listen(address Address) (Conn, error) {
	local, err := net.ResolveUDPAddr("udp", address.String())
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, err)
	}
	return open(local)
}

// Dial opens a guest's socket, and finds its host. The socket stays unconnected,
// because a host with several addresses may answer from another one.
func Dial(address Address) (Conn, netip.AddrPort, error) {
	remote, err := net.ResolveUDPAddr("udp", address.String())
	if err != nil {
		return nil, netip.AddrPort{}, fmt.Errorf("cannot connect to %s: %w", address, err)
	}
	if !unicast(remote.AddrPort().Addr().Unmap()) {
		return nil, netip.AddrPort{}, fmt.Errorf("cannot connect to %s: give the address of the one machine that listens, or 127.0.0.1 for this one", address)
	}
	var local net.UDPAddr
	if remote.IP.IsLoopback() {
		local.IP = remote.IP
	}
	conn, err := open(&local)
	return conn, plain(remote.AddrPort()), err
}

func open(local *net.UDPAddr) (Conn, error) {
	conn, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, fmt.Errorf("cannot open the socket: %w", err)
	}
	const receiveBuffer = 1 << 20
	_ = conn.SetReadBuffer(receiveBuffer) // a smaller one only drops more of a burst of junk
	return conn, nil
}

func plain(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}

// datagram is one arrival. Its spare byte keeps an oversized one oversized.
type datagram struct {
	at   time.Time
	from netip.AddrPort
	size int
	data [rollback.MaxPacketSize + 1]byte
}

func (d *datagram) bytes() []byte { return d.data[:d.size] }

// socket reads on a goroutine of its own, so that the time of an arrival does
// not depend on what the game was doing.
type socket struct {
	conn Conn
	// arrivals is closed when the socket fails or is closed; readErr says why.
	arrivals chan datagram
	readErr  error
	alarm    *alarm.Alarm
	rings    chan struct{}
	latest   datagram

	mutex      sync.Mutex
	sendErrors int64
	sendErr    error
}

func newSocket(conn Conn) *socket {
	const backlog = 256
	s := &socket{conn: conn, arrivals: make(chan datagram, backlog), alarm: alarm.Ordinary(), rings: make(chan struct{}, 1)}
	// A tick that is a millisecond late shows in the figures. A test's Conn comes with a test's clock.
	if _, isReal := conn.(*net.UDPConn); isReal {
		if precise, err := alarm.New(); err == nil {
			s.alarm = precise
		}
	}
	go s.read()
	go s.ring()
	return s
}

func (s *socket) ring() {
	for s.alarm.Wait() {
		select {
		case s.rings <- struct{}{}:
		default:
		}
	}
}

func (s *socket) read() {
	defer close(s.arrivals)
	buffer := make([]byte, 1<<16) // Windows fails a read that the datagram does not fit
	for {
		size, from, err := s.conn.ReadFromUDPAddrPort(buffer)
		if err != nil {
			s.readErr = fmt.Errorf("cannot read the socket: %w", err)
			return
		}
		d := datagram{at: time.Now(), from: plain(from)}
		d.size = copy(d.data[:], buffer[:size])
		s.arrivals <- d
	}
}

// serve gives take each datagram until the deadline or until it returns false.
// What is waiting at the deadline is served too, but no more, so a flood can
// neither hide a packet that came in time nor hold up the caller.
func (s *socket) serve(ctx context.Context, deadline time.Time, take func(*datagram) bool) error {
	for time.Now().Before(deadline) {
		s.alarm.Set(deadline)
		var open bool
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.rings:
		case s.latest, open = <-s.arrivals:
			if !open {
				return s.readErr
			}
			if !take(&s.latest) {
				return nil
			}
		}
	}
	for range len(s.arrivals) {
		if s.latest = <-s.arrivals; !take(&s.latest) {
			break
		}
	}
	return ctx.Err()
}

// send treats a failure as loss: a route or a firewall may be back in a moment.
func (s *socket) send(packet []byte, to netip.AddrPort) {
	if _, err := s.conn.WriteToUDPAddrPort(packet, to); err != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.sendErrors, s.sendErr = s.sendErrors+1, err
	}
}

// failures is the number of sends that failed, and the last cause.
func (s *socket) failures() (int64, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.sendErrors, s.sendErr
}

func (s *socket) close() error {
	s.alarm.Close()
	err := s.conn.Close()
	for range s.arrivals { // the reader may be waiting for room
	}
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

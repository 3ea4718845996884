package proxy

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/snesbench/snesbench/internal/store/linklog"
)

const (
	// maxDatagram is all that UDP can carry.
	maxDatagram = 1 << 16
	// receiveBuffer rides out a pause of the proxy, as far as the system allows one so large.
	receiveBuffer = 4 << 20
	// idleAfter is how long a client must be silent, both ways, before a new one may take its place.
	idleAfter = 30 * time.Second
)

// udpRelay knows a client by its address and port.
type udpRelay struct {
	*proxy
	front *datagrams

	mutex   sync.Mutex
	clients map[netip.AddrPort]*udpClient
	count   int
	// fullUntil is the first instant at which a client can have been idle for long enough.
	fullUntil time.Time
	// refused and unreachable are logged once a second, so that a flood cannot fill the disk.
	refused, unreachable atomic.Int64
}

type udpClient struct {
	// back is connected to the server, so the system passes on nobody else's packets.
	back  *datagrams
	lanes [2]*lane
}

// datagrams is a socket that one goroutine reads.
type datagrams struct {
	*net.UDPConn
	data, control []byte
	// overflows is the system's count as last logged.
	overflows uint32
}

func newDatagrams(conn *net.UDPConn) *datagrams {
	_ = conn.SetReadBuffer(receiveBuffer) // the audit counts what a smaller one drops
	stampArrivals(conn)
	return &datagrams{UDPConn: conn, data: make([]byte, maxDatagram), control: make([]byte, controlBytes)}
}

// read gives a packet that is valid until the next one, and when it reached this host.
func (d *datagrams) read() (packet []byte, from netip.AddrPort, at time.Time, err error) {
	size, controlSize, _, from, err := d.ReadMsgUDPAddrPort(d.data, d.control)
	if err != nil {
		return nil, from, at, err
	}
	return d.data[:size], from, arrivalTime(d.control[:controlSize]), nil
}

func (d *datagrams) newOverflows() int64 {
	total, known := overflows(d.UDPConn)
	if !known {
		return 0
	}
	more := total - d.overflows
	d.overflows = total
	return int64(more)
}

func (p *proxy) listenUDP() (relay, error) {
	conn, err := net.ListenUDP(network(linklog.UDP, p.Listen), net.UDPAddrFromAddrPort(p.Listen))
	if err != nil {
		return nil, err
	}
	return &udpRelay{proxy: p, front: newDatagrams(conn), clients: map[netip.AddrPort]*udpClient{}}, nil
}

func (u *udpRelay) address() netip.AddrPort { return u.front.LocalAddr().(*net.UDPAddr).AddrPort() }

func (u *udpRelay) serve() error {
	for {
		packet, from, at, err := u.front.read()
		switch {
		case u.stopping.Load():
			return nil
		case err != nil:
			return err
		}
		if client := u.client(from, at); client != nil {
			client.lanes[0].take(packet, at)
		}
	}
}

// client is nil if there is no room for a new one.
func (u *udpRelay) client(address netip.AddrPort, at time.Time) *udpClient {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	client := u.clients[address]
	if client != nil {
		return client
	}
	if len(u.clients) >= u.Clients && !u.makeRoom(at) {
		u.refused.Add(1)
		u.warnOnce("refusing %s, since the limit of clients is %d", address, u.Clients)
		return nil
	}
	client, err := u.open(u.count+1, address, at)
	if err != nil {
		u.trouble(linklog.SendFailed, 1)
		u.warnOnce("cannot open a link for %s: %v", address, err)
		return nil
	}
	u.count++
	u.clients[address] = client
	number := u.count
	u.workers.Go(func() {
		u.say("client %d is %s", number, address)
		u.serveReplies(client)
	})
	return client
}

func (u *udpRelay) open(number int, address netip.AddrPort, start time.Time) (*udpClient, error) {
	links, err := u.links(number)
	if err != nil {
		return nil, err
	}
	conn, err := net.DialUDP(linklog.UDP, nil, net.UDPAddrFromAddrPort(u.To))
	if err != nil {
		return nil, err
	}
	c := &udpClient{back: newDatagrams(conn)}
	var errs [2]error
	c.lanes[0], errs[0] = u.newLane(number, 1, links[0], start, func(packet []byte) error {
		_, err := conn.Write(packet)
		if errors.Is(err, syscall.ECONNREFUSED) { // which is news of an earlier packet
			u.noteUnreachable()
			_, err = conn.Write(packet)
		}
		return err
	})
	c.lanes[1], errs[1] = u.newLane(number, 2, links[1], start, func(packet []byte) error {
		_, err := u.front.WriteToUDPAddrPort(packet, address)
		return err
	})
	if err := cmp.Or(errs[:]...); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (u *udpRelay) serveReplies(c *udpClient) {
	for {
		switch packet, _, at, err := c.back.read(); {
		case u.stopping.Load(), errors.Is(err, net.ErrClosed):
			return
		case err != nil: // a connected socket hears of each packet that found no server
			u.noteUnreachable()
		default:
			c.lanes[1].take(packet, at)
		}
	}
}

func (u *udpRelay) noteUnreachable() {
	u.unreachable.Add(1)
	u.warnOnce("nothing listens for UDP at %s yet", u.To)
}

// makeRoom ends the link that has been idle longest, if any has been for idleAfter.
func (u *udpRelay) makeRoom(now time.Time) bool {
	if now.Before(u.fullUntil) {
		return false
	}
	var idlest netip.AddrPort
	since := now
	for address, c := range u.clients {
		if last := later(c.lanes[0].busyUntil(), c.lanes[1].busyUntil()); last.Before(since) {
			idlest, since = address, last
		}
	}
	if u.fullUntil = since.Add(idleAfter); now.Before(u.fullUntil) {
		return false
	}
	u.trouble(linklog.Overflow, u.clients[idlest].back.newOverflows())
	u.clients[idlest].close()
	delete(u.clients, idlest)
	return true
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (u *udpRelay) tend() {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	dropped := u.front.newOverflows()
	for _, c := range u.clients {
		dropped += c.back.newOverflows()
	}
	u.trouble(linklog.Overflow, dropped)
	u.trouble(linklog.Refused, u.refused.Swap(0))
	u.trouble(linklog.Unreachable, u.unreachable.Swap(0))
}

// stop logs the counts now, since the sockets overflow once nobody reads them.
func (u *udpRelay) stop() {
	u.tend()
	_ = u.front.SetReadDeadline(time.Now()) // it fails only on a closed socket
}

func (u *udpRelay) close() {
	for _, c := range u.clients {
		c.close()
	}
	_ = u.front.Close() // nothing waits in a UDP socket to be sent
}

func (c *udpClient) close() {
	for _, l := range c.lanes {
		if l != nil {
			l.close()
		}
	}
	_ = c.back.Close()
}

package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"github.com/snesbench/snesbench/internal/store/linklog"
)

// Route is where a proxy listens, and the one place that it forwards to.
type Route struct {
	Listen, To netip.AddrPort
	TCP        bool
}

// Transport is linklog.UDP or linklog.TCP.
func (r Route) Transport() string {
	if r.TCP {
		return linklog.TCP
	}
	return linklog.UDP
}

// Resolve looks a host up, once. An empty one is loopback.
func Resolve(host string, port uint16) (netip.AddrPort, error) {
	found, err := net.ResolveUDPAddr("udp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), strconv.Itoa(int(port))))
	if err != nil {
		return netip.AddrPort{}, err
	}
	return netip.AddrPortFrom(found.AddrPort().Addr().Unmap(), port), nil
}

// Check refuses a route that does not lead to one other socket.
func (r Route) Check() error {
	switch to := r.To.Addr(); {
	case r.To.Port() == 0:
		return errors.New("the server's port cannot be 0")
	case !to.IsLoopback() && !to.IsGlobalUnicast() && !to.IsLinkLocalUnicast():
		return fmt.Errorf("cannot forward to %s: give the address of one machine, or 127.0.0.1 for this one", r.To)
	case r.Listen.Addr().IsMulticast():
		return fmt.Errorf("cannot listen on %s: give an address of this machine", r.Listen)
	case r.Listen == r.To || r.Listen.Port() == r.To.Port() && r.Listen.Addr().IsUnspecified() && isLocal(to):
		return fmt.Errorf("the link would forward to itself at %s: listen on another port than the server's", r.To)
	}
	return nil
}

func isLocal(address netip.Addr) bool {
	own, _ := net.InterfaceAddrs() // without them, only loopback is known
	return address.IsLoopback() || slices.ContainsFunc(own, func(a net.Addr) bool {
		prefix, err := netip.ParsePrefix(a.String())
		return err == nil && prefix.Addr() == address.WithZone("")
	})
}

// Warnings say what about the route may not be meant.
func (r Route) Warnings() []string {
	switch listen := r.Listen.Addr(); {
	case listen.IsLoopback():
		return nil
	case listen.IsUnspecified() && !r.TCP:
		return []string{"other machines can reach the server through this link, and replies leave from whichever address the system picks: listen on one address if a client gets none"}
	}
	return []string{"other machines can reach the server through this link"}
}

// network keeps 0.0.0.0 to IPv4, which Go would otherwise widen to IPv6.
func network(transport string, address netip.AddrPort) string {
	if address.Addr().Is4() {
		return transport + "4"
	}
	return transport
}

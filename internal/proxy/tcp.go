package proxy

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/pkg/impair"
)

// dialTimeout bounds the wait for a server that neither answers nor refuses.
const dialTimeout = 10 * time.Second

// tcpRelay takes each connection for a client.
type tcpRelay struct {
	*proxy
	front *net.TCPListener
	// usual is each direction's median delay, which its acknowledgements take.
	usual [2]time.Duration
	// ended closes every connection.
	ended context.Context
	end   context.CancelFunc
	// seats holds a token for each open connection.
	seats chan struct{}

	mutex sync.Mutex
	count int
}

func (p *proxy) listenTCP() (relay, error) {
	measured := p.Profile.Measure(p.Seed)
	front, err := net.ListenTCP(network(linklog.TCP, p.Listen), net.TCPAddrFromAddrPort(p.Listen))
	if err != nil {
		return nil, err
	}
	stampArrivals(front) // its connections inherit that
	t := &tcpRelay{proxy: p, front: front, usual: [2]time.Duration{measured.From1.Median, measured.From2.Median}, seats: make(chan struct{}, p.Clients)}
	t.ended, t.end = context.WithCancel(context.Background())
	return t, nil
}

func (t *tcpRelay) address() netip.AddrPort { return t.front.Addr().(*net.TCPAddr).AddrPort() }

func (t *tcpRelay) serve() error {
	for {
		client, err := t.front.AcceptTCP()
		if err != nil && t.stopping.Load() {
			return nil
		} else if err != nil {
			return err
		}
		select {
		case t.seats <- struct{}{}:
			t.workers.Go(func() {
				defer client.Close()
				defer func() { <-t.seats }()
				t.connect(client)
			})
		default:
			t.trouble(linklog.Refused, 1)
			t.warnOnce("refusing %s, since the limit of clients is %d", client.RemoteAddr(), t.Clients)
			_ = client.Close()
		}
	}
}

// connect returns when both directions have ended.
func (t *tcpRelay) connect(client *net.TCPConn) {
	start := time.Now()
	server, err := (&net.Dialer{Timeout: dialTimeout}).DialTCP(t.ended, linklog.TCP, netip.AddrPort{}, t.To)
	if err != nil {
		t.trouble(linklog.Unreachable, 1)
		t.warnOnce("cannot reach the server: %v", err)
		_ = client.SetLinger(0) // a reset, as the server's own refusal would be
		return
	}
	defer server.Close()
	stampArrivals(server)
	number := t.nextNumber()
	links, err := t.links(number)
	ends, paths := [2]*net.TCPConn{client, server}, [2]impair.Path{t.Profile.From1, t.Profile.From2}
	var streams []*stream
	for i := 0; i < len(ends) && err == nil; i++ {
		s := &stream{
			proxy: t.proxy, client: number, from: i + 1, start: start, source: ends[i], sink: ends[1-i],
			window: int(min(cmp.Or(paths[i].Queue, maxWindow), maxWindow)),
			sender: sender{link: links[i], back: t.usual[1-i], roundTrip: t.usual[0] + t.usual[1]},
		}
		if err = s.open(); err == nil {
			streams = append(streams, s)
		}
	}
	closeAll := func() {
		for _, s := range streams {
			s.close()
		}
		_, _ = client.Close(), server.Close()
	}
	if err != nil {
		t.trouble(linklog.SendFailed, 1)
		t.warnOnce("cannot open a link for %s: %v", client.RemoteAddr(), err)
		closeAll()
		return
	}
	defer context.AfterFunc(t.ended, closeAll)()
	var both sync.WaitGroup
	for _, s := range streams {
		t.workers.Go(s.read)
		both.Go(s.write)
	}
	t.say("client %d is %s", number, client.RemoteAddr())
	both.Wait()
}

func (t *tcpRelay) nextNumber() int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.count++
	return t.count
}

func (t *tcpRelay) tend() {}

func (t *tcpRelay) stop() { _ = t.front.Close() }

func (t *tcpRelay) close() {
	t.stop()
	t.end()
}

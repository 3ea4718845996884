package udp

import (
	"context"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// These tests run inside synctest, on a network in memory: its clock moves only
// when every goroutine waits, so no result depends on the speed of the host.

const testKeyText = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"

var (
	testKey = fixtures.Must(ParseKey(testKeyText))
	arena   = fixtures.Must(games.Open(sim.Source{Kind: sim.Arena}))

	hostAddress, guestAddress, otherAddress = memoryAddress(1), memoryAddress(2), memoryAddress(3)
)

func memoryAddress(n byte) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, n}), DefaultPort)
}

type packet struct {
	from, to netip.AddrPort
	data     []byte
}

func (p packet) kind() byte { return p.data[3] }

type network struct {
	delay time.Duration
	// lose sees every packet that a peer sends, one at a time.
	lose func(packet) bool

	mutex sync.Mutex
	ends  map[netip.AddrPort]*end
}

func newNetwork() *network {
	return &network{delay: 5 * time.Millisecond, ends: map[netip.AddrPort]*end{}, lose: func(packet) bool { return false }}
}

func (n *network) deliver(p packet) {
	time.AfterFunc(n.delay, func() {
		n.mutex.Lock()
		defer n.mutex.Unlock()
		if e := n.ends[p.to]; e != nil && len(e.inbox) < cap(e.inbox) {
			e.inbox <- p
		}
	})
}

type end struct {
	network *network
	address netip.AddrPort
	inbox   chan packet
}

func (e *end) LocalAddr() net.Addr { return net.UDPAddrFromAddrPort(e.address) }

func (e *end) ReadFromUDPAddrPort(buffer []byte) (int, netip.AddrPort, error) {
	p, open := <-e.inbox
	if !open {
		return 0, p.from, net.ErrClosed
	}
	return copy(buffer, p.data), p.from, nil
}

func (e *end) WriteToUDPAddrPort(data []byte, to netip.AddrPort) (int, error) {
	e.network.mutex.Lock()
	defer e.network.mutex.Unlock()
	if p := (packet{e.address, to, slices.Clone(data)}); !e.network.lose(p) {
		e.network.deliver(p)
	}
	return len(data), nil
}

func (e *end) Close() error {
	e.network.mutex.Lock()
	defer e.network.mutex.Unlock()
	delete(e.network.ends, e.address)
	close(e.inbox)
	return nil
}

type side struct {
	Job
	t      *testing.T
	told   []string
	result Result
	err    error
	ended  time.Time
	done   chan struct{}
}

// side is an arena match of 180 frames, changed by settings such as "loss=5%".
func (n *network) side(t *testing.T, address netip.AddrPort, settings ...string) *side {
	t.Helper()
	e := &end{n, address, make(chan packet, 4096)}
	n.mutex.Lock()
	n.ends[address] = e
	n.mutex.Unlock()
	s := &side{t: t, done: make(chan struct{})}
	s.Job = Job{
		Job:    session.Job{Job: spec.Job{Spec: spec.New(arena, 180), Game: arena}, Folder: filepath.Join(t.TempDir(), "run")},
		Player: 1, Key: testKey, Conn: e, Wait: time.Minute,
		Notify: func(line string) { s.told = append(s.told, line) },
	}
	if address != hostAddress {
		s.Player, s.Host = 2, hostAddress
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if err := s.Spec.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func (n *network) pair(t *testing.T, settings ...string) (host, guest *side) {
	t.Helper()
	return n.side(t, hostAddress, settings...), n.side(t, guestAddress, settings...)
}

func (s *side) start(ctx context.Context) *side {
	go func() {
		defer close(s.done)
		s.result, s.err = Run(ctx, s.Job)
		s.ended = time.Now()
	}()
	return s
}

func (s *side) wait() *side { <-s.done; return s }

func playOut(sides ...*side) {
	for _, s := range sides {
		s.start(s.t.Context())
	}
	for _, s := range sides {
		s.wait()
	}
}

func (s *side) figures() telemetry.PeerSummary { return s.result.Peers[0] }

func (s *side) timesTold(text string) int { return strings.Count(strings.Join(s.told, "\n"), text) }

// mustEnd requires an outcome, and a whole log that says the same.
func (s *side) mustEnd(want telemetry.Outcome) {
	s.t.Helper()
	if s.wait(); s.err != nil || s.result.Outcome != want {
		s.t.Fatalf("player %d: %q (%s), %v; want %s", s.Player, s.result.Outcome, s.result.Reason, s.err, want)
	}
	log := fixtures.Must(rundir.Open(s.Folder))
	defer log.Close()
	logged := fixtures.Must(log.Summarize())
	if logged.Outcome != want || logged.Reason != s.result.Reason || logged.Peers[0].Totals != s.figures().Totals || log.Header().Peer != s.result.Player {
		s.t.Fatalf("player %d's log says %+v", s.Player, logged)
	}
}

// mustAgree requires a completed match, with every checksum compared.
func mustAgree(host, guest *side) {
	host.t.Helper()
	want := (host.Spec.Frames + host.Spec.ChecksumInterval - 1) / host.Spec.ChecksumInterval
	for _, s := range []*side{host, guest} {
		s.mustEnd(telemetry.Completed)
		if got := s.figures().ChecksumsCompared; got != want || !s.result.Compared {
			s.t.Errorf("player %d compared %d checksums, want %d", s.Player, got, want)
		}
	}
	if a, b := host.result, guest.result; a.FinalChecksum != b.FinalChecksum || a.MatchID != b.MatchID || a.MatchID == "" {
		host.t.Errorf("the host has %s of match %q, and the guest %s of %q", a.FinalChecksum, a.MatchID, b.FinalChecksum, b.MatchID)
	}
}

// simulated is the final checksum that `run` gives for a job.
func simulated(t *testing.T, job session.Job) telemetry.Checksum {
	job.Folder = ""
	return fixtures.Must(session.Run(t.Context(), job)).FinalChecksum
}

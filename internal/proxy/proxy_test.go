package proxy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
)

const patience = 20 * time.Second

var anyPort = netip.MustParseAddrPort("127.0.0.1:0")

// running is a proxy on loopback.
type running struct {
	address netip.AddrPort
	// stop gives the summary, and the log's packets in the order of client, direction and number.
	stop func() (linklog.Summary, []linklog.Record)
}

func start(t *testing.T, job Job, netem string) running {
	job.Profile, job.Listen, job.Folder = fixtures.Must(impair.ParseNetem(netem)), anyPort, t.TempDir()
	job.Clients, job.Seed = cmp.Or(job.Clients, DefaultClients), 7
	ready, done := make(chan netip.AddrPort, 1), make(chan linklog.Summary)
	job.Ready, job.Notify, job.Warn = func(a netip.AddrPort) { ready <- a }, func(string) {}, func(string) {}
	ctx, cancel := context.WithCancel(t.Context())
	go func() { done <- fixtures.Must(Run(ctx, job)) }()
	return running{<-ready, func() (linklog.Summary, []linklog.Record) {
		cancel()
		summary, packets := <-done, []linklog.Record{}
		_, logged, err := linklog.Read(filepath.Join(job.Folder, rundir.LinkLog), func(r *linklog.Record) error {
			if r.Type == linklog.TypePacket && r.Fate != linklog.Copy {
				packets = append(packets, *r)
			}
			return nil
		})
		if err != nil || !reflect.DeepEqual(logged, summary) {
			t.Errorf("the log gives %+v (%v), and the proxy gave %+v", logged, err, summary)
		}
		slices.SortFunc(packets, func(a, b linklog.Record) int {
			return cmp.Or(a.Client-b.Client, a.From-b.From, cmp.Compare(a.Sequence, b.Sequence))
		})
		return summary, packets
	}}
}

func socket(t *testing.T) *net.UDPConn {
	conn := fixtures.Must(net.ListenUDP("udp", net.UDPAddrFromAddrPort(anyPort)))
	t.Cleanup(func() { conn.Close() })
	_, _ = conn.SetReadDeadline(time.Now().Add(patience)), conn.SetReadBuffer(receiveBuffer)
	return conn
}

func addressOf(conn *net.UDPConn) netip.AddrPort { return conn.LocalAddr().(*net.UDPAddr).AddrPort() }

func receive(t *testing.T, conn *net.UDPConn) ([]byte, netip.AddrPort) {
	t.Helper()
	packet := make([]byte, maxDatagram)
	size, from, err := conn.ReadFromUDPAddrPort(packet)
	if err != nil {
		t.Fatal(err)
	}
	return packet[:size], from
}

// waiting takes the packets that have come already.
func waiting(conn *net.UDPConn) (packets []string) {
	for packet := make([]byte, maxDatagram); ; {
		_ = conn.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
		size, err := conn.Read(packet)
		if err != nil {
			return packets
		}
		packets = append(packets, string(packet[:size]))
	}
}

func send(conn *net.UDPConn, to netip.AddrPort, packet string) {
	fixtures.Must(conn.WriteToUDPAddrPort([]byte(packet), to))
}

func numbered(n int) string { return string(binary.BigEndian.AppendUint64(nil, uint64(n))) }

func TestTheNthPacketMeetsTheSimulatorsDraws(t *testing.T) {
	for _, netem := range []string{
		"delay 20ms 10ms loss 20% corrupt 10% reorder 10%", "delay 9ms 3ms duplicate 30%", "delay 9ms 3ms 25% loss 10% duplicate 50% corrupt 50%",
	} {
		t.Run(netem, func(t *testing.T) {
			t.Parallel()
			const count = 100
			server, client := socket(t), socket(t)
			link := start(t, Job{Route: Route{To: addressOf(server)}}, netem)
			for n := range count {
				send(client, link.address, numbered(n))
			}
			first, back := receive(t, server)
			for n := range count {
				send(server, back, numbered(n))
			}
			time.Sleep(300 * time.Millisecond) // what is not yet read when the link stops is no part of it
			_, packets := link.stop()
			if len(packets) != 2*count {
				t.Fatalf("%d packets were logged", len(packets))
			}
			for i, got := range [][]string{append(waiting(server), string(first)), waiting(client)} {
				simulated := fixtures.Must(impair.NewLink(fixtures.Must(impair.ParseNetem(netem)), i+1, impair.Options{Seed: 7}))
				for n, r := range packets[i*count:][:count] {
					fate := simulated.Send(0, []byte(numbered(n)))
					if planned := min(fate.Arrival, fate.DuplicateArrival); r.Fate != fate.String() || r.Sent() && clock.Time(r.Delay-r.Late) != planned {
						t.Fatalf("%+v, and the simulator has %+v", r, fate)
					}
				}
				var want []string
				for packet, ok := simulated.Receive(clock.Never - 1); ok; packet, ok = simulated.Receive(clock.Never - 1) {
					want = append(want, string(packet))
				}
				if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
					t.Errorf("from %d came %q, and the simulator has %q", i+1, got, want)
				}
			}
		})
	}
}

func TestClientsAreKeptApartAndLimited(t *testing.T) {
	t.Parallel()
	server, clients, stranger := socket(t), []*net.UDPConn{socket(t), socket(t), socket(t)}, socket(t)
	link := start(t, Job{Route: Route{To: addressOf(server)}, Clients: 2}, "delay 10ms 9ms")
	packets := []string{"", strings.Repeat("large", 1600)}
	for i, packet := range packets {
		began := time.Now()
		send(clients[i], link.address, packet)
		got, back := receive(t, server)
		send(stranger, back, "not the server's")
		send(server, back, string(got))
		if got, from := receive(t, clients[i]); string(got) != packet || from != link.address || time.Since(began) < 2*time.Millisecond {
			t.Errorf("client %d got %d bytes from %s after %v", i+1, len(got), from, time.Since(began))
		}
	}
	send(clients[2], link.address, "one too many")
	send(clients[0], link.address, "last")
	if got, _ := receive(t, server); string(got) != "last" {
		t.Errorf("the server got %q", got)
	}
	summary, logged := link.stop()
	if summary.ClientCount != 2 || summary.Refused != 1 || summary.From2.Packets != 2 || !strings.Contains(strings.Join(summary.Warnings, ""), "--max-clients") {
		t.Errorf("%+v", summary)
	}
	if a, b := logged[0], logged[3]; b.Client != 2 || a.Delay-a.Late == b.Delay-b.Late {
		t.Errorf("two clients share their draws: %+v, %+v", a, b)
	}
}

func TestAnIdleClientGivesWayOnlyWhenThereIsNoRoom(t *testing.T) {
	t.Parallel()
	folder := fixtures.Must(rundir.Claim(t.TempDir(), false, sim.Start{}))
	defer folder.Close()
	p := &proxy{Job: Job{Route: Route{Listen: anyPort, To: addressOf(socket(t))}, Clients: 1}}
	p.recorder = fixtures.Must(newRecorder(folder, linklog.Header{}, func(string) {}, func(string) {}))
	defer p.log.Close()
	u := fixtures.Must(p.listenUDP()).(*udpRelay)
	defer u.close()
	first, second, now := addressOf(socket(t)), addressOf(socket(t)), time.Now()
	c := u.client(first, now)
	if u.client(second, now.Add(idleAfter/2)) != nil || u.client(first, now.Add(2*idleAfter)) != c {
		t.Error("the first client lost its link")
	}
	if u.client(second, now.Add(2*idleAfter)) == nil || !c.lanes[0].closed {
		t.Error("the idle client kept its link")
	}
}

func TestAServerMayStartLate(t *testing.T) {
	t.Parallel()
	server, client := socket(t), socket(t)
	to := addressOf(server)
	server.Close()
	link := start(t, Job{Route: Route{To: to}}, "delay 0ms")
	send(client, link.address, "early")
	time.Sleep(300 * time.Millisecond)
	server = fixtures.Must(net.ListenUDP("udp", net.UDPAddrFromAddrPort(to)))
	defer server.Close()
	_ = server.SetReadDeadline(time.Now().Add(patience))
	send(client, link.address, "in time")
	got, _ := receive(t, server)
	if summary, _ := link.stop(); string(got) != "in time" || summary.Unreachable != 1 {
		t.Errorf("the server got %q: %+v", got, summary)
	}
}

func tcpServer(t *testing.T) (*net.TCPListener, Route) {
	server := fixtures.Must(net.ListenTCP("tcp", net.TCPAddrFromAddrPort(anyPort)))
	t.Cleanup(func() { server.Close() })
	return server, Route{To: server.Addr().(*net.TCPAddr).AddrPort(), TCP: true}
}

func dial(t *testing.T, address netip.AddrPort) *net.TCPConn {
	conn := fixtures.Must(net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(address)))
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(patience))
	return conn
}

func TestAStreamArrivesWholeThroughEveryFault(t *testing.T) {
	t.Parallel()
	server, route := tcpServer(t)
	go func() { // it answers only after the client's half has closed
		conn := fixtures.Must(server.AcceptTCP())
		defer conn.Close()
		fixtures.Must(conn.Write(fixtures.Must(io.ReadAll(conn))))
	}()
	link := start(t, Job{Route: route}, "delay 3ms 2ms loss 3% corrupt 2% duplicate 5% reorder 5% limit 300")
	data, draws := []byte{}, random.New(1, "data")
	for len(data) < 1<<20 {
		data = binary.BigEndian.AppendUint64(data, draws.Uint64())
	}
	client := dial(t, link.address)
	fixtures.Must(client.Write(data))
	_ = client.CloseWrite()
	if got, err := io.ReadAll(client); err != nil || !bytes.Equal(got, data) {
		t.Errorf("%d bytes came back: %v", len(got), err)
	}
	summary, _ := link.stop()
	for _, d := range []linklog.Direction{summary.From1, summary.From2} {
		if d.Bytes != int64(len(data)) || d.Sent != d.Packets || d.Lost == 0 || d.Retransmissions < d.Lost {
			t.Errorf("%+v", d)
		}
	}
}

func TestSegmentsThatNeverMetTheLinkAreNoPartOfItsLoss(t *testing.T) {
	t.Parallel()
	_, route := tcpServer(t)
	link := start(t, Job{Route: route}, "loss 100%")
	client := dial(t, link.address)
	for range 3 { // the later ones wait behind a time-out
		fixtures.Must(client.Write([]byte{1}))
		time.Sleep(2 * minTimeoutMargin)
	}
	if summary, _ := link.stop(); *summary.From1.LossPct != 100 || summary.Unsent == 0 {
		t.Errorf("%v, %d unsent", summary.Rows(), summary.Unsent)
	}
}

func TestAConnectionEndsAsItsOtherHalfDid(t *testing.T) {
	t.Parallel()
	server, route := tcpServer(t)
	link := start(t, Job{Route: route, Clients: 1}, "delay 5ms")
	mustBreak := func(conn *net.TCPConn, cleanly bool) {
		t.Helper()
		if _, err := conn.Read(make([]byte, 1)); err == nil || errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, io.EOF) != cleanly {
			t.Errorf("reading gave %v", err)
		}
	}
	first := dial(t, link.address)
	accepted := fixtures.Must(server.AcceptTCP())
	fixtures.Must(first.Write([]byte{1}))
	fixtures.Must(accepted.Read(make([]byte, 1)))
	mustBreak(dial(t, link.address), true)
	_, _ = accepted.SetLinger(0), accepted.Close()
	mustBreak(first, false)
	if summary, _ := link.stop(); summary.Refused != 1 || summary.ClientCount != 1 {
		t.Errorf("%+v", summary)
	}
}

func TestStoppingEndsAConnectionThatNobodyReads(t *testing.T) {
	t.Parallel()
	server, route := tcpServer(t)
	link := start(t, Job{Route: route}, "delay 1ms")
	client := dial(t, link.address)
	defer fixtures.Must(server.AcceptTCP()).Close()
	for block := make([]byte, 1<<20); ; {
		_ = client.SetWriteDeadline(time.Now().Add(300 * time.Millisecond))
		if n, _ := client.Write(block); n == 0 {
			break
		}
	}
	if summary, _ := link.stop(); summary.WindowFull != 1 || summary.Unsent == 0 || summary.Unsent > 2*maxWindow {
		t.Errorf("%+v", summary.Audit)
	}
}

func TestARouteLeadsToOneOtherSocket(t *testing.T) {
	for route, want := range map[string]string{
		"127.0.0.1:1 127.0.0.1:2": "", "127.0.0.2:1 127.0.0.1:1": "", "[::1]:0 [::1]:1": "",
		"127.0.0.1:1 127.0.0.1:1": "itself", "0.0.0.0:1 127.0.0.1:1": "itself", "[::]:1 127.0.0.9:1": "itself",
		"127.0.0.1:1 0.0.0.0:2": "one machine", "127.0.0.1:1 224.0.0.1:2": "one machine", "127.0.0.1:1 255.255.255.255:2": "one machine",
		"127.0.0.1:1 127.0.0.1:0": "cannot be 0",
	} {
		listen, to, _ := strings.Cut(route, " ")
		err := Route{Listen: netip.MustParseAddrPort(listen), To: netip.MustParseAddrPort(to)}.Check()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", route, err)
		}
	}
}

package cli

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func startLink(t *testing.T, args ...string) (link *peerProcess, address string) {
	link = startListener(t, append([]string{"link", "--listen=0", "--json"}, args...)...)
	return link, strings.Fields(link.await("listening on"))[2]
}

// stopLink requires that it printed what it stored.
func (p *peerProcess) stopLink() (summary linklog.Summary) {
	p.t.Helper()
	_ = p.Process.Signal(os.Interrupt) // the status tells
	p.mustExit(statusInterrupted)
	if stored := fixtures.Must(os.ReadFile(filepath.Join(p.folder, rundir.Summary))); string(stored) != p.stdout.String() || json.Unmarshal(stored, &summary) != nil {
		p.t.Fatalf("it printed %s and stored %s", &p.stdout, stored)
	}
	return summary
}

func TestPeersPlayThroughALink(t *testing.T) {
	t.Parallel()
	flags := []string{"--sim=arena", "--frames=60"}
	host, connect := startHost(t, flags...)
	link, address := startLink(t, "--to", strings.TrimPrefix(connect, "--connect="), "--netem", "delay 20ms loss 10%")
	startPeer(t, append(flags, "--connect", address)...).mustExit(statusSuccess)
	host.mustExit(statusSuccess)
	played, relayed := host.mustHaveLogged(telemetry.Completed), link.stopLink()
	if !strings.HasPrefix(address, "127.0.0.1:") || played.Peers[0].RTTMS < 39 || played.Peers[0].PacketsLost == 0 || relayed.From1.Lost < played.Peers[0].PacketsLost {
		t.Errorf("through %s the host saw %+v, and the link %v", address, played.Peers[0], relayed.Rows())
	}
}

func TestAFrozenLinkOwnsUp(t *testing.T) {
	t.Parallel()
	server := fixtures.Must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer server.Close()
	link, address := startLink(t, "--to", server.LocalAddr().String())
	client := fixtures.Must(net.Dial("udp", address))
	defer client.Close()
	fixtures.Must(client.Write(nil))
	link.await("client 1 is")
	time.Sleep(100 * time.Millisecond) // the kernel takes a moment to begin stamping arrivals

	_ = link.Process.Signal(syscall.SIGSTOP)
	if _, err := syscall.Wait4(link.Process.Pid, nil, syscall.WUNTRACED, nil); err != nil {
		t.Fatal(err)
	}
	const flood = 400 // more than the socket holds
	for range flood {
		fixtures.Must(client.Write(make([]byte, 50_000)))
	}
	time.Sleep(100 * time.Millisecond)
	_ = link.Process.Signal(syscall.SIGCONT)
	time.Sleep(500 * time.Millisecond)

	s := link.stopLink()
	if s.Trusted || *s.LatenessP99MS < 100 || s.Overflow == 0 || s.From1.Packets+s.OwnDrops > flood+1 || *s.From1.LossPct != 0 ||
		!strings.Contains(strings.Join(s.Warnings, ""), "too busy") {
		t.Errorf("%s: %q", s.Sentence(), s.Warnings)
	}
}

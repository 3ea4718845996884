package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/session/udp"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// These tests play over loopback in real time, but judge nothing by the clock.

const peerTestKey = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"

type peerProcess struct {
	*exec.Cmd
	t      *testing.T
	folder string
	pad    io.Writer
	stdout bytes.Buffer
	stderr *bufio.Scanner
}

func startPeer(t *testing.T, args ...string) *peerProcess {
	return startListener(t, append([]string{"peer", "--timeout", "1m"}, args...)...)
}

// startListener starts a command, the first argument, in a folder of its own.
func startListener(t *testing.T, args ...string) *peerProcess {
	p := &peerProcess{t: t, folder: t.TempDir()}
	p.Cmd = exec.CommandContext(t.Context(), "snesbench", slices.Insert(args, 1, "--out", p.folder)...)
	p.Env, p.Stdout = append(os.Environ(), udp.KeyVariable+"="+peerTestKey), &p.stdout
	p.pad, p.stderr = fixtures.Must(p.StdinPipe()), bufio.NewScanner(fixtures.Must(p.StderrPipe()))
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

func startHost(t *testing.T, args ...string) (host *peerProcess, connect string) {
	host = startPeer(t, append(args, "--listen", "127.0.0.1:0")...)
	return host, "--connect=" + strings.Fields(host.await("listening on"))[2]
}

// await returns the next line of standard error that has the text.
func (p *peerProcess) await(text string) string {
	p.t.Helper()
	for p.stderr.Scan() {
		if p.t.Log(p.stderr.Text()); strings.Contains(p.stderr.Text(), text) {
			return p.stderr.Text()
		}
	}
	p.t.Fatalf("the peer never said %q", text)
	return ""
}

func (p *peerProcess) mustExit(want status) {
	p.t.Helper()
	for p.stderr.Scan() {
		p.t.Log(p.stderr.Text())
	}
	if err := p.Wait(); p.ProcessState.ExitCode() != int(want) {
		p.t.Fatalf("%v, want status %d", err, want)
	}
}

func (p *peerProcess) mustHaveLogged(want telemetry.Outcome) telemetry.Summary {
	p.t.Helper()
	log := fixtures.Must(rundir.Open(p.folder))
	defer log.Close()
	summary := fixtures.Must(log.Summarize())
	if summary.Outcome != want || summary.Reason == telemetry.ErrTruncated.Error() || bytes.Contains(log.Header().Config, []byte(peerTestKey[:16])) {
		p.t.Fatalf("the log says %s (%s), want %s and no key", summary.Outcome, summary.Reason, want)
	}
	return summary
}

func mustRun(t *testing.T, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := execute(t.Context(), args, &stdout, &stderr); status != statusSuccess {
		t.Fatalf("%v: status %d\n%s%s", args, status, &stdout, &stderr)
	}
	return stdout.Bytes()
}

func TestPeersPlayFromAStateAfterARefusal(t *testing.T) {
	t.Parallel()
	state := filepath.Join(t.TempDir(), "fight.state")
	mustRun(t, "play", "--bots", "--frames", "10", "--save-state", state)
	host, connect := startHost(t, "--frames=12", "--load-state", state, "--json")

	refused := startPeer(t, connect, "--frames=13")
	refused.await("the starting state is none here")
	refused.mustExit(statusCheckFailed)
	host.await("--frames is 12 here and 13 there; still listening")

	guest := startPeer(t, connect, "--frames=12", "--load-state", state, "--profile=combined")
	guest.mustExit(statusSuccess)
	host.mustExit(statusSuccess)
	var result udp.Result
	if err := json.Unmarshal(host.stdout.Bytes(), &result); err != nil || !bytes.Equal(host.stdout.Bytes(), fixtures.Must(os.ReadFile(filepath.Join(host.folder, rundir.Summary)))) {
		t.Fatalf("the output is not summary.json: %v", err)
	}
	sum := result.FinalChecksum.String()
	offline := mustRun(t, "play", "--bots", "--frames=12", "--load-state", filepath.Join(guest.folder, rundir.StartState))
	if text := guest.stdout.String(); !bytes.Contains(offline, []byte(sum)) || !strings.Contains(text, sum+" on both peers") || !strings.Contains(text, result.MatchID) {
		t.Errorf("want %s of match %s in\n%s\n%s", sum, result.MatchID, text, offline)
	}
	mustRun(t, "diff", host.folder, guest.folder)
}

func TestThreePlayersAndASpectatorWithItsOwnKey(t *testing.T) {
	t.Parallel()
	flags := []string{"--sim=arena", "--players=3", "--spectators=1", "--frames=30", "--drop-after=50s"}
	playersKey, watchKey := filepath.Join(t.TempDir(), "play.key"), filepath.Join(t.TempDir(), "watch.key")
	if err := os.WriteFile(playersKey, []byte(peerTestKey), 0o600); err != nil {
		t.Fatal(err)
	}
	mustRun(t, "keygen", "--spectator-of", playersKey, watchKey)
	host, connect := startHost(t, flags...)
	guest := func(more ...string) *peerProcess {
		return startPeer(t, slices.Concat(flags, more, []string{connect})...)
	}

	impostor := guest("--key-file", watchKey)
	impostor.await("add --spectate")
	impostor.mustExit(statusUnfinished)
	spectator := guest("--key-file", watchKey, "--spectate")
	host.await("is a spectator")

	var offline struct {
		Sum string `json:"final_checksum"`
	}
	if err := json.Unmarshal(mustRun(t, "play", "--bots", "--sim=arena", "--players=3", "--frames=30", "--json"), &offline); err != nil {
		t.Fatal(err)
	}
	for _, p := range []*peerProcess{guest(), guest(), spectator, host} {
		p.mustExit(statusSuccess)
		if text := p.stdout.String(); !strings.Contains(text, "final checksum "+offline.Sum) || !strings.Contains(text, "; 3: bot") {
			t.Errorf("want %s in\n%s", offline.Sum, text)
		}
		mustRun(t, "replay", p.folder)
	}
}

func TestPeersExplainADesync(t *testing.T) {
	t.Parallel()
	flags := []string{"--sim=arena", "--frames=20", "--inject-desync=frame=7,field=fighter2.health"}
	host, connect := startHost(t, flags...)
	for _, p := range []*peerProcess{startPeer(t, append(flags, connect)...), host} {
		p.mustExit(statusCheckFailed)
		p.mustHaveLogged(telemetry.Desync)
		if text := p.stdout.String(); !strings.Contains(text, "peer 1 and peer 2 first differ") || !strings.Contains(text, "snesbench diff "+p.folder) {
			t.Error(text)
		}
	}
}

func TestAPadOnStandardInputAndCtrlC(t *testing.T) {
	t.Parallel()
	host, connect := startHost(t, "--sim=arena", "--duration=1h", "--inputs=-", "--input-delay=0")
	// The tap waits for frame 0, and the bad line tells the test that it has been played.
	_, _ = io.WriteString(host.pad, "9000\r\nstop\n")
	guest := startPeer(t, connect, "--sim=arena", "--duration=1h")
	host.await("standard input: line 2")
	if err := host.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	host.mustExit(statusInterrupted)
	host.mustHaveLogged(telemetry.Interrupted)
	guest.await("peer 1 left")
	guest.mustExit(statusUnfinished)
	if guest.mustHaveLogged(telemetry.Timeout).Frames > 0 && fixtures.Must(store.Inputs(guest.folder)).At(0)[0] != 0x9000 {
		t.Error("the guest did not get the host's tap")
	}
}

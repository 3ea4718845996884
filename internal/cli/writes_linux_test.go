package cli

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
)

// The system's own limit on a file's size also stops a write that passes package files by.
func TestAFullDiskCostsNoFile(t *testing.T) {
	eachWriter(t, func(t *testing.T, w writer) {
		older := folderContents()
		for blocks := 0; ; blocks = 4*blocks + 1 {
			limit := fmt.Sprintf(`trap '' XFSZ; ulimit -f %d; exec snesbench "$@"`, blocks)
			got, _, said := finish(exec.CommandContext(t.Context(), "sh", append([]string{"-c", limit, "sh"}, w.args(w.newer)...)...))
			if got == statusSuccess && blocks > 0 {
				return
			}
			w.mustHaveFailedCleanly(t, fmt.Sprint(blocks, " blocks"), got, said, older)
		}
	})
}

func TestARunKeepsItsFolderUntilAHangUpEndsItCleanly(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("the tests run under nohup")
	}
	folder := t.TempDir()
	first := startLongRun(t, folder)
	var said bytes.Buffer
	got := execute(t.Context(), []string{"run", "--sim=arena", "--frames=10", "--seed=7", "--force", "--out", folder}, io.Discard, &said)
	if got != statusFailure || !strings.Contains(said.String(), "is writing to "+folder+": choose another --out") {
		t.Errorf("a second run: status %d, %s", got, &said)
	}
	_ = first.Process.Signal(syscall.SIGHUP) // the status tells
	if _ = first.Wait(); first.ProcessState.ExitCode() != int(statusInterrupted) {
		t.Fatal(first.ProcessState)
	}
	if text := mustRun(t, "replay", folder); !bytes.Contains(text, []byte("same figures")) {
		t.Errorf("%s", text)
	}
}

func TestPeersThatShareAFolderFailBeforeTheHandshake(t *testing.T) {
	t.Parallel()
	flags := []string{"--sim=arena", "--frames=10"}
	host, connect := startHost(t, flags...)
	startPeer(t, append(flags, connect, "--force", "--out", host.folder)...).mustExit(statusFailure)
	// Nobody has joined, so the host still takes a guest.
	startPeer(t, append(flags, connect)...).mustExit(statusSuccess)
	host.mustExit(statusSuccess)
}

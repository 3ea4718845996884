package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// startLongRun returns once the match is under way.
func startLongRun(t *testing.T, out string) *exec.Cmd {
	t.Helper()
	run := exec.CommandContext(t.Context(), "snesbench", "run", "--sim", "arena", "--profile", "combined", "--duration", "10h", "--out", out)
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	const someFrames = 20_000 // bytes
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if info, err := os.Stat(filepath.Join(out, rundir.Events)); err == nil && info.Size() > someFrames {
			break
		}
	}
	return run
}

func TestASignalThatArrivesTwiceDoesNotKill(t *testing.T) {
	run := startLongRun(t, t.TempDir())
	for until := time.Now().Add(100 * time.Millisecond); time.Now().Before(until); time.Sleep(100 * time.Microsecond) {
		_ = run.Process.Signal(syscall.SIGTERM)
	}
	if err := run.Wait(); run.ProcessState.ExitCode() != 130 {
		t.Errorf("%v, want status 130", err)
	}
}

func TestASignalLeavesALogThatSaysInterrupted(t *testing.T) {
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 130, syscall.SIGKILL: -1} {
		out := t.TempDir()
		run := startLongRun(t, out)
		if err := run.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if err := run.Wait(); run.ProcessState.ExitCode() != want {
			t.Errorf("%v: %v, want status %d", signal, err, want)
		}
		log, err := rundir.Open(out)
		if err != nil {
			t.Fatal(err)
		}
		summary, err := log.Summarize()
		_ = log.Close()
		_, noSummary := os.Stat(filepath.Join(out, rundir.Summary))
		killed, cut := signal == syscall.SIGKILL, summary.Reason == telemetry.ErrTruncated.Error()
		if err != nil || summary.Outcome != telemetry.Interrupted || summary.Frames == 0 || cut != killed || (noSummary != nil) != killed {
			t.Errorf("%v: %s after %d frames (%s), %v, %v", signal, summary.Outcome, summary.Frames, summary.Reason, err, noSummary)
		}
	}
}

func TestAFailedWriteEndsTheRun(t *testing.T) {
	out := t.TempDir()
	run := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 40; exec snesbench run --sim arena --duration 1h --out "$0"`, out)
	text, _ := run.CombinedOutput()
	_, noSummary := os.Stat(filepath.Join(out, rundir.Summary))
	if run.ProcessState.ExitCode() != 1 || !strings.Contains(string(text), ".jsonl.zst: file too large") || noSummary == nil {
		t.Errorf("%v, summary: %v\n%s", run.ProcessState, noSummary, text)
	}
}

func TestAnHoursMatchStaysUnder100MiB(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	for _, game := range []string{"arena", "snes"} {
		t.Run(game, func(t *testing.T) {
			run := exec.CommandContext(t.Context(), "snesbench", "run", "--sim", game, "--profile", "combined", "--duration", "1h", "--out", t.TempDir())
			if text, err := run.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			peakMiB := run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
			t.Logf("peak resident size: %d MiB", peakMiB)
			if peakMiB >= 100 {
				t.Fail()
			}
		})
	}
}

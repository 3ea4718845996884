package cli

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/replay"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func TestEitherSideOfARealMatchReplays(t *testing.T) {
	t.Parallel()
	flags := []string{"--sim=arena", "--frames=30", "--checksum-interval=10", "--profile=combined", "--bot=masher"}
	host, connect := startHost(t, flags...)
	guest := startPeer(t, append(flags, connect)...)
	guest.mustExit(statusSuccess)
	host.mustExit(statusSuccess)
	want := host.mustHaveLogged(telemetry.Completed).FinalChecksum
	for _, sides := range [][]string{{host.folder}, {guest.folder}, {guest.folder, host.folder}} {
		var got replay.Result
		args := []string{"replay", "--json", "--screenshot", filepath.Join(t.TempDir(), "last.png")}
		if err := json.Unmarshal(mustRun(t, append(args, sides...)...), &got); err != nil || got.FinalChecksum != want || got.Checksums != 3*len(sides) {
			t.Errorf("%d sides: %+v, %v, want %s", len(sides), got, err, want)
		}
	}
}

// The built-in game's hour takes minutes, and is left out.
func TestReplayMemoryDoesNotGrowWithTheLog(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	peakMiB := func(length time.Duration) int64 {
		folder := t.TempDir()
		snesbench := func(args ...string) int64 {
			command := exec.CommandContext(t.Context(), "snesbench", args...)
			if text, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			return int64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10) //nolint:unconvert // 32 bits on some hosts
		}
		snesbench("run", "--sim=arena", "--profile=combined", "--duration", length.String(), "--out", folder)
		return snesbench("replay", folder)
	}
	const noiseMiB = 8
	short, long := peakMiB(5*time.Minute), peakMiB(time.Hour)
	t.Logf("peak resident size: %d MiB for five minutes, %d MiB for an hour", short, long)
	if long > short+noiseMiB {
		t.Fail()
	}
}

package cli

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// sweepCommand plays an arena recipe, which it keeps in a folder of its own.
func sweepCommand(t *testing.T, recipe, out string, more ...string) *exec.Cmd {
	path := filepath.Join(t.TempDir(), "recipe.toml")
	if err := os.WriteFile(path, []byte("sim = 'arena'\nprofile = 'combined'\n"+recipe), 0o666); err != nil {
		t.Fatal(err)
	}
	return exec.CommandContext(t.Context(), "snesbench", append([]string{"sweep", path, "--out", out}, more...)...)
}

func TestASweepKilledAtRandomMomentsEndsTheSame(t *testing.T) {
	recipe, rounds := "frames = 300\nseeds = 6\ninput_delay = '0..2'\n[[grid]]\n[[grid]]\nkeep = 'summaries'", 1
	if fixtures.Long() {
		recipe, rounds = recipe+"\nseeds = 100\n[[grid]]\nduration = '90s'\nkeep = 'timings'", 20
	}
	calm, began := t.TempDir(), time.Now()
	wantTable := fixtures.Must(sweepCommand(t, recipe, calm).Output())
	wantDigests := fixtures.Must(os.ReadFile(filepath.Join(calm, sweepdir.DigestsFile)))
	took, moments, kills := time.Since(began), rand.New(rand.NewPCG(1, 2)), 0

	for round := range rounds {
		out := t.TempDir()
		// The fuse grows, so that the sweep ends however slow the host becomes.
		for fuse := took / 10; ; fuse += fuse / 8 {
			var table, diagnostics bytes.Buffer
			sweep := sweepCommand(t, recipe, out, "--jobs", fmt.Sprint(1+moments.IntN(4)))
			sweep.Stdout, sweep.Stderr = &table, &diagnostics
			if err := sweep.Start(); err != nil {
				t.Fatal(err)
			}
			signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGTERM}[moments.IntN(3)]
			timer := time.AfterFunc(time.Duration(moments.Int64N(int64(fuse))), func() { _ = sweep.Process.Signal(signal) })
			err := sweep.Wait()
			timer.Stop()
			if code := sweep.ProcessState.ExitCode(); code == -1 || code == int(statusInterrupted) {
				kills++
				continue
			}
			digests, _ := os.ReadFile(filepath.Join(out, sweepdir.DigestsFile))
			if err != nil || !bytes.Equal(digests, wantDigests) || !bytes.Equal(table.Bytes(), wantTable) {
				t.Fatalf("round %d: %v\n%s%s", round, err, &diagnostics, &table)
			}
			folder := fixtures.Must(sweepdir.Open(out))
			if err := folder.EachRun(folder.CheckLog); err != nil {
				t.Fatal(err)
			}
			break
		}
	}
	t.Logf("%d sweeps survived %d kills", rounds, kills)
}

func TestSweepMemoryDoesNotGrowWithTheRuns(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	for name, recipes := range map[string][2]string{
		"seeds":    {"input_delay = '0..1'\nseeds = 500", "input_delay = '0..1'\nseeds = 50000"},
		"settings": {"seeds = 1\ndelay = '1..10ms'\nskew_ppm = '1..100'", "seeds = 1\ndelay = '1..100ms'\nskew_ppm = '1..1000'"},
	} {
		var peakKiB [2]int64
		for i, recipe := range recipes {
			sweep := sweepCommand(t, "frames = 120\nkeep = 'summaries'\n"+recipe, t.TempDir())
			if err := sweep.Run(); err != nil {
				t.Fatal(err)
			}
			peakKiB[i] = int64(sweep.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on some hosts
		}
		t.Logf("more %s: %d KiB for 1,000 runs, %d KiB for 100,000", name, peakKiB[0], peakKiB[1])
		// The collector's highest peak is a little higher in a hundred times as many cycles.
		if peakKiB[1] > peakKiB[0]*5/4 {
			t.Fail()
		}
	}
}

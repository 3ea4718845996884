//go:build planted

package cli

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fuzz"
)

// runInProcess runs a command line, requires its status and returns its standard output.
func runInProcess(t *testing.T, want status, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if got := execute(t.Context(), args, &stdout, &stderr); got != want {
		t.Fatalf("%s: status %d, want %d\n%s", strings.Join(args, " "), got, want, &stderr)
	}
	return stdout.String()
}

func TestFuzzFindsPlantedBugs(t *testing.T) {
	for _, c := range []struct {
		bug    string
		kind   fuzz.Kind
		status status
	}{
		{"silent-stalls", fuzz.Stuck, statusUnfinished},
		{"drop-early-checksums", fuzz.Unchecked, statusCheckFailed},
		{"ignore-delays", fuzz.UnevenSplit, statusCheckFailed},
		{"short-rollback", fuzz.FalseDesync, statusCheckFailed},
	} {
		t.Run(c.bug, func(t *testing.T) {
			t.Chdir(t.TempDir())
			t.Setenv("SNESBENCH_PLANT", c.bug)
			text := runInProcess(t, statusCheckFailed, "fuzz", "--runs", "300", "--json")
			if alone := runInProcess(t, statusCheckFailed, "fuzz", "--runs", "300", "--json", "--jobs", "1"); alone != text {
				t.Errorf("one job finds\n%s\nand all cores\n%s", alone, text)
			}
			var result fuzz.Result
			if err := json.Unmarshal([]byte(text), &result); err != nil {
				t.Fatal(err)
			}
			failure := result.Failures[0]
			t.Logf("match %d: %s", failure.Run, failure.Command)
			if failure.Kind != c.kind || len(failure.Command) >= len(failure.Original) {
				t.Errorf("found %+v", failure)
			}
			repeat := strings.Fields(strings.ReplaceAll(failure.Command, "'", ""))[1:]
			runInProcess(t, c.status, repeat...)
			t.Setenv("SNESBENCH_PLANT", "")
			runInProcess(t, statusSuccess, repeat...)
		})
	}
}

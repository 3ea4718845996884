//go:build planted

package cli

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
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

var argument = regexp.MustCompile(`'[^']*'|\S+`)

func TestFuzzFindsPlantedBugs(t *testing.T) {
	// A bug may break several promises, and the seed decides which is found first.
	const seed = "1"
	for _, c := range []struct {
		bug    string
		kind   fuzz.Kind
		status status
		// mended is the status without the bug.
		mended status
	}{
		{"silent-stalls", fuzz.Stuck, statusUnfinished, statusSuccess},
		{"drop-early-checksums", fuzz.Unchecked, statusCheckFailed, statusSuccess},
		{"ignore-delays", fuzz.UnevenSplit, statusCheckFailed, statusSuccess},
		{"short-rollback", fuzz.FalseDesync, statusCheckFailed, statusSuccess},
		{"hasty-leave", fuzz.FalseDesync, statusCheckFailed, statusSuccess},
		{"guessed-join", fuzz.FalseDesync, statusCheckFailed, statusSuccess},
		{"stale-resync", fuzz.Relapse, statusCheckFailed, statusCheckFailed},
	} {
		t.Run(c.bug, func(t *testing.T) {
			t.Chdir(t.TempDir())
			t.Setenv("SNESBENCH_PLANT", c.bug)
			text := runInProcess(t, statusCheckFailed, "fuzz", "--runs", "1000", "--seed", seed, "--json")
			if alone := runInProcess(t, statusCheckFailed, "fuzz", "--runs", "1000", "--seed", seed, "--json", "--jobs", "1"); alone != text {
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
			repeat := argument.FindAllString(failure.Command, -1)[1:]
			for i := range repeat {
				repeat[i] = strings.Trim(repeat[i], "'")
			}
			if text := runInProcess(t, c.status, repeat...); slices.Contains(repeat, "--require") && !strings.Contains(text, "not met") {
				t.Errorf("with the bug:\n%s", text)
			}
			t.Setenv("SNESBENCH_PLANT", "")
			if text := runInProcess(t, c.mended, repeat...); strings.Contains(text, "not met") {
				t.Errorf("without the bug:\n%s", text)
			}
		})
	}
}

package sweepdir

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/fixtures"
)

func TestFormat1StillOpens(t *testing.T) {
	folder := fixtures.Must(Open("testdata/v1"))
	if err := folder.CheckDigests(); err != nil {
		t.Error(err)
	}
	if err := folder.EachRun(folder.CheckLog); err != nil {
		t.Error(err)
	}
	var got []string
	err := folder.EachCell(figure.All(), func(cell *Cell) error {
		lag := cell.Figures["input_lag_ms"]
		got = append(got, fmt.Sprint(cell.Axes, cell.Runs, " ", lag.Worse.Format(1), " ", lag.Change.Format(1)))
		return nil
	})
	want := "map[input_delay:1] 2 16.6 = -; map[input_delay:3] 2 49.9 = 33.3 ="
	if err != nil || strings.Join(got, "; ") != want || folder.Title != "A sample" {
		t.Errorf("%q: %q, %v", folder.Title, got, err)
	}
}

func TestOtherManifestsAreRefused(t *testing.T) {
	for text, want := range map[string]string{`{"format":2,"axes":7}`: "use a newer one", `{"format":1}`: "does not describe", `{`: "unexpected end"} {
		path := t.TempDir()
		if err := os.WriteFile(filepath.Join(path, ManifestFile), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestSlicesShareOutEveryRunOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		owners, of := make([]int, rapid.IntRange(1, 50).Draw(t, "runs")), rapid.IntRange(1, 60).Draw(t, "of")
		for number := 1; number <= of; number++ {
			shard := fixtures.Must(ParseShard(fmt.Sprintf("%d/%d", number, of)))
			for n := range shard.Size(len(owners)) {
				owners[shard.Index(n)]++
			}
		}
		for index, count := range owners {
			if count != 1 {
				t.Fatalf("run %d is in %d slices", index, count)
			}
		}
	})
}

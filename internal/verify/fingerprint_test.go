package verify

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/fixtures"
)

func TestAFileThatInflatesHugelyIsRefusedInLittleMemory(t *testing.T) {
	const start = `{"type":"snesbench fingerprint","version":1,`
	encoder := fixtures.Must(zstd.NewWriter(nil))
	pack := func(text string) []byte { return encoder.EncodeAll([]byte(text), nil) }
	column := `{"sums":"` + strings.Repeat("0", files.MiB) + `"},`
	for name, c := range map[string]struct {
		before, filler, after string
		mib                   int
		want                  string
	}{
		"a log":             {`{"type":"header"}` + "\n" + `{"reason":"`, "a", `"}`, 6000, "not a fingerprint"},
		"a shorter log":     {`{"type":"header"}` + "\n" + `{"reason":"`, "a", `"}`, 60, "not a fingerprint"},
		"one endless text":  {start + `"inputs":"`, "0", `"}`, 6000, "larger than"},
		"one long column":   {start + `"inputs":"`, "0", `"}`, 80, "not all of one length"},
		"a long title":      {start + `"chips":[{"sums":"00000000"}],"game":{"title":"`, "a", `"}}`, 80, "larger than"},
		"escaped quotes":    {start + `"game":{"title":"`, `\"`, `"}}`, 600, "larger than"},
		"spaces":            {start, " ", `"seed":1}`, 200, "larger than"},
		"many empty chips":  {start + `"chips":[`, "{},", `{}]}`, 200, "larger than"},
		"many long columns": {start + `"chips":[`, column, `{}]}`, 200, "not all of one length"},
		"too many columns":  {start + `"chips":[`, column, `{}]}`, 6000, "larger than"},
	} {
		t.Run(name, func(t *testing.T) {
			mib := pack(strings.Repeat(c.filler, max(1, files.MiB/len(c.filler))))
			path := filepath.Join(t.TempDir(), "huge")
			if err := os.WriteFile(path, slices.Concat(pack(c.before), bytes.Repeat(mib, c.mib), pack(c.after)), 0o666); err != nil {
				t.Fatal(err)
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := ReadFingerprint(path)
			runtime.ReadMemStats(&after)
			if used := (after.TotalAlloc - before.TotalAlloc) / files.MiB; err == nil || !strings.Contains(err.Error(), c.want) || used > 50 {
				t.Errorf("want %q, got %v after %d MiB", c.want, err, used)
			}
		})
	}
}

func TestAFingerprintWithLongTextsOpensWhole(t *testing.T) {
	f, path := fixtures.Must(ReadFingerprint("testdata/v1.fingerprint")), filepath.Join(t.TempDir(), "long")
	f.Start.State, f.Start.SRAM = make([]byte, 5*files.MiB), []byte("save")
	f.Game.Title = strings.Repeat(`"a\`, 50_000)
	if err := f.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	got := fixtures.Must(ReadFingerprint(path))
	if got.Game.Title != f.Game.Title || !bytes.Equal(got.Start.State, f.Start.State) || !slices.Equal(got.Inputs, f.Inputs) {
		t.Error("it came back changed")
	}
}

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
)

// ran is the events of a test that logs some lines. One that crashed has no verdict.
func ran(name, verdict string, lines ...string) []event {
	events := []event{{"run", "p", name, ""}, {"output", "p", name, "=== RUN   " + name + "\n"}}
	for _, line := range lines {
		events = append(events, event{"output", "p", name, "    a_test.go:7: " + line + "\n"})
	}
	if verdict == "" {
		return events
	}
	return append(events, event{"output", "p", name, "--- DONE: " + name + "\n"}, event{verdict, "p", name, ""})
}

func TestTheCount(t *testing.T) {
	const rom, trace = "roms/a.sfc", "traces/b.txt"
	usesROM, usesTrace := fixtures.UseMark+rom, fixtures.UseMark+trace
	fine := ran("TestFine", "pass")
	for name, c := range map[string]struct {
		events  [][]event
		present []string
		ok      bool
		want    string
	}{
		"nothing ran":       {want: "0 passed, 0 failed, 0 skipped"},
		"a skip says why":   {[][]event{fine, ran("TestA", "skip", "needs x", "skipped: no cache")}, nil, true, "skipped 1: no cache\n"},
		"skipped, then run": {[][]event{ran("TestA", "skip"), ran("TestA", "pass")}, nil, true, "1 passed, 0 failed, 0 skipped"},
		"failed, then run":  {[][]event{fine, ran("TestA", "fail"), ran("TestA", "pass")}, nil, false, "1 passed, 1 failed, 0 skipped"},
		"a crash":           {[][]event{fine, ran("TestA", "", "panic")}, nil, false, "FAILED: p TestA\n"},
		"a broken build":    {[][]event{fine, {{Action: "fail", Package: "q"}}}, nil, false, "FAILED: q\n"},
		"used data":         {[][]event{ran("TestROMs/a", "pass", usesROM), ran("TestB", "pass", usesTrace)}, []string{rom, trace}, true, "roms: 1 present, 1 used"},
		"a used folder":     {[][]event{ran("TestB", "pass", fixtures.UseMark+"traces")}, []string{trace}, true, "traces: 1 present, 1 used"},
		"data, then a skip": {[][]event{fine, ran("TestB", "skip", usesTrace)}, []string{trace}, false, "1 passed, 1 failed, 1 skipped"},
		"a ROM only opened": {[][]event{ran("TestHeaders", "pass", usesROM)}, []string{rom}, false, "FAILED: roms/a.sfc is present"},
	} {
		var events, shown, out bytes.Buffer
		for _, e := range slices.Concat(c.events...) {
			events.Write(fixtures.Must(json.Marshal(e)))
		}
		if ok := fixtures.Must(read(&events, &shown)).count(&out, c.present); ok != c.ok || !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: %v, with\n%s", name, ok, &out)
		}
		if name == "a crash" && !strings.Contains(shown.String(), "panic") || c.ok && shown.Len() > 0 {
			t.Errorf("%s shows %q", name, &shown)
		}
	}
}

func TestWhatIsPresent(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"shared/movies/a.bk2", "shared/movies/README.md", "shared/cases/x", "vectors/cpu.zst", "roms/in.sfc", "roms/extra.sfc", "table"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte("name\ttier\nin.sfc\tcore\nout.sfc\tcore\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got := fixtures.Must(presentData("shared", "vectors", "roms", "table"))
	if want := []string{"movies/a.bk2", "roms/in.sfc", "vectors/cpu.zst"}; !slices.Equal(got, want) {
		t.Errorf("%v, not %v", got, want)
	}
}

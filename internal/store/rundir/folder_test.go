package rundir

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

type contents = map[string]string

func folderWith(t *testing.T, all contents) string {
	path := t.TempDir()
	for name, text := range all {
		if err := os.WriteFile(filepath.Join(path, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func contentsOf(path string) contents {
	all := contents{}
	for _, entry := range fixtures.Must(os.ReadDir(path)) {
		all[entry.Name()] = string(fixtures.Must(os.ReadFile(filepath.Join(path, entry.Name()))))
	}
	return all
}

func TestAnOlderRunGivesWayOnlyToAFinishedOne(t *testing.T) {
	older := contents{
		Summary: `{"outcome":"desync","game":{"sim":"snes","sram_sha256":"` + sim.Digest([]byte("save")) + `"}}`,
		Events:  "log", StartSRAM: "save", "peer2-frame17.state": "state",
	}
	theirs := contents{StartState: "not the run's start", "events.jsonl": "copy", "notes.txt": "notes"}
	maps.Copy(older, theirs)
	path := folderWith(t, older)
	if taken, _ := errors.AsType[*files.TakenError](Check(path, false, sim.Start{})); taken == nil || !taken.Replaceable {
		t.Fatalf("without force: %v", taken)
	}

	folder := fixtures.Must(Claim(path, true, sim.Start{SRAM: []byte("other")}))
	err := errors.Join(folder.Begin(), fixtures.Must(folder.CreateLog(telemetry.Header{})).Close(), files.Write(filepath.Join(path, "peer1-frame3.state"), nil))
	if folder.Close(); err != nil || !maps.Equal(contentsOf(path), older) {
		t.Fatalf("an unfinished run left %q (%v)", contentsOf(path), err)
	}

	folder = fixtures.Must(Claim(path, true, sim.Start{}))
	err = errors.Join(folder.Begin(), folder.Finish("new"))
	theirs[Summary] = "\"new\"\n"
	if folder.Close(); err != nil || !maps.Equal(contentsOf(path), theirs) {
		t.Errorf("a finished run left %q (%v)", contentsOf(path), err)
	}
}

func TestForceTakesNoFileOfTheUsers(t *testing.T) {
	for _, name := range []string{Summary, StartState, "peer1-frame3.state"} {
		theirs := contents{name: `{"mine":true}`}
		path := folderWith(t, theirs)
		_, err := Claim(path, true, sim.Start{State: []byte("start")})
		if taken, _ := errors.AsType[*files.TakenError](err); taken == nil || taken.Replaceable || !maps.Equal(contentsOf(path), theirs) {
			t.Errorf("%s: %v, and it left %q", name, err, contentsOf(path))
		}
	}
}

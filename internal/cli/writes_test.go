package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/fixtures"
)

// writer is a command line that writes files. Its words older and newer make
// those differ between the playing that leaves the older files and the one that fails.
type writer struct {
	command, older, newer string
	// grows is set if a failure leaves what was done, for the command to resume.
	grows bool
}

var writers = map[string]writer{
	"play":           {command: "play --bots --screenshot a.png --wav a.wav --picture-crcs a.crcs --save-inputs a.txt --save-state a.state --dump oam=a.bin", older: "--frames 1", newer: "--frames 2"},
	"inside":         {command: "play --trace-cpu a.txt --trace-frames 0 --watch health --watch-out b.txt", older: "--frames 1", newer: "--frames 3 --region pal --trace-frames 2"},
	"play a test":    {command: "play --sim arena --bots --contact-sheet a.png", older: "--frames 1", newer: "--frames 2"},
	"play by hand":   {command: "play --sim arena --web --frames 0 --save-inputs a.txt --save-state a.state", older: "--inputs ../one", newer: "--inputs ../one --input-offset 1"},
	"play on":        {command: "play --sim arena --bots --frames 5 --save-state a.state", newer: "--load-state a.state"},
	"replay":         {command: "replay ../one --screenshot a.png --save-inputs a.txt --save-state a.state", older: "--to 5"},
	"video":          {command: "replay ../one --peer 1 --video a.mp4 --save-inputs a.txt", older: "--to 1", newer: "--to 2"},
	"run":            {command: "run --sim arena --load-state ../start.state --out r --force", older: "--frames 10", newer: "--frames 20"},
	"sweep":          {command: "sweep ../recipe.toml --jobs 1", older: "--out older", newer: "--out newer", grows: true},
	"merge":          {command: "sweep merge ../swept", older: "--out older", newer: "--out newer", grows: true},
	"csv":            {command: "export --force --out tables ../one", newer: "../swept"},
	"parquet":        {command: "export --force --format parquet --out tables ../one", older: "--timings", newer: "../swept"},
	"observations":   {command: "export --force --observe picture --out tables ../one", older: "--every 7", newer: "--every 9"},
	"elastic":        {command: "export --force --format elastic --out tables ../one", newer: "../swept"},
	"dataset":        {command: "export --force --out a.tar.zst ../one", newer: "../swept"},
	"report":         {command: "report --out a.html ../one", older: "--title older"},
	"fingerprint":    {command: "verify --sim arena --write a.fingerprint", older: "--frames 10", newer: "--frames 20"},
	"means":          {command: "sweep ../recipe.toml --out ../swept --csv a.csv", older: "--figures fps"},
	"compare":        {command: "compare ../swept ../swept --csv a.csv", older: "--figures fps"},
	"verified state": {command: "verify --against ../one.fingerprint --save-state a.state", older: "--frames 1", newer: "--frames 2"},
	"link":           {command: "link --listen 0 --to 9 --duration 1ms --out l --force", older: "--seed 1"},
	"link tables":    {command: "export --force --format parquet --out tables ../linked", newer: "../one"},
	"keygen":         {command: "keygen", older: "older.key", newer: "newer.key"},
}

func (w writer) args(more string) []string { return strings.Fields(w.command + " " + more) }

// eachWriter runs a test for each writer, in a folder that holds its older files.
func eachWriter(t *testing.T, test func(t *testing.T, w writer)) {
	root := t.TempDir()
	t.Chdir(root)
	if err := os.WriteFile("recipe.toml", []byte("sim = 'arena'\nframes = 10\nseeds = 2"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{
		"run --sim arena --frames 20 --out one", "sweep recipe.toml --out swept", "link --listen 0 --to 9 --duration 1ms --out linked",
		"play --sim arena --frames 3 --save-state start.state", "verify --sim arena --frames 5 --write one.fingerprint",
	} {
		mustSucceed(t, strings.Fields(command)...)
	}
	for name, w := range writers {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath("ffmpeg"); name == "video" && (err != nil || !fixtures.Long()) {
				t.Skip("needs ffmpeg, and the long suite")
			}
			if err := os.Mkdir(name, 0o777); err != nil {
				t.Fatal(err)
			}
			t.Chdir(name)
			mustSucceed(t, w.args(w.older)...)
			test(t, w)
		})
	}
}

// folderContents has every file under the working folder, hidden ones included.
func folderContents() map[string]string {
	contents := map[string]string{}
	_ = filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			contents[path] = string(fixtures.Must(os.ReadFile(path)))
		}
		return err
	})
	return contents
}

// mustHaveFailedCleanly also removes what a command that resumes has left, once it has resumed.
func (w writer) mustHaveFailedCleanly(t *testing.T, when string, got status, said string, older map[string]string) {
	t.Helper()
	if got != statusFailure || strings.Contains(said, ".snesbench-") || strings.Contains(said, ".partial") {
		t.Fatalf("%s: status %d, and it said: %s", when, got, said)
	}
	if w.grows {
		mustSucceed(t, w.args(w.newer)...)
		if digests := filepath.Join("newer", "digests.txt"); folderContents()[digests] != older[filepath.Join("older", "digests.txt")] {
			t.Fatalf("%s: the sweep resumed to other results", when)
		}
		_ = os.RemoveAll("newer") // a failure shows below
	}
	if now := folderContents(); !maps.Equal(now, older) {
		maps.DeleteFunc(now, func(path, text string) bool { was, ok := older[path]; return ok && was == text })
		t.Fatalf("%s: of %d older files, it changed or added %v", when, len(older), slices.Sorted(maps.Keys(now)))
	}
}

// failingStep is a variable that makes one step of writing fail, in the snesbench that the tests run.
const (
	failingStep = "SNESBENCH_TEST_FAILING_STEP"
	failureMark = "failing on purpose"
)

func init() {
	failing, err := strconv.ParseInt(os.Getenv(failingStep), 10, 64)
	if err != nil {
		return
	}
	var steps atomic.Int64
	files.Fault = func(step, path string) error {
		if steps.Add(1) != failing {
			return nil
		}
		fmt.Println(failureMark, step, path)
		return errors.New("the disk failed")
	}
}

// finish runs a command to its end.
func finish(command *exec.Cmd) (_ status, stdout, stderr string) {
	var out, said strings.Builder
	command.Stdout, command.Stderr = &out, &said
	_ = command.Run() // the status tells
	return status(command.ProcessState.ExitCode()), out.String(), said.String()
}

func mustSucceed(t *testing.T, args ...string) {
	t.Helper()
	if got, _, said := finish(exec.CommandContext(t.Context(), "snesbench", args...)); got != statusSuccess {
		t.Fatalf("%q: status %d, %s", args, got, said)
	}
}

func TestEachWriteMayFail(t *testing.T) {
	stride := 3
	if fixtures.Long() {
		stride = 1
	}
	eachWriter(t, func(t *testing.T, w writer) {
		older := folderContents()
		for step := 1; ; step += stride {
			t.Setenv(failingStep, strconv.Itoa(step))
			got, stdout, said := finish(exec.CommandContext(t.Context(), "snesbench", w.args(w.newer)...))
			t.Setenv(failingStep, "")
			_, when, failed := strings.Cut(stdout, failureMark)
			if !failed {
				if got != statusSuccess || step == 1 || maps.Equal(folderContents(), older) {
					t.Errorf("with no failure in %d steps: status %d, %s", step-1, got, said)
				}
				t.Logf("%d steps", step-1)
				return
			}
			if !strings.Contains(said, "the disk failed") {
				t.Errorf("%s: it said: %s", when, said)
			}
			w.mustHaveFailedCleanly(t, when, got, said, older)
		}
	})
}

package cli

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// expand FROM TO copies a file, with the script's variables filled in.
func init() {
	scriptCommands["expand"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o666))
	}
}

// quietly requires a command to succeed without a warning.
func quietly(t *testing.T, command string) {
	t.Helper()
	var out, said strings.Builder
	if got := execute(t.Context(), strings.Fields(command), &out, &said); got != statusSuccess || said.Len() > 0 {
		t.Fatalf("%s: status %d, %s", command, got, &said)
	}
}

func TestTheTableOfConfirmedInputsIsWhatWasPlayed(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, flags := range map[string]string{"two": "", "group": "--players 3 --leave peer=2,at=1s --drop-after 200ms"} {
		mustSucceed(t, strings.Fields("run --sim arena --profile combined --frames 150 --out "+name+" "+flags)...)
		quietly(t, "export --format parquet --force --out tables "+name)
		type row struct {
			Frame  int64 `parquet:"frame,optional"`
			Input1 int64 `parquet:"input1,optional"`
			Input2 int64 `parquet:"input2,optional"`
		}
		var want []row
		for frame, words := range fixtures.Must(store.Inputs(name)).Frames {
			want = append(want, row{int64(frame), int64(words[0]), int64(words[1])})
		}
		if got := fixtures.Must(parquet.ReadFile[row]("tables/confirmed_inputs.parquet")); len(got) != 150 || !slices.Equal(got, want) {
			t.Errorf("%s: %v, not %v", name, got, want)
		}
	}
}

func TestAxesWithUnitsHaveNumbersBesideThem(t *testing.T) {
	t.Chdir(t.TempDir())
	recipe := "sim = 'arena'\nframes = 2\nseeds = 1\nkeep = 'summaries'\nloss = ['0%', '12.5%']\ndelay = ['0.1s', '500us']\nrate = ['0', '1mbit']"
	if err := os.WriteFile("recipe.toml", []byte(recipe), 0o666); err != nil {
		t.Fatal(err)
	}
	mustSucceed(t, "sweep", "recipe.toml", "--out", "swept")
	quietly(t, "export swept --out a.csv")
	rows := fixtures.Must(csv.NewReader(strings.NewReader(string(fixtures.Must(os.ReadFile("a.csv"))))).ReadAll())
	at := slices.Index(rows[0], "delay")
	got := fmt.Sprintf("%q", [][]string{rows[0][at:][:6], rows[1][at:][:6], rows[16][at:][:6]})
	const want = `[["delay" "delay_ms" "loss" "axis_loss_pct" "rate" "rate_kbps"] ["0.1s" "100" "0%" "0" "0" ""] ["500us" "0.5" "12.5%" "12.5" "1mbit" "1000"]]`
	if got != want {
		t.Error(got)
	}
}

func TestALogOfTheGoAPINeedsNoSummary(t *testing.T) {
	t.Chdir(t.TempDir())
	mustSucceed(t, "run", "--sim=arena", "--frames=60", "--out", "ours")
	write := func(folder string, whole bool) {
		ours := fixtures.Must(rundir.Open("ours"))
		defer ours.Close()
		_ = os.Mkdir(folder, 0o777) // Create tells
		file := fixtures.Must(os.Create(filepath.Join(folder, rundir.Events)))
		defer file.Close()
		log := fixtures.Must(telemetry.NewWriter(file, telemetry.Header{Game: "pong", Config: json.RawMessage(`{"mine":1}`)}))
		defer log.Close()
		if err := ours.Each(telemetry.SinkFunc(func(r *telemetry.Record) error {
			if !whole && r.Type == telemetry.TypeEnd {
				return nil
			}
			return log.Emit(r)
		})); err != nil {
			t.Fatal(err)
		}
	}
	write("whole", true)
	for _, command := range []string{
		"report whole", "export whole", "export whole --format parquet", "export whole --format elastic", "export whole --out a.tar.zst", "report a.tar.zst",
	} {
		quietly(t, command)
	}
	write("cut", false)
	if set := fixtures.Must(store.Find(t.Context(), []string{"cut"})); len(set.Warnings) != 1 {
		t.Errorf("a log without its end: %q", set.Warnings)
	}
}

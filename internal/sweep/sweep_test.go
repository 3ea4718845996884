package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/internal/sweep/recipe"
)

const small = `
sim = "arena"
frames = 90
seeds = 3
profile = "combined"
input_delay = [0, 2]
`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func tryLoad(t *testing.T, text string) (*Plan, error) {
	path := filepath.Join(t.TempDir(), "recipe.toml")
	check(t, os.WriteFile(path, []byte(text), 0o666))
	return Load(t.Context(), path)
}

func load(t *testing.T, text string) *Plan { return fixtures.Must(tryLoad(t, text)) }

func play(t *testing.T, p *Plan, path string, shard sweepdir.Shard, jobs int) *sweepdir.Folder {
	t.Helper()
	folder, err := p.Run(t.Context(), Options{Folder: path, Shard: shard, Jobs: jobs})
	check(t, err)
	return folder
}

func sameFiles(t *testing.T, got, want string) {
	t.Helper()
	read := func(root string) map[string]string {
		files := map[string]string{}
		check(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[name] = string(fixtures.Must(os.ReadFile(filepath.Join(root, name))))
			}
			return err
		}))
		return files
	}
	if !maps.Equal(read(got), read(want)) {
		t.Errorf("%s differs from %s", got, want)
	}
}

func TestJobsAndSlicesChangeNothing(t *testing.T) {
	p := load(t, small)
	whole := play(t, p, t.TempDir(), sweepdir.Whole, 1)
	sameFiles(t, play(t, p, t.TempDir(), sweepdir.Whole, 5).Path, whole.Path)
	for _, of := range []int{1, 4, 7} { // with 7, one slice is empty
		var parts []string
		for number := of; number > 0; number-- {
			parts = append(parts, play(t, p, t.TempDir(), sweepdir.Shard{Number: number, Of: of}, 2).Path)
		}
		out := t.TempDir()
		fixtures.Must(Merge(t.Context(), out, parts))
		sameFiles(t, out, whole.Path)

		check(t, os.RemoveAll(sweepdir.LogPath(out, 1)))
		check(t, os.Truncate(filepath.Join(out, sweepdir.RunsFile), 7000))
		fixtures.Must(Merge(t.Context(), out, parts))
		sameFiles(t, out, whole.Path)
	}
}

func TestResumingPlaysOnlyWhatIsNotWhole(t *testing.T) {
	p := load(t, small)
	whole := play(t, p, t.TempDir(), sweepdir.Whole, 2)
	lines := bytes.SplitAfter(fixtures.Must(os.ReadFile(filepath.Join(whole.Path, sweepdir.RunsFile))), []byte("\n"))
	two := string(bytes.Join(lines[:2], nil))
	log := "runs/r000001/events.jsonl.zst"
	for name, c := range map[string]struct {
		file, content string
		left          int
	}{
		"nothing played":       {sweepdir.RunsFile, "", 6},
		"half a line":          {sweepdir.RunsFile, two + string(lines[2][:100]), 4},
		"no end of line":       {sweepdir.RunsFile, two + strings.TrimSpace(string(lines[2])), 4},
		"zeros of a power cut": {sweepdir.RunsFile, two + "\x00\x00" + string(lines[2][2:]), 4},
		"a line twice":         {sweepdir.RunsFile, two + string(lines[1]), 4},
		"half a log":           {log, string(fixtures.Must(os.ReadFile(filepath.Join(whole.Path, log)))[:900]), 1},
		"an empty summary":     {"runs/r000004/summary.json", "", 1},
		"half the digests":     {".snesbench-KILLED.partial", "abc", 0},
	} {
		t.Run(name, func(t *testing.T) {
			path := t.TempDir()
			check(t, os.CopyFS(path, os.DirFS(whole.Path)))
			check(t, os.Remove(filepath.Join(path, sweepdir.DigestsFile)))
			check(t, os.WriteFile(filepath.Join(path, c.file), []byte(c.content), 0o666))
			fixtures.Must(p.Run(t.Context(), Options{Folder: path, Shard: sweepdir.Whole, Jobs: 2, Begin: func(_, left int) func(int, float64) {
				if left != c.left {
					t.Errorf("%d runs to play, want %d", left, c.left)
				}
				return func(int, float64) {}
			}}))
			sameFiles(t, path, whole.Path)
		})
	}
}

func TestAnInterruptedMatchIsNoResult(t *testing.T) {
	p, path := load(t, strings.Replace(small, "seeds = 3", "seeds = 100\nkeep = 'summaries'", 1)), t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := p.Run(ctx, Options{Folder: path, Shard: sweepdir.Whole, Jobs: 2, Begin: func(int, int) func(int, float64) {
		_, err := p.Run(ctx, Options{Folder: path, Shard: sweepdir.Whole, Jobs: 1})
		refused(t, err, "or sweep is writing")
		return func(int, float64) { cancel() }
	}})
	_, unfinished := Judge(fixtures.Must(sweepdir.Open(path)), nil)
	if !errors.Is(err, context.Canceled) || !errors.Is(unfinished, sweepdir.ErrUnfinished) {
		t.Fatal(err, unfinished)
	}
	sameFiles(t, play(t, p, path, sweepdir.Whole, 2).Path, play(t, p, t.TempDir(), sweepdir.Whole, 2).Path)
}

func TestOtherSweepsAreRefused(t *testing.T) {
	p, other, revised := load(t, small), load(t, small+"loss = '3%'"), load(t, small)
	revised.Manifest.Games[0].Revision++
	rebuilt := load(t, small)
	changed := maps.Clone(probes[1])
	changed["prediction_limit"] = "7"
	rebuilt.Manifest.Netcode = fixtures.Must(probeNetcode(t.Context(), []recipe.Settings{probes[0], changed}))
	slice := func(p *Plan, number, of int) string {
		return play(t, p, t.TempDir(), sweepdir.Shard{Number: number, Of: of}, 1).Path
	}
	first, second, cut, edited := slice(p, 1, 2), slice(p, 2, 2), slice(p, 2, 2), slice(p, 2, 2)
	check(t, os.Truncate(filepath.Join(cut, sweepdir.RunsFile), 3000))
	runs := filepath.Join(edited, sweepdir.RunsFile)
	check(t, os.WriteFile(runs, bytes.Replace(fixtures.Must(os.ReadFile(runs)), []byte(`"stalls":0`), []byte(`"stalls":1`), 1), 0o666))
	for want, parts := range map[string][]string{
		"missing slice 2 of 2":     {first},
		"slice 1/2 is doubled":     {first, second, first},
		"in different ways":        {first, slice(p, 2, 3)},
		"another recipe":           {first, slice(other, 2, 2)},
		"another machine revision": {first, slice(revised, 2, 2)},
		"another build":            {first, slice(rebuilt, 2, 2)},
		"is unfinished":            {first, cut},
		"one of them was changed":  {first, edited},
		"not a sweep's folder":     {first, t.TempDir()},
	} {
		out := filepath.Join(t.TempDir(), "out")
		_, err := Merge(t.Context(), out, parts)
		if refused(t, err, want); sweepdir.Is(out) {
			t.Errorf("%s: the merge began", want)
		}
	}
	for want, p := range map[string]*Plan{"another recipe": other, "another machine revision": revised, "another build": rebuilt, "holds slice 1/2, not 2/2": p} {
		_, err := p.Run(t.Context(), Options{Folder: first, Shard: sweepdir.Shard{Number: 2, Of: 2}, Jobs: 1})
		refused(t, err, want)
	}
	_, err := p.Run(t.Context(), Options{Folder: filepath.Dir(p.Recipe.Path), Shard: sweepdir.Whole, Jobs: 1})
	refused(t, err, "would be overwritten")
}

func TestTheFingerprintCoversAllThatDecidesTheRuns(t *testing.T) {
	fingerprint := func(text string) string { return load(t, text).Manifest.Fingerprint }
	seen := map[string]bool{fingerprint(small): true}
	for _, change := range [][2]string{
		{"seeds = 3", "seeds = '2..4'"}, {"90", "91"}, {"[0, 2]", "[2, 0]"}, {"combined", "lan"},
		{"sim", "keep = 'summaries'\nsim"}, {"sim", "title = 'T'\nsim"}, {"sim", "region = 'pal'\nsim"},
	} {
		sum := fingerprint(strings.Replace(small, change[0], change[1], 1))
		if seen[sum] {
			t.Errorf("%q is not covered", change[1])
		}
		seen[sum] = true
	}
	if fingerprint("# a comment\nrequire = 'stalls<1'"+small) != fingerprint(small) {
		t.Error("a comment or a requirement changes the fingerprint")
	}
}

func TestMeansPairBySeedAndLeaveOutTimeouts(t *testing.T) {
	const seeds = 12
	folder := play(t, load(t, fmt.Sprintf(`
sim = "arena"
frames = 200
seeds = %d
keep = "summaries"
timeout = "200ms"
loss = "70%%"
delay = ["0ms", "20ms"]
input_delay = [0, 1, 2]`, seeds)), t.TempDir(), sweepdir.Whole, 2)
	rollbacks := fixtures.Must(figure.Named("rollbacks"))
	values := map[int]map[uint64]float64{}
	check(t, folder.EachRun(func(run *sweepdir.Run) error {
		if values[run.Cell] == nil {
			values[run.Cell] = map[uint64]float64{}
		}
		if run.Outcome == "completed" {
			values[run.Cell][run.Seed] = float64(max(run.Peers[0].Rollbacks, run.Peers[1].Rollbacks))
		}
		return nil
	}))
	partlyPaired := 0
	check(t, folder.EachCell([]figure.Figure{rollbacks}, func(cell *sweepdir.Cell) error {
		own, sum, change, pairs := values[cell.Cell], 0.0, 0.0, 0
		for seed, value := range own {
			sum += value
			if base, ok := values[cell.Cell/3*3][seed]; ok && cell.Cell%3 > 0 {
				change, pairs = change+value-base, pairs+1
			}
		}
		got := cell.Figures["rollbacks"]
		if cell.Timeouts != seeds-len(own) || got.Change.N != pairs ||
			math.Abs(got.Worse.Mean*float64(len(own))-sum)+math.Abs(got.Change.Mean*float64(pairs)-change) > 1e-3 {
			t.Errorf("%+v, but the sum is %v, and the change %v in %d pairs", cell, sum, change, pairs)
		}
		if pairs > 0 && pairs < seeds {
			partlyPaired++
		}
		return nil
	}))
	if partlyPaired == 0 {
		t.Errorf("no cell has both time-outs and pairs: %v", values)
	}
}

func TestBadMatchesAreRefusedBeforeAnyPlays(t *testing.T) {
	for text, want := range map[string]string{
		`input_dealy = 1`:                     `unknown setting "input_dealy"`,
		`input_delay = [1, 900]`:              "with input_delay 900",
		`input_delay = "0-3"`:                 "write an axis as a list",
		`loss = "1%, 2%"`:                     "write an axis as a list",
		`delay = 40`:                          "delay",
		`duration = 90`:                       "duration",
		`rom = "absent.sfc"`:                  "absent.sfc",
		`bot = "a,b,c"`:                       "one each",
		`trace_one_way = true`:                "needs trace",
		`input_offset = 3`:                    "needs inputs",
		`profile = [{ name = "x" }]`:          "a key of its own",
		"seeds = 9000000\nloss = ['0', '1%']": "limit of 10000000 runs",
	} {
		_, err := tryLoad(t, text)
		refused(t, err, want)
	}
}

func TestOurRecipesLoad(t *testing.T) {
	runs := map[string]int{}
	for _, path := range fixtures.Must(filepath.Glob(filepath.Join(fixtures.Root(t), "datasets", "*.toml"))) {
		p, err := Load(t.Context(), path)
		check(t, err)
		runs[p.Recipe.Name()] = p.Manifest.Runs
	}
	if want := 11*2*4*20 + 11; runs["reference"] != want {
		t.Errorf("%v: want %d runs in the reference", runs, want)
	}
}

func TestProgressWeighsARunByItsWork(t *testing.T) {
	var shares []float64
	p := load(t, "seeds = 1\nframes = 2\nkeep = 'summaries'\nsim = ['arena', 'snes']")
	fixtures.Must(p.Run(t.Context(), Options{Folder: t.TempDir(), Shard: sweepdir.Whole, Jobs: 1, Begin: func(int, int) func(int, float64) {
		return func(_ int, share float64) { shares = append(shares, share) }
	}}))
	if len(shares) != 2 || shares[0] > 0.01 || shares[1] != 1 {
		t.Errorf("done after the arena and the SNES: %v", shares)
	}
}

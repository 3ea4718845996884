package verify

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/arena"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/sim/simtest"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/clock"
)

func bots(seed uint64, frames int) []sim.Inputs {
	style := fixtures.Must(bot.Load(bot.Default))
	return playback.Bots([]bot.Style{style, style}, seed).List(frames)
}

// flawed is an arena that damages its state on frames for which flaw holds.
type flawed struct {
	sim.Instance
	arena.Backend
	flaw    func(f *flawed, shown bool) bool
	options sim.Options
	// ran and loaded are outside the state, as a careless emulator's caches are.
	ran    int
	loaded bool
}

func (f flawed) PowerOn(options sim.Options) (sim.Simulation, error) {
	f.Instance, f.options = arena.New(), options
	return &f, nil
}

func (f *flawed) Load(slot int) error {
	f.loaded = true
	return f.Instance.Load(slot)
}

func (f *flawed) Advance(inputs sim.Inputs, shown bool) error {
	f.ran++
	err := f.Instance.Advance(inputs, shown)
	if f.flaw(f, shown) {
		err = errors.Join(err, f.FlipBit("fighter2.wins", 4))
	}
	return err
}

func (f *flawed) frame() byte { return fixtures.Must(f.Memory("wram"))[0] }

func TestEachCheckFindsItsOwnFlawAndNoOther(t *testing.T) {
	const at = 10 // the first state to differ
	for name, flaw := range map[string]func(*flawed, bool) bool{
		"silent":    func(f *flawed, shown bool) bool { return !shown },
		"reference": func(f *flawed, _ bool) bool { return f.options.Reference },
		"rollback":  func(f *flawed, _ bool) bool { return f.loaded },
		"restore":   func(f *flawed, _ bool) bool { return f.ran == 1 },
	} {
		game := arena.Open(clock.NTSC)
		game.HasReference = true
		game.Backend = flawed{flaw: func(f *flawed, shown bool) bool { return f.frame() == at && flaw(f, shown) }}
		report := fixtures.Must(Run(t.Context(), Job{
			Game: game, Inputs: bots(1, 30), Checks: []string{"silent", "reference", "rollback", "restore"},
			Folder: func() (string, error) { return t.TempDir(), nil },
		}))
		if report.Passed || !slices.Equal(report.Failures(), []string{name}) {
			t.Fatalf("a flaw for %s failed %v", name, report.Failures())
		}
		e := report.Checks[slices.IndexFunc(report.Checks, func(c Check) bool { return c.Name == name })].Explanation
		want := sim.Difference{Chip: "fighter2", Field: "fighter2.wins", A: "0x00000000", B: "0x00000010"}
		if e.Frames.From != at || e.Frames.To != at || !slices.Equal(e.Differences, []sim.Difference{want}) || len(e.States) != 2 {
			t.Errorf("%s: %+v at %v", name, e, e.Frames)
		}
	}
}

func TestOutputIsToldFromState(t *testing.T) {
	state := []chipColumn{{"cpu", words{1, 2, 3}}}
	a := &trace{Chips: state, Pictures: words{1, 2}, Sounds: words{1, 2}, woven: []bool{false, true}}
	b := &trace{Chips: state, Pictures: words{1, 9}, Sounds: words{1, 2}, woven: []bool{false, false}}
	if found := compare(a, b, true); found != nil {
		t.Errorf("an interlaced picture was held against a restored machine: %v", found)
	}
	e := outline([2]string{"a", "b"}, compare(a, b, false))
	if e.Summary != "a and b first differ at frame 1, in picture" || !strings.Contains(e.Notes[0], "every state agrees") {
		t.Errorf("%+v", e)
	}
}

func TestGoldens(t *testing.T) {
	for _, kind := range []sim.Kind{sim.Arena, sim.SNES} {
		t.Run(string(kind), func(t *testing.T) {
			report := fixtures.Must(Run(t.Context(), Job{Game: fixtures.Must(games.Open(sim.Source{Kind: kind})), Checks: []string{checkGolden}}))
			if check := report.Checks[0]; check.Verdict != Passed {
				t.Errorf("%+v\nIf the change is meant, raise the revision and run `just refresh goldens`.", check.Explanation)
			}
			if want := fixtures.Must(golden(kind)); !slices.Equal(sim.FirstWords(want.Frames()), bots(want.Seed, len(want.Inputs))) {
				t.Error("the default bots have changed, so `play --bots` no longer repeats the golden run; run `just refresh goldens`")
			}
		})
	}
}

func TestVersion1FingerprintOpensAndNoDamagedCopyMisleads(t *testing.T) {
	file := fixtures.Must(os.ReadFile("testdata/v1.fingerprint"))
	f := fixtures.Must(parseFingerprint(file))
	if len(sim.FirstWords(f.Frames())) != 20 || f.Game.Kind != sim.Arena || f.Seed != 4242 || f.Chips[0].Name != "match" {
		t.Fatalf("%+v", f)
	}
	for i := 0; i < len(file); i += 7 {
		damaged := slices.Clone(file)
		damaged[i] ^= 0x10
		if _, err := parseFingerprint(file[:i]); err == nil {
			t.Fatalf("accepted when cut at byte %d", i)
		}
		if got, err := parseFingerprint(damaged); err == nil && compare(&got.trace, &f.trace, false) != nil {
			t.Fatalf("damage at byte %d would be taken for a desync", i)
		}
	}
}

func TestFingerprintsThatCannotBeUsedSayWhy(t *testing.T) {
	for want, change := range map[string]func(*Fingerprint){
		"format 3":                     func(f *Fingerprint) { f.Version = 3 },
		"not a fingerprint":            func(f *Fingerprint) { f.Type = "header" },
		"not all of one length":        func(f *Fingerprint) { f.Chips[1].Sums = nil },
		"a different machine revision": func(f *Fingerprint) { f.Game.Revision = 999 },
	} {
		f, path := fixtures.Must(ReadFingerprint("testdata/v1.fingerprint")), filepath.Join(t.TempDir(), "changed")
		change(f)
		err := f.WriteFile(path)
		if err == nil {
			f, err = ReadFingerprint(path)
		}
		if err == nil {
			_, err = games.Reopen(f.Game, sim.Source{}, f.Start)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzFingerprint(f *testing.F) {
	f.Add(fixtures.Must(zstd.DecodeTo(nil, fixtures.Must(os.ReadFile("testdata/v1.fingerprint")))))
	f.Fuzz(func(t *testing.T, text []byte) {
		if got, err := parseFingerprint(zstd.EncodeTo(nil, text)); err == nil && len(sim.FirstWords(got.Frames())) != len(got.Pictures) {
			t.Fatal("columns of different lengths were accepted")
		}
	})
}

func TestAGameWithNoCapabilityIsVerified(t *testing.T) {
	job := Job{Game: simtest.Bare(), Inputs: bots(1, 30), Checks: []string{checkSilent, checkRollback, checkRestore, checkGolden}}
	if report := fixtures.Must(Run(t.Context(), job)); verdicts(report) != "-restore -golden" {
		t.Errorf("got %q", verdicts(report))
	}
}

func TestAFailedWriteKeepsTheOlderFile(t *testing.T) {
	job := Job{Game: arena.Open(clock.NTSC), Inputs: bots(1, 5), Checks: []string{checkSilent}}
	t.Cleanup(func() { files.Fault = nil })
	for name, write := range map[string]func(string) error{
		"fingerprint": fixtures.Must(Run(t.Context(), job)).Fingerprint.WriteFile,
		"state":       func(path string) error { _, err := SaveState(t.Context(), job, path); return err },
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte("older"), 0o666); err != nil {
			t.Fatal(err)
		}
		for failing := 1; ; failing++ {
			steps := 0
			files.Fault = func(string, string) error {
				if steps++; steps == failing {
					return errors.New("the disk is full")
				}
				return nil
			}
			err := write(path)
			kept := string(fixtures.Must(os.ReadFile(path))) == "older"
			if kept != (err != nil) || failing == 1 && !kept {
				t.Fatalf("%s, with step %d failing: %v, and the older file kept: %v", name, failing, err, kept)
			}
			if err == nil {
				break
			}
		}
	}
}

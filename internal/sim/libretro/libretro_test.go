package libretro_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/internal/sim/libretro/coretest"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
)

func TestMain(m *testing.M) { coretest.Main(m) }

// What the test core keeps where in its RAM.
const (
	ramResets  = 4
	ramContent = 5
	ramFrame   = 6
	faultFrame = 20
)

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := cmp.Or(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile("(?s)"+pattern).MatchString(err.Error()) {
		t.Fatalf("got error %v, want %s", err, pattern)
	}
}

func start(t testing.TB, source sim.Source) *libretro.Instance {
	t.Helper()
	game, err := games.Open(source)
	check(t, err)
	instance, err := game.New(sim.Options{})
	check(t, err)
	t.Cleanup(func() { check(t, instance.Close()) })
	return instance.(*libretro.Instance)
}

func play(instance sim.Instance, frames int, shown bool) (err error) {
	for frame := 0; frame < frames && err == nil; frame++ {
		err = instance.Advance(sim.Inputs{0x8000, 0x0100}, shown)
	}
	return err
}

func ram(instance sim.Instance) []byte { return fixtures.Must(instance.Memory("wram")) }
func sum(instance sim.Instance) uint64 { return fixtures.Must(instance.Checksum(sim.Live)) }

func TestDescription(t *testing.T) {
	source := coretest.Source(t, "TEST_PADS = Mask", "test_format=565")
	game, err := games.Open(source)
	check(t, err)
	d := game.Description
	if d.String() != "game (Test core 1.0, pal)" || d.ROMSHA256 != sim.Digest([]byte("toy")) ||
		d.Core.SHA256 != sim.Digest(fixtures.Must(os.ReadFile(source.Core.Path))) {
		t.Errorf("described as %+v, %+v", d, d.Core)
	}
	if got := d.Core.Args(); !slices.Equal(got, []string{"--core-option", "test_pads=mask"}) {
		t.Errorf("want only what is not a default, as the core spells it; got %q", got)
	}
	if game.Rate != (clock.Rate{Ticks: 49_750_000, Seconds: 1_000_000}) {
		t.Errorf("rate %v", game.Rate)
	}

	source.Core = sim.CoreSource{Path: coretest.Build(t, "-DBUILD=1", "-DOPTIONS=1")}
	if _, err := games.Reopen(d, source, sim.Start{}); err != nil {
		t.Errorf("another build, with the recorded options: %v", err)
	}
	source.Core.Options = map[string]string{"test_pads": "buttons"}
	_, err = games.Reopen(d, source, sim.Start{})
	if mismatch, _ := errors.AsType[*sim.MismatchError](err); mismatch == nil || mismatch.Theirs != "test_pads=mask" {
		t.Errorf("other options gave %v", err)
	}
}

func TestEveryFormOfOptions(t *testing.T) {
	for _, build := range [][]string{nil, {"-DBUILD=1", "-DOPTIONS=1"}, {"-DBY_PATH", "-DOPTIONS=2"}} {
		source := coretest.Source(t, "test_speed=2")
		source.Core.Path = coretest.Build(t, build...)
		_, err := games.Open(source)
		wantError(t, err, `no option "test_speed".*test_fault=none\s+test_format=565\s+test_pads=buttons`)
		source.Core.Options = map[string]string{"test_pads": "both"}
		_, err = games.Open(source)
		wantError(t, err, `no value "both" for test_pads.*mask`)
	}
}

func TestPixelFormatsGiveOnePicture(t *testing.T) {
	var crcs []uint32
	for _, format := range []string{"565", "1555", "8888"} {
		core := start(t, coretest.Source(t, "test_format="+format))
		check(t, play(core, 5, true))
		picture := fixtures.Must(core.Picture())
		pixels := libretro.AppendBGR555(nil, picture)
		if picture.Width != 6 || picture.Height != 3 || !slices.Equal(pixels[:3], []uint16{0x001f, 0x03e0, 0x7c00}) || picture.RGB(0)>>24 != 0 {
			t.Errorf("%s: %+v", format, picture)
		}
		crcs = append(crcs, picture.CRC())
	}
	if len(slices.Compact(crcs)) != 1 {
		t.Errorf("CRCs differ: %x", crcs)
	}
}

func TestOutputIsOfTheLastShownFrame(t *testing.T) {
	core := start(t, coretest.Source(t, "test_fault=dupe"))
	check(t, play(core, 1, true))
	first := fixtures.Must(core.Picture()).CRC()
	check(t, play(core, 1, true))
	if !core.Repeated() {
		t.Error("the second frame is a duplicate")
	}
	check(t, play(core, 2, false))
	if fixtures.Must(core.Picture()).CRC() != first {
		t.Error("a duplicate or a silent frame changed the picture")
	}
	if got := fixtures.Must(core.Sound()); !slices.Equal(got, []int16{2, -1, 2, -2, 3, -3, 4, -4}) || core.SampleRate() != 199 {
		t.Errorf("sound %v at %d Hz", got, core.SampleRate())
	}
	check(t, play(core, 1, true))
	if fixtures.Must(core.Picture()).CRC() == first {
		t.Error("a new picture did not arrive")
	}
}

func TestBothWaysOfReadingAPad(t *testing.T) {
	for _, way := range []string{"buttons", "mask"} {
		core := start(t, coretest.Source(t, "test_pads="+way))
		// B and Up are libretro's 0 and 4; A and R its 8 and 11.
		check(t, core.Advance(sim.Inputs{0x8800 | input.Reset, 0x0090}, false))
		if got := ram(core); binary.NativeEndian.Uint32(got) != 0x0900_0011 || got[ramResets] != 1 {
			t.Errorf("%s: % x", way, got[:ramContent])
		}
	}
}

func TestSkipHintsAndExclusions(t *testing.T) {
	for name, c := range map[string]struct {
		settings sim.CoreSettings
		agree    bool
	}{
		"plain":      {sim.CoreSettings{}, false},
		"draw all":   {sim.CoreSettings{DrawAll: true}, true},
		"RAM":        {sim.CoreSettings{RAMOnly: true}, true},
		"the byte":   {sim.CoreSettings{Exclude: sim.ByteRanges{{First: 16, Last: 16}}}, true},
		"all around": {sim.CoreSettings{Exclude: sim.ByteRanges{{First: 0, Last: 15}, {First: 17, Last: 1 << 20}}}, false},
	} {
		source := coretest.Source(t, "test_fault=count-drawn")
		source.Core.CoreSettings = source.Core.Or(c.settings)
		core := start(t, source)
		check(t, core.Save(0), play(core, 3, true))
		drawn := sum(core)
		check(t, core.Load(0), play(core, 3, false))
		if agree := sum(core) == drawn; agree != c.agree {
			t.Errorf("%s: agreement is %v", name, agree)
		}
	}
}

func TestBatchWithAGrowingState(t *testing.T) {
	core := start(t, coretest.Source(t, "test_fault=grow"))
	advance := rollback.Op{Kind: rollback.OpAdvance, Inputs: [2]uint16{0x80, 0}}
	save, checksum := rollback.Op{Kind: rollback.OpSave, Slot: 1}, rollback.Op{Kind: rollback.OpChecksum, Slot: 1}
	before := core.StateSize()
	sums, err := core.Run([]rollback.Op{
		{Kind: rollback.OpSave}, advance, save, checksum, advance, save, checksum, {Kind: rollback.OpLoad}, advance, save, checksum,
	}, nil)
	check(t, err)
	if len(sums) != 3 || sums[0] == sums[1] || sums[0] != sums[2] || core.StateSize() != before+100 {
		t.Errorf("sums %x, size %d from %d", sums, core.StateSize(), before)
	}
	_, err = core.Run([]rollback.Op{advance, {Kind: rollback.OpLoad, Slot: 5, Frame: 9}, advance}, nil)
	wantError(t, err, "frame 9: .*slot 5")
}

func TestStatesMoveBetweenProcesses(t *testing.T) {
	source := coretest.Source(t)
	a, b := start(t, source), start(t, source)
	check(t, play(a, 7, false))
	if ram(b)[ramFrame] != 0 {
		t.Fatal("two instances share their globals")
	}
	file, before := fixtures.Must(a.Export(sim.Live)), sum(b)
	bare := fixtures.Must(libretro.ParseState(file)).Bytes
	wantError(t, b.Import(bare[:40]), "refused to load")
	wantError(t, b.Import(libretro.State{Core: "Other", Bytes: bare}.File()), "of the core Other")
	if sum(b) != before {
		t.Error("a refused state changed the core")
	}
	for _, form := range [][]byte{file, bare} {
		check(t, play(b, 1, false), b.Import(form))
		if sum(b) != sum(a) {
			t.Error("the state did not arrive")
		}
	}
	check(t, b.FlipBit("wram.data[0x20]", 3), b.FlipBit("state[12]", 0))
	wantError(t, b.FlipBit("ram[64]", 0), "past the end")
	wantError(t, b.FlipBit("cpu.a", 0), `such as ram\[0x12\]`)
	var fields []string
	for _, d := range fixtures.Must(games.DiffStates(file, fixtures.Must(b.Export(sim.Live)))) {
		fields = append(fields, d.Field+"="+d.B)
	}
	if want := []string{"ram[0x20]=08", "state[0xc]=01", "state[0x38]=08"}; !slices.Equal(fields, want) {
		t.Errorf("got %q, want %q", fields, want)
	}
}

func zipOf(t *testing.T, names ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range names {
		fixtures.Must(fixtures.Must(archive.Create(name)).Write([]byte("zipped")))
	}
	path := filepath.Join(t.TempDir(), "game.ZIP")
	check(t, archive.Close(), os.WriteFile(path, data.Bytes(), 0o666))
	return path
}

func TestContentInMemoryAndByPath(t *testing.T) {
	for _, build := range [][]string{nil, {"-DBY_PATH", "-DOPTIONS=2"}} {
		source := coretest.Source(t)
		source.Core.Path, source.SRAM = coretest.Build(t, build...), source.ROM
		core := start(t, source)
		if ram(core)[ramContent] != 't' || !bytes.HasPrefix(fixtures.Must(core.Memory("sram")), []byte("toy\x00")) {
			t.Errorf("%v: the file or the cartridge RAM did not arrive", build)
		}
		source.ROM = zipOf(t, "readme.txt", "__MACOSX/._Game.bin", "../in/Game.BIN")
		if ram(start(t, source))[ramContent] != 'z' {
			t.Errorf("%v: the archive's file did not arrive", build)
		}
	}
}

func TestRefusals(t *testing.T) {
	write := func(text string) string {
		path := filepath.Join(t.TempDir(), "file.toy")
		check(t, os.WriteFile(path, []byte(text), 0o666))
		return path
	}
	fault := func(s *sim.Source, name string) { check(t, s.Core.SetOption("test_fault="+name)) }
	for pattern, spoil := range map[string]func(*sim.Source){
		`cannot save its state.*BIOS.*toy.bios is missing`: func(s *sim.Source) { fault(s, "bios") },
		`does not show its RAM`:                            func(s *sim.Source) { fault(s, "no-ram"); s.Core.RAMOnly = true },
		`refused the content \(it takes: toy, bin\)`:       func(s *sim.Source) { s.ROM = write("!") },
		`is empty`:                func(s *sim.Source) { s.ROM = write("") },
		`needs a game`:            func(s *sim.Source) { s.ROM = "" },
		`holds 2 files`:           func(s *sim.Source) { s.ROM = zipOf(t, "a.toy", "b.toy") },
		`16 bytes of that RAM`:    func(s *sim.Source) { s.SRAM = write("seventeen bytes!!") },
		`must be a shared librar`: func(s *sim.Source) { s.Core.Path = s.ROM },
		`is not a folder`:         func(s *sim.Source) { s.Core.System = s.ROM },
		`leaves none`:             func(s *sim.Source) { check(t, s.Core.Exclude.Set("0-9999")) },
		`lacks retro_run`:         func(s *sim.Source) { s.Core.Path = coretest.Build(t, "-Dretro_run=walk") },
	} {
		source := coretest.Source(t)
		spoil(&source)
		_, err := games.Open(source)
		wantError(t, err, pattern)
	}
}

func TestBIOSAndSlowStart(t *testing.T) {
	source := coretest.Source(t, "test_fault=bios")
	check(t, os.WriteFile(filepath.Join(filepath.Dir(source.ROM), "toy.bios"), nil, 0o666))
	start(t, source)
	source.Core.System = t.TempDir()
	_, err := games.Open(source)
	wantError(t, err, "BIOS")

	if frame := ram(start(t, coretest.Source(t, "test_fault=slow-start")))[ramFrame]; frame != 3 {
		t.Errorf("began at the core's frame %d, want the first at which it saves", frame)
	}
}

func TestDeathsNameTheCoreAndLeaveNothing(t *testing.T) {
	for fault, pattern := range map[string]string{
		"crash": `crashed \(.*about to crash$`, "exit": `crashed \(exit status 7\)`, "hang": `hung: no answer in 2s`, "shutdown": `asked to shut down`,
	} {
		source, temp := coretest.Source(t, "test_fault="+fault), t.TempDir()
		source.Core.Timeout = 2 * time.Second
		t.Run(fault, func(t *testing.T) {
			t.Setenv("TMPDIR", temp)
			core := start(t, source)
			check(t, play(core, faultFrame, true))
			for range 2 {
				wantError(t, play(core, 1, true), `the core Test core \(.*testcore.so\) `+pattern)
			}
		})
		if left := fixtures.Must(os.ReadDir(temp)); len(left) > 0 {
			t.Errorf("%s left %v", fault, left)
		}
	}
}

// BenchmarkHost sets the time of a drawn frame, as a caller sees it, beside the
// time inside the core's process. SNESBENCH_CORE names a SNES core.
func BenchmarkHost(b *testing.B) {
	path := os.Getenv("SNESBENCH_CORE")
	if path == "" {
		b.Skip("SNESBENCH_CORE is not set")
	}
	core := start(b, sim.Source{Core: sim.CoreSource{Path: path}})
	check(b, play(core, 300, false))
	var inside, trip, fetch []time.Duration
	for b.Loop() {
		began := time.Now()
		check(b, play(core, 1, true))
		ran := time.Now()
		fixtures.Must(core.Picture())
		fixtures.Must(core.Sound())
		took := core.Outcomes()[0].Took
		inside, trip, fetch = append(inside, took), append(trip, ran.Sub(began)-took), append(fetch, time.Since(ran))
	}
	// The first decile is of frames that no other program disturbed.
	decile := func(all []time.Duration) float64 { slices.Sort(all); return float64(all[len(all)/10]) }
	b.ReportMetric(decile(inside), "core-ns")
	b.ReportMetric(100*decile(trip)/decile(inside), "pipe-%")
	b.ReportMetric(100*decile(fetch)/decile(inside), "fetch-%")
}

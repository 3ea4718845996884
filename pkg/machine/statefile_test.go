package machine

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/snesbench/snesbench/game"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

func countingCartridge() *Cartridge {
	return program{}.poke(regNMITIMEN, enableNMI).forever().cartridge(program{}.op(opINC, 0, opRTI))
}

// resealed gives a changed state file a right sum again.
func resealed(file []byte) []byte {
	body := slices.Clone(file[:max(len(file)-stateSumSize, 0)])
	return binary.LittleEndian.AppendUint64(body, xxh3.Hash(body))
}

func TestBadStateFilesAreRefusedByCause(t *testing.T) {
	m := powerOn(t, countingCartridge(), Options{})
	good, pal := stateFileOf(t, m), clock.PAL
	changed := func(at int) []byte {
		file := slices.Clone(good)
		file[at] += 100
		return file
	}
	m.RunFrame(0, 0)
	before := m.Checksum()
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"not a state file", nil},
		{"not a state file", []byte("#!s9xsnp:0011\n")},
		{"cut short", good[:len(stateMagic)]},
		{"cut short", good[:len(good)/2]},
		{"cut short", resealed(good[:len(good)/2])},
		{"damaged", changed(len(good) / 2)},
		{"format 101", resealed(changed(len(stateMagic)))},
		{"machine revision", resealed(changed(len(stateMagic) + 4))},
		{"another ROM", stateFileOf(t, powerOn(t, program{}.cartridge(nil), Options{}))},
		{"--region pal", stateFileOf(t, powerOn(t, countingCartridge(), Options{Region: &pal}))},
	} {
		if err := m.LoadStateFile(c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if m.Checksum() != before {
		t.Error("a refused file changed the machine")
	}
}

func storedState(t *testing.T, name string) []byte {
	t.Helper()
	packed := fixtures.Must(os.ReadFile(filepath.Join("testdata", "format1", name+".state.zst")))
	return fixtures.Must(zstd.DecodeTo(nil, packed))
}

// The samples are never rewritten: a change to the state has to migrate them.
func TestStoredStateFilesOpenWhole(t *testing.T) {
	builtIn := fixtures.Must(ParseCartridge(game.ROM()))
	cartridges := map[string]*Cartridge{
		"game": builtIn, "sa1-swarm": testCartridge(t, "sa1-swarm"), "gsu-zoom": testCartridge(t, "gsu-zoom"),
	}
	for _, name := range []string{"dsp-series", "st010-series", "cx4-warp", "sdd1-stream", "spc7110-stream", "srtc-digits"} {
		cartridges[name] = parsed(t, fixtures.Must(os.ReadFile("testdata/cartridges/"+name+".sfc")))
	}
	for name, cartridge := range cartridges {
		file, m := storedState(t, name), powerOn(t, cartridge, Options{})
		if err := m.LoadStateFile(file); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		_, stored, _ := parseStateFile(file)
		_, loaded, _ := parseStateFile(stateFileOf(t, m))
		for _, want := range stored {
			if !slices.ContainsFunc(loaded, func(v state.Value) bool { return v.Name == want.Name && bytes.Equal(v.Data, want.Data) }) {
				t.Errorf("%s: %s was lost", name, want.Name)
			}
		}
	}
}

func TestAFlippedBitIsFoundInItsChip(t *testing.T) {
	m := powerOn(t, countingCartridge(), Options{})
	clean, sums := stateFileOf(t, m), m.NewSnapshot().Chips()
	for _, path := range []string{"cpu.a", "wram.data[0x1234]", "wram.data[0x1235]"} {
		if err := m.FlipBit(path, 2); err != nil {
			t.Fatal(err)
		}
	}
	got, err := DiffStateFiles(clean, stateFileOf(t, m))
	if want := []Difference{{"cpu", "cpu.a", 0, 1, 0, 4}, {"wram", "wram.data[0x1234]", 0x1234, 2, 0, 4}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v, want %+v", got, err, want)
	}
	for i, sum := range m.NewSnapshot().Chips() {
		if changed := sum != sums[i]; changed != (sum.Name == "cpu" || sum.Name == "wram") {
			t.Errorf("the checksum of %s changed: %v", sum.Name, changed)
		}
	}
}

// FuzzStateFile patches a good file and reseals it, so that the sum does not shield the parser.
func FuzzStateFile(f *testing.F) {
	m := powerOn(f, countingCartridge(), Options{})
	good := stateFileOf(f, m)
	f.Add(uint32(0), []byte{}, uint32(0))
	f.Add(uint32(65), []byte{0xff, 0, 1}, uint32(0))
	f.Add(uint32(76), []byte{0xff}, uint32(9))
	f.Fuzz(func(t *testing.T, at uint32, patch []byte, cut uint32) {
		file := slices.Clone(good)
		copy(file[at%uint32(len(file)):], patch)
		file = resealed(file[:uint32(len(file))-cut%uint32(len(file))])
		_, _ = DiffStateFiles(good, file)
		if m.LoadStateFile(file) != nil {
			return
		}
		m.RunFrame(0, 0)
		if err := m.LoadStateFile(stateFileOf(t, m)); err != nil {
			t.Errorf("the machine cannot load its own state: %v", err)
		}
	})
}

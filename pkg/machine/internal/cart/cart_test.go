package cart

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/clock"
)

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// dumpWith is noise with a header at the file offset of $FFB0, and a wrong checksum.
func dumpWith(size, at int, mode, chipset byte) []byte {
	dump := noise(mode, size)
	h := dump[at : at+headerSize]
	clear(h)
	copy(h[fieldTitle:], "TEST \xc3\xbd\xc4             ")
	h[fieldMapMode], h[fieldChipset], h[fieldROMSize], h[fieldRAMSize], h[fieldCountry] = mode, chipset, 9, 3, 2
	binary.LittleEndian.PutUint16(h[fieldReset:], 0x8000)
	copy(dump[at&^0x7FFF:], []byte{0x78, 0x18, 0xFB})
	return dump
}

type entry struct {
	name string
	data []byte
}

func zipped(t *testing.T, entries ...entry) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		f, err := w.Create(e.name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := f.Write(e.data); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestEveryWayOfKeepingAROMGivesTheSameImage(t *testing.T) {
	copier := make([]byte, copierHeaderSize)
	for _, c := range []struct {
		board Board
		dump  []byte
	}{
		{Board{Layout: LoROM}, dumpWith(32*kib, 0x7FB0, 0x20, 2)},
		{Board{Layout: LoROM}, dumpWith(96*kib+77, 0x7FB0, 0x30, 2)},
		{Board{Layout: LoROM}, dumpWith(64*kib+512, 0x7FB0, 0x20, 2)},
		{Board{Layout: LoROM}, dumpWith(128*kib, 0x7FB0, 'S', 0x03)}, // a title that runs over the map mode
		{Board{Layout: HiROM}, dumpWith(192*kib, 0xFFB0, 0x21, 2)},
		{Board{Layout: HiROM}, dumpWith(128*kib, 0xFFB0, 0x20, 2)}, // the wrong map mode
		{Board{ThroughChip, "SA-1"}, dumpWith(64*kib, 0x7FB0, 0x23, 0x35)},
		{Board{ThroughChip, "Super FX"}, dumpWith(64*kib, 0x7FB0, 0x20, 0x15)},
	} {
		for name, file := range map[string][]byte{
			"plain":  c.dump,
			"copier": slices.Concat(copier, c.dump),
			"zip":    zipped(t, entry{"readme.txt", []byte("hi")}, entry{"a/", nil}, entry{"a/GAME.SMC", slices.Concat(copier, c.dump)}),
			"mac":    zipped(t, entry{"__MACOSX/._g.sfc", copier}, entry{"._g.sfc", copier}, entry{"g.sfc", c.dump}),
			"bin":    zipped(t, entry{"readme", []byte("hi")}, entry{"g.bin", c.dump}),
			"twice":  zipped(t, entry{"g.sfc", c.dump}, entry{"copy of g.sfc", c.dump}),
		} {
			im, err := Parse(file)
			if err != nil {
				t.Fatalf("%v, %s: %v", c.board, name, err)
			}
			if im.Board != c.board || im.Title != "TEST ﾃｽﾄ" || im.Region != clock.PAL || im.RAMSize == 0 ||
				len(im.ROM)%PageSize != 0 || !bytes.Equal(im.ROM[:im.DumpSize], c.dump) {
				t.Errorf("%v, %s: got %v %q %v, %d bytes", c.board, name, im.Board, im.Title, im.Region, im.DumpSize)
			}
		}
	}
}

func TestOneEntryDetectsAChipBesideEitherLayout(t *testing.T) {
	for want, dump := range map[string][]byte{
		"LoROM with uPD7725": dumpWith(128*kib, 0x7FB0, 0x20, 0x05),
		"HiROM with uPD7725": dumpWith(128*kib, 0xFFB0, 0x21, 0x05),
	} {
		im, err := ParseWithFirmware(dump, noise(1, 8*kib))
		if err != nil {
			t.Fatal(err)
		}
		area, offset := im.Map(headerAddress + fieldChipset)
		if im.Board.String() != want || im.RAMSize != 8*kib || area != ROM || im.ROM[offset] != 0x05 {
			t.Errorf("%s: got %v, %d bytes of RAM, and the header at %#x of area %d", want, im.Board, im.RAMSize, offset, area)
		}
	}
}

func TestInterleavedHiROM(t *testing.T) {
	const half = 32 * kib
	dump := dumpWith(4*half, 0xFFB0, 0x21, 0)
	copy(dump[0x1000:], []byte{0x78, 0x18, 0xFB})
	sum := checksum(dump) + 2*0xFF
	binary.LittleEndian.PutUint32(dump[0xFFB0+fieldComplement:], uint32(sum)<<16|uint32(^sum))
	im, err := Parse(slices.Concat(dump[half:2*half], dump[3*half:], dump[:half], dump[2*half:3*half]))
	if err != nil || im.Board.Layout != HiROM || !bytes.Equal(im.ROM, dump) {
		t.Fatalf("not restored: %v", err)
	}
}

func TestExHiROMWithARepeatedHeader(t *testing.T) {
	dump := dumpWith(6*mib, 0x40FFB0, 0x35, 2)
	copy(dump[0x8000:0x10000], dump[0x408000:])
	if im, err := Parse(dump); err != nil || im.Board.Layout != ExHiROM {
		t.Fatalf("not ExHiROM: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	rom := dumpWith(32*kib, 0x7FB0, 0x20, 0)
	chip := func(chipset, subtype byte) []byte {
		dump := dumpWith(32*kib, 0x7FB0, 0x20, chipset)
		dump[0x7FB0+fieldSubtype] = subtype
		return dump
	}
	for want, file := range map[string][]byte{
		"empty":            nil,
		"16 MiB":           make([]byte, MaxROMSize+1),
		"no plausible":     make([]byte, 64*kib),
		"not a SNES ROM":   bytes.Repeat([]byte("0 text "), 20000),
		"whole .sfc":       rom[:20000],
		"7-Zip":            []byte("7z\xbc\xaf\x27\x1c"),
		"holds no":         zipped(t, entry{"a.txt", []byte("hi")}),
		"no SNES ROM":      zipped(t),
		`"a.sfc" and "b.`:  zipped(t, entry{"a.sfc", rom}, entry{"b.smc", chip(2, 0)}),
		"damaged":          zipped(t, entry{"a.sfc", rom})[:999],
		"larger than":      zipped(t, entry{"a.sfc", make([]byte, MaxROMSize+kib)}),
		"DSP-1":            chip(0x05, 0),
		"--core":           zipped(t, entry{"a.bin", chip(0xE3, 0)}),
		"Super Game Boy":   chip(0xE3, 0),
		"ST010":            chip(0xF6, 1),
		"ST018":            chip(0xF5, 2),
		"unknown type $77": chip(0xF4, 0x77),
	} {
		if _, err := Parse(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	for seed := range byte(200) {
		if _, err := Parse(noise(seed, 64*kib+int(seed)*8)); err == nil {
			t.Errorf("noise %d loads", seed)
		}
	}
}

func TestMap(t *testing.T) {
	for _, c := range []struct {
		layout   Layout
		rom, ram int
		address  uint32
		area     Area
		offset   int
	}{
		{LoROM, mib, 0, 0x018123, ROM, 0x8123},
		{LoROM, mib, 0, 0xC10123, ROM, 0x8123},
		{LoROM, mib, 0, 0x006000, None, 0},
		{LoROM, mib, 0, 0x7F8000, None, 0},
		{LoROM, 1280 * kib, 0, 0x388001, ROM, mib + 1},
		{LoROM, mib, 8 * kib, 0xF0A001, RAM, 1},
		{LoROM, 3 * mib, 8 * kib, 0x708000, ROM, 0x280000},
		{LoROM, mib, 128 * kib, 0x730001, RAM, 0x18001},
		{LoROM, mib, 8 * kib, 0x400000, None, 0},
		{HiROM, 3 * mib, 0, 0xF01234, ROM, 0x201234},
		{HiROM, mib, 0, 0x018000, ROM, 0x18000},
		{HiROM, mib, 32 * kib, 0xB16001, RAM, 0x2001},
		{HiROM, mib, 32 * kib, 0x006001, None, 0},
		{ExHiROM, 6 * mib, 8 * kib, 0x00FFC0, ROM, 0x40FFC0},
		{ExHiROM, 6 * mib, 8 * kib, 0x80FFC0, ROM, 0xFFC0},
		{ExHiROM, 6 * mib, 8 * kib, 0x600000, ROM, 4 * mib},
		{ExHiROM, 6 * mib, 8 * kib, 0x806002, RAM, 2},
	} {
		im := Image{ROM: make([]byte, c.rom), RAMSize: c.ram, Board: Board{Layout: c.layout}}
		if area, offset := im.Map(c.address); area != c.area || offset != c.offset {
			t.Errorf("%v %06x: got area %d, offset %#x", c.layout, c.address, area, offset)
		}
	}
}

func TestPagesAreLinearAndInRange(t *testing.T) {
	space := make([]byte, MaxROMSize)
	rapid.Check(t, func(t *rapid.T) {
		im := Image{
			ROM:     space[:rapid.IntRange(1, MaxROMSize/PageSize).Draw(t, "pages")*PageSize],
			RAMSize: rapid.SampledFrom([]int{0, 2 * kib, 8 * kib, 256 * kib}).Draw(t, "ram"),
			Board:   Board{Layout: rapid.SampledFrom([]Layout{LoROM, HiROM, ExHiROM}).Draw(t, "layout")},
		}
		for page := uint32(0); page < MaxROMSize; page += PageSize {
			area, first := im.Map(page)
			lastArea, last := im.Map(page + PageSize - 1)
			size := [...]int{ROM: len(im.ROM), RAM: im.RAMSize}[area]
			if area != lastArea || area != None && (last != first+PageSize-1 || last >= size) {
				t.Fatalf("page %06x: %d %#x to %d %#x", page, area, first, lastArea, last)
			}
		}
	})
}

func TestEveryROMOfTheTableLoads(t *testing.T) {
	table, err := os.ReadFile(filepath.Join(fixtures.Root(t), "conformance", "roms.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		im, err := Open(fixtures.ROM(t, row[0]))
		if err != nil {
			t.Error(err)
			continue
		}
		if (im.Board.Chip == "SA-1") != (row[1] == "sa1") || (im.Board.Chip == "Super FX") != (row[1] == "gsu") ||
			(im.Board.Chip == Cx4) != (row[1] == "cx4") {
			t.Errorf("%s of tier %s loads as %v", row[0], row[1], im.Board)
		}
	}
}

func TestBatterySavesOfOtherSizes(t *testing.T) {
	im, save := Image{RAMSize: 2 * kib}, noise(1, 2*kib)
	for name, c := range map[string]struct{ file, want []byte }{
		"none":             {nil, make([]byte, 2*kib)},
		"exact":            {save, save},
		"short":            {save[:kib], slices.Concat(save[:kib], make([]byte, kib))},
		"padded":           {slices.Concat(save, bytes.Repeat([]byte{0xFF}, 30*kib)), save},
		"mirrored":         {bytes.Repeat(save, 16), save},
		"another game's":   {noise(2, 8*kib), nil},
		"data in the tail": {slices.Concat(save, make([]byte, kib), []byte{1}), nil},
	} {
		ram := make([]byte, im.RAMSize)
		if err := LoadSave(ram, c.file); err == nil && !bytes.Equal(ram, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%s: %d bytes, %v", name, len(ram), err)
		}
	}
}

package cart

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const dspProgramSize = 6 * kib

func dspDump(title string, chipset byte) []byte {
	dump := dumpWith(64*kib, 0x7FB0, 0x20, chipset)
	copy(dump[0x7FB0+fieldTitle:], fmt.Sprintf("%-21s", title))
	return dump
}

// usualFirmware is noise that waits for the console in its third instruction.
func usualFirmware(seed byte, shape romShape) []byte {
	file := noise(seed, shape.fileSize(packedWidth))
	copy(file[2*packedWidth:], []byte{0x08, 0xC0, 0x97})
	return file
}

func bigEndian(usual []byte, shape romShape, padding ...byte) (file []byte) {
	for word := range slices.Chunk(usual[:packedWidth*shape.program], packedWidth) {
		file = append(append(file, word[2], word[1], word[0]), padding...)
	}
	for word := range slices.Chunk(usual[packedWidth*shape.program:], 2) {
		file = append(file, word[1], word[0])
	}
	return file
}

func folderOf(t *testing.T, entries ...entry) string {
	t.Helper()
	folder := t.TempDir()
	for _, e := range entries {
		path := filepath.Join(folder, e.name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, e.data, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func openIn(t *testing.T, named string, entries ...entry) (*Image, error) {
	t.Helper()
	folder := folderOf(t, entries...)
	if named != "" {
		named = filepath.Join(folder, named)
	}
	return OpenWithFirmware(filepath.Join(folder, "game"), named)
}

func TestEveryWayOfKeepingFirmwareGivesTheSameImage(t *testing.T) {
	for stem, c := range map[string]struct {
		chip    string
		chipset byte
	}{"dsp1b": {UPD7725, 0x05}, "st010": {UPD96050, 0xF6}} {
		shape := romShapes[c.chip]
		dump, usual, other := dspDump("GAME", c.chipset), usualFirmware(1, shape), usualFirmware(2, shape)
		game, program, data := entry{"game", dump}, usual[:packedWidth*shape.program], usual[packedWidth*shape.program:]
		for way, kept := range map[string]struct {
			named string
			files []entry
		}{
			"appended":                 {"", []entry{{"game", slices.Concat(dump, usual)}, {stem + ".rom", other}}},
			"appended, with a header":  {"", []entry{{"game", slices.Concat(make([]byte, copierHeaderSize), dump, usual)}}},
			"appended and padded":      {"", []entry{{"game", slices.Concat(dump, bigEndian(usual, shape, 0xFF))}}},
			"appended in an archive":   {"", []entry{{"game", zipped(t, entry{"a.sfc", slices.Concat(dump, usual)})}}},
			"in the ROM's archive":     {"", []entry{{"game", zipped(t, entry{"a.sfc", dump}, entry{"bios/" + stem + ".rom", usual})}}},
			"beside an archive":        {"", []entry{{"game", zipped(t, entry{"a.sfc", dump})}, {stem + ".rom", usual}}},
			"beside, in capitals":      {"", []entry{game, {strings.ToUpper(stem + ".bin"), bigEndian(usual, shape)}}},
			"beside, in halves":        {"", []entry{game, {stem + programEnding, program}, {stem + dataEnding, data}}},
			"in a game folder":         {"", []entry{game, {c.chip + programEnding, program}, {c.chip + dataEnding, data}}},
			"named, over another":      {"mine", []entry{{"game", slices.Concat(dump, other)}, {"mine", bigEndian(usual, shape, 0)}}},
			"named by its second half": {"x/mine.data.rom", []entry{game, {"x/mine.program.rom", program}, {"x/mine.data.rom", data}}},
			"named by its folder":      {"x", []entry{game, {"x/dsp2.rom", other}, {"x/" + stem + ".rom", usual}}},
			"named by its archive":     {"x.zip", []entry{game, {"x.zip", zipped(t, entry{"Chip (World).bin", usual}, entry{"a.txt", nil})}}},
		} {
			im, err := openIn(t, kept.named, kept.files...)
			if err != nil {
				t.Errorf("%s %s: %v", stem, way, err)
				continue
			}
			f := im.Firmware
			if f.SHA256 != sha256.Sum256(usual) || f.Program[2] != 0x97C008 || byte(f.Data[0]) != data[0] || !slices.Equal(im.ROM, dump) {
				t.Errorf("%s %s: another firmware, or a ROM of %d bytes", stem, way, len(im.ROM))
			}
		}
	}
}

// pretendSold makes a firmware of ours the one that a product had.
func pretendSold(t *testing.T, p *product, file []byte) {
	before := *p
	t.Cleanup(func() { *p = before })
	p.programSHA256 = fmt.Sprintf("%x", sha256.Sum256(file[:packedWidth*romShapes[p.chip].program]))
}

func TestTheFirmwareTellsTheChipsApart(t *testing.T) {
	var folder []entry
	for i, p := range products {
		folder = append(folder, entry{fmt.Sprintf("Chip %d.bin", i), usualFirmware(byte(i), romShapes[p.chip])})
		pretendSold(t, p, folder[i].data)
	}
	for title, want := range map[string]*product{
		"Super Mario Kart": dsp1b, "PILOTWINGS": dsp1, "DUNGEON MASTER": dsp2, "SD\xB6\xDE\xDD\xC0\xDE\xD1GX": dsp3,
		"TOP GEAR 3000": dsp4, "F1 ROC II": st010, "2DAN MORITA SHOUGI": st011,
	} {
		dump := dspDump("", map[string]byte{UPD7725: 0x05, UPD96050: 0xF6}[want.chip])
		copy(dump[0x7FB0+fieldTitle:], title)
		if im, err := openIn(t, "", append(folder, entry{"game", dump})...); err != nil || im.Firmware.Name != want.name || im.Firmware.Hz != want.hz {
			t.Errorf("%q did not get the %s: %v", title, want.name, err)
		}
	}
	if im, err := ParseWithFirmware(dspDump("A TRANSLATION", 0xF6), folder[6].data); err != nil || im.Firmware.Hz != st011.hz {
		t.Errorf("an unknown title did not take the ST011: %v", err)
	}
	if _, err := ParseWithFirmware(dspDump("TOP GEAR 3000", 0x03), folder[2].data); err == nil || !strings.Contains(err.Error(), "of the DSP-2, but TOP GEAR 3000 needs that of the DSP-4") {
		t.Errorf("the wrong chip gave %v", err)
	}
}

func TestFirmwareThatCannotBeUsed(t *testing.T) {
	usual, game := usualFirmware(1, romShapes[UPD7725]), entry{"game", dspDump("DUNGEON MASTER", 0x05)}
	for want, kept := range map[string]struct {
		named string
		files []entry
	}{
		"at the end of the ROM or in ":          {"", []entry{{"dsp1b.rom", usual}, {"game.srm", usual}}},
		"DSP-2 needs dsp2.rom, of 8192 bytes":   {"", []entry{{"dsp2.program.rom", usual[:dspProgramSize]}}},
		"dsp2.rom: it has 8191 bytes":           {"", []entry{{"dsp2.rom", usual[1:]}}},
		"it is blank":                           {"x", []entry{{"x", make([]byte, len(usual))}}},
		"a.program.rom and a.data.rom must":     {"a.program.rom", []entry{{"a.program.rom", usual[:dspProgramSize]}}},
		"the firmware: open":                    {"absent", nil},
		"no firmware was found in the zip":      {"x", []entry{{"x", zipped(t, entry{"a.bin", usual}, entry{"b.bin", usual})}}},
		"x: the zip archive is damaged or inco": {"x", []entry{{"x", zipped(t, entry{"a.bin", usual})[:99]}}},
	} {
		if _, err := openIn(t, kept.named, append(kept.files, game)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestOnlyItsOwnChipsROMIsCutOffADump(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chipset := rapid.SampledFrom([]byte{0x02, 0x03, 0xF3, 0xF6}).Draw(t, "chipset")
		tail := rapid.SampledFrom([]int{0, 3 * kib, 8 * kib, 10 * kib, 12 * kib, 52 * kib}).Draw(t, "tail")
		dump := dspDump("GAME", chipset)
		want := len(dump) + tail
		if slices.Contains(map[byte][]int{0x03: {8 * kib, 10 * kib}, 0xF3: {3 * kib}, 0xF6: {52 * kib}}[chipset], tail) {
			want = len(dump)
		}
		if got, err := Dump(append(dump, noise(3, tail)...)); err != nil || len(got) != want {
			t.Fatalf("a dump of %d bytes, want %d: %v", len(got), want, err)
		}
	})
}

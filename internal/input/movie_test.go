package input

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/clock"
)

// zipped takes each member's name and then its contents.
func zipped(members ...string) []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for ; len(members) > 0; members = members[2:] {
		data := []byte(members[1])
		size := uint64(len(data))
		member, _ := w.CreateRaw(&zip.FileHeader{Name: members[0], CRC32: crc32.ChecksumIEEE(data), CompressedSize64: size, UncompressedSize64: size})
		_, _ = member.Write(data)
	}
	_ = w.Close()
	return file.Bytes()
}

func bk2(header, log string) []byte {
	return zipped("BizState 1.0", "2", "Header.txt", "Platform SNES\r\n"+header, "Input Log.txt", log)
}

func lsmv(members ...string) []byte {
	return zipped(append([]string{"gametype", "snes_pal\n"}, members...)...)
}

func smv(mask byte, words ...uint16) []byte {
	file := make([]byte, smvHeaderV4)
	copy(file, "SMV\x1a\x05")
	file[smvFrames] = byte(len(words)/int(mask&1+mask>>1&1) - 1)
	file[smvPadMask], file[smvOptions], file[smvInputOffset], file[smvPortTypes] = mask, smvFromReset, smvHeaderV4, 1
	file, _ = binary.Append(file, binary.LittleEndian, words)
	return file
}

const twoPadLog = "[Input]\r\nLogKey:#Reset|Power|#P1 Up|P1 R|P1 B|#P2 Start|P2 A|\r\n|..|U.B|.A|\r\n|r.|.r.|..|\r\n|.P|...|S.|\r\n[/Input]\r\n"

func TestBK2(t *testing.T) {
	want := frames{{0x8800, 0x0080}, {0x0010 | pad.Reset, 0}, {pad.Power, 0x1000}}
	r := wantFrames(t, bk2("StartsFromSavestate False\r\nSHA1 AB"+strings.Repeat("0", 38), twoPadLog), want, "")
	if got := r.Mismatches(Game{SHA1: [20]byte{0xab}}); got != nil {
		t.Errorf("its own ROM gave %q", got)
	}
	if got := strings.Join(r.Mismatches(Game{SHA1: [20]byte{0xcd}}), ""); !strings.Contains(got, "ab00") || !strings.Contains(got, "cd00") {
		t.Errorf("another ROM gave %q, without both hashes", got)
	}
	wantFrames(t, bk2("StartsFromSaveRam True", twoPadLog), want, "--sram")
	wantFrames(t, zipped("readme.txt", "", "run/any%.BK2", string(bk2("", twoPadLog))), want, "")

	wantFrames(t, bk2("StartsFromSavestate True", twoPadLog), want, "savestate")
	wantFrames(t, zipped("Header", "Platform SNES", "Input Log", twoPadLog), want, "")
	wantFrames(t, bk2("", "|r.|......Y.....|.........A..|\n"), frames{{pad.Y | pad.Reset, pad.A}}, "")
	wantFrames(t, bk2("", "LogKey:#P1 B|P1 0|\n|B0|\n"), frames{{pad.B, 0}}, "an ordinary pad lacks")
	wantFrames(t, bk2("", "LogKey:#P1 B|#P3 Up|\n|B|U|\n"), frames{{pad.B, 0}}, "presses left out: 1; --players")
	wantFrames(t, bk2("", "LogKey:#P1 Mouse X|P1 Mouse Left|#P2 B|\n|  -12,l|B|\n"), frames{{0, pad.B}}, "P1 Mouse")
	wantFrames(t, bk2("", "LogKey:#Reset Instruction|Reset|Subframe|#P1 B|\n|    0,.F|B|\n|    7,r.|.|\n|    0,..|.|\n"), frames{{pad.B | pad.Reset, 0}, {}}, "lines left out: 1")

	wantRefusal(t, bk2("Platform NES", twoPadLog), `another console ("NES")`)
	wantRefusal(t, bk2("", "LogKey:#Reset|#P1 Mouse X|\n"), "(P1 Mouse) and no pad")
	wantRefusal(t, bk2("", "LogKey:\n|..|B...........|\n"), "no LogKey names the columns")
	wantRefusal(t, bk2("", "LogKey:#P1 Up|P1 B|\n|..|\n|.|\n"), "line 3: the frame has 1 columns")
	wantRefusal(t, zipped("game.sfc", ""), "no input log")
}

func TestLSMV(t *testing.T) {
	r := wantFrames(t, lsmv("savestate", "", "port2", "gamepad\n", "input", "F.|B..S........|...........R\nFR 0 0|.Y\n"), frames{{0x9000, 0x0010}, {0x4000 | pad.Reset, 0}}, "")
	if got := r.Mismatches(Game{Region: clock.NTSC}); len(got) != 1 || !strings.Contains(got[0], "--region pal") {
		t.Errorf("another region gave %q", got)
	}
	wantFrames(t, lsmv("port1", "none", "port2", "gamepad", "input", "F|B\n"), frames{{0, 0x8000}}, "")
	wantFrames(t, lsmv("input", "F.|B\n..|.Y\n|.Y\nF.|\n"), frames{{0x8000, 0}, {}}, "sub-frame")
	wantFrames(t, lsmv("input", "FR 0 20|\n"), frames{{pad.Reset, 0}}, "within a frame")
	wantFrames(t, lsmv("port1", "gamepad16", "input", "F.|B..............3\n"), frames{{0x8000, 0}}, "an ordinary pad lacks")

	wantFrames(t, lsmv("savestate.anchor", "", "input", "F\n"), frames{{}}, "savestate")
	wantFrames(t, lsmv("port1", "multitap", "port2", "gamepad", "input", "F|B|B|||.Y\n"), frames{{pad.B, pad.Y}}, "presses left out: 1; --players")
	wantFrames(t, lsmv("port1", "ygamepad16", "port2", "ygamepad16", "input", "FRH|B||.Y|\n"), frames{{pad.B | pad.Power, pad.Y}}, "")
	wantFrames(t, lsmv("port1", "mouse", "port2", "gamepad", "input", "F|LR 3 -1|B\n"), frames{{0, pad.B}}, "mouse")

	wantRefusal(t, lsmv("port1", "mouse", "input", "F\n"), "(mouse) and no pad")
	wantRefusal(t, zipped("gametype", "gdmg", "input", "F\n"), "another console")
}

func TestSMV(t *testing.T) {
	movie := smv(3, 0x1000, 0x1000, 0x8000, 0x0010, 0xffff, 0xffff, 0xffff, 0)
	want := frames{{0x8000, 0x0010}, {pad.Reset, 0}, {pad.Buttons, 0}}
	wantFrames(t, movie, want, "")
	wantFrames(t, smv(2, 0, 0x8000), frames{{0, 0x8000}}, "")

	patched := func(offset int, value byte) []byte {
		changed := bytes.Clone(movie)
		changed[offset] = value
		return changed
	}
	wantFrames(t, patched(smvVersion, 1), want, "")
	named := append(patched(smvSyncOptions, smvHasROMInfo), "\x78\x56\x34\x12A GAME                 "...)
	named[smvStateOffset] = byte(len(named))
	if r := wantFrames(t, named, want, ""); r.Mismatches(Game{CRC32: 0x12345678}) != nil || len(r.Mismatches(Game{CRC32: 1})) != 1 {
		t.Errorf("the ROM's CRC was read as %q", r.crc32)
	}
	wantFrames(t, patched(smvOptions, 0), want, "savestate")
	wantFrames(t, patched(smvSamples, 9), want, "9 samples of input for its 3 frames")
	tapped := smv(3, 0, 0, 0, pad.B, pad.Y, pad.A)
	tapped[smvPadMask], tapped[smvFrames] = 0b10101, 1
	wantFrames(t, tapped, frames{{pad.B, 0}}, "presses left out: 2")
	moused := append(smv(1, 0), "12345\x00\x8012345"...)
	moused[smvPortTypes+1], moused[smvFrames] = 2, 1
	wantFrames(t, moused, frames{{pad.B, 0}}, "mouse")
	clean := append(patched(smvStateOffset, byte(len(movie))), gzipped(bytes.Repeat([]byte{0x60}, smvSaveBytes))...)
	wantFrames(t, clean, want, "")
	wantRefusal(t, patched(smvVersion, 9), "version 9")
	wantRefusal(t, patched(smvFrames+3, 0xff), "cut short")
	wantRefusal(t, movie[:len(movie)-1], "counts 3 frames, and it holds 2")
}

func TestKindsOfFileThatPeopleHave(t *testing.T) {
	presses := frames{{}, {}, {pad.B, 0}, {pad.B, 0}, {pad.B, 0}, {pad.Right, 0}}
	for name, want := range map[string]struct {
		frames  frames
		warning string
	}{
		"savestate-start.smv":              {presses, "savestate, which is not used"},
		"empty-logkey.bk2":                 {presses, ""},
		"gym-retro-snes.bk2":               {presses, "savestate, which is not used"},
		"ygamepad16.lsmv":                  {presses, ""},
		"extended-pad.bk2":                 {frames{{pad.B, 0}}, ""},
		"hard-reset.lsmv":                  {frames{{}, {pad.Power, 0}, {}}, ""},
		"soft-reset-with-hard-column.lsmv": {frames{{}, {pad.Reset, 0}, {}}, ""},
		"with-save.smv":                    {frames{{}, {}, {}}, "battery save is not used"},
		"inputs-error-cell.csv":            {frames{{pad.A, pad.X}, {pad.B | pad.Right, 0}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			wantFrames(t, fixtures.Must(os.ReadFile("testdata/"+name)), want.frames, want.warning)
		})
	}
}

func TestArchivesThatInflateTooFar(t *testing.T) {
	movie := bk2("", twoPadLog)
	// The last entry of the central directory holds its member's size here.
	size := movie[bytes.LastIndex(movie, []byte("PK\x01\x02"))+24:]
	binary.LittleEndian.PutUint32(size, MaxBytes)
	wantRefusal(t, movie, "limit of 256 MiB")
	binary.LittleEndian.PutUint32(size, 4) // a size that understates
	wantRefusal(t, movie, "not a valid zip")
}

func TestRealMovies(t *testing.T) {
	table, err := os.ReadFile(fixtures.Shared(t, "movies/movies.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		t.Run(row[0], func(t *testing.T) {
			r, err := Open(fixtures.Shared(t, "movies/"+row[0]))
			if err == nil {
				err = r.Seat(2)
			}
			verdict, reason, _ := strings.Cut(row[1], ": ")
			if (err != nil) != (verdict == "refused") || err != nil && !strings.Contains(err.Error(), reason) {
				t.Fatalf("got %v, want %s", err, row[1])
			} else if err != nil {
				return
			}
			if warnings := strings.Join(r.Warnings, ""); !strings.Contains(warnings, reason) || reason == "" && warnings != "" {
				t.Errorf("got warnings %q, want %s", warnings, row[1])
			}
			counts := [7]int{r.Len()}
			for _, frame := range r.Frames {
				for i := range 6 {
					if frame[i/3]&[]uint16{0x8000, 0x1000, 0x0100}[i%3] != 0 {
						counts[1+i]++
					}
				}
			}
			if got, want := fmt.Sprint(counts), fmt.Sprint(row[2:9]); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

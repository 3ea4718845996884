package conformance

import (
	"archive/zip"
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/machine"
)

// recording is one of Mesen's recorded tests: a zip file with a ROM, a movie, the hash of each picture, and the last picture.
type recording struct {
	rom      []byte
	pads     [][]uint16
	pictures []string
	last     image.Image
}

func readRecording(path string) (r recording) {
	outer := unzip(fixtures.Must(os.ReadFile(path)))
	r.rom = fixtures.Must(fs.ReadFile(outer, fixtures.Must(fs.Glob(outer, "TestRom.*"))[0]))
	r.last = fixtures.Must(png.Decode(fixtures.Must(outer.Open(fixtures.Must(fs.Glob(outer, "LastFrame.*"))[0]))))
	movie := unzip(fixtures.Must(fs.ReadFile(outer, "TestMovie.mmo")))
	for line := range strings.Lines(string(fixtures.Must(fs.ReadFile(movie, "Input.txt")))) {
		r.pads = append(r.pads, recordedPads(line))
	}
	// After a mark and a count, each picture is how many frames it lasts and its SHA-1 in hex.
	const header, entry = 7, 1 + 2*sha1.Size
	for run := range slices.Chunk(fixtures.Must(fs.ReadFile(outer, "TestData.mrt"))[header:], entry) {
		r.pictures = append(r.pictures, slices.Repeat([]string{string(run[1:])}, int(run[0]))...)
	}
	return r
}

func unzip(data []byte) fs.FS {
	return fixtures.Must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
}

// recordedPads reads "|RP|ABXYLRsSUDLR|...", where a dot is a button that is not pressed.
func recordedPads(line string) []uint16 {
	console := []uint16{machine.ResetButton, machine.PowerCycle}
	pad := []uint16{0x80, 0x8000, 0x40, 0x4000, 0x20, 0x10, 0x2000, 0x1000, 0x800, 0x400, 0x200, 0x100}
	words := make([]uint16, 2)
	for i, field := range strings.Split(strings.TrimSpace(line), "|")[1:] {
		bits := pad
		if i == 0 {
			bits = console
		}
		for at, mark := range field {
			if mark != '.' {
				words[max(i-1, 0)] |= bits[at]
			}
		}
	}
	return words
}

const lowResWidth = 256

// mesenFrame puts a picture in Mesen's frame: 239 lines, and doubled both ways if it is in either.
func mesenFrame(p machine.Picture) (frame []uint16, width int) {
	const shortHeight, height = 224, 239
	fields := p.Height / shortHeight
	scale := max(fields, p.Width/lowResWidth)
	width = scale * lowResWidth
	frame = make([]uint16, width*scale*height)
	picture := frame[(height-p.Height/fields)/2*scale*width:]
	for y := range p.Height / fields * scale {
		for x := range width {
			picture[y*width+x] = p.Pixels[y*fields/scale*p.Width+x*p.Width/width]
		}
	}
	return frame, width
}

func mesenHash(p machine.Picture) string {
	frame, _ := mesenFrame(p)
	return fmt.Sprintf("%X", sha1.Sum(fixtures.Must(binary.Append(nil, binary.LittleEndian, frame))))
}

// The recordings that are not run, and those that end on another picture, by part of their names.
var (
	unplayable = map[string]string{"sgb": "it needs the Super Game Boy", "turbo-file": "it needs the Turbo File"}
	endsApart  = map[string]string{
		"test_ram_disable": "it passes, and prints other bytes for RAM that is turned off; ours are bsnes's",
		"test_timer_speed": "it passes, with counts that differ by one",
		"test_ppu/":        "Mesen moves a change of brightness within a line; our pictures are bsnes's",
		"ppubusact":        "ten pixels of the last line differ; our pictures are bsnes's",
	}
)

func reasonFor(name string, reasons map[string]string) string {
	for part, reason := range reasons {
		if strings.Contains(name, part) {
			return reason
		}
	}
	return ""
}

// TestMesenRecordings requires Mesen's last picture, and nine in ten of the others
// at their own frames. The rest are mostly those in which the screen is turned on.
func TestMesenRecordings(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	suite := fixtures.MesenTests(t)
	err := fs.WalkDir(os.DirFS(suite), ".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == ".mtp" {
			t.Run(name, func(t *testing.T) {
				if reason := reasonFor(name, unplayable); reason != "" {
					t.Skip(reason)
				}
				t.Parallel()
				readRecording(filepath.Join(suite, name)).check(t, reasonFor(name, endsApart))
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func (r recording) check(t *testing.T, knownDifference string) {
	m := fixtures.Must(machine.New(fixtures.Must(machine.ParseCartridge(r.rom)), machine.Options{}))
	var (
		shown          []uint16
		hash           string
		same, compared int
	)
	for frame, want := range r.pictures {
		m.RunPads(r.pads[min(max(frame-1, 0), len(r.pads)-1)], true) // a movie's first line is for the second frame
		p := m.Picture()
		if p.Width > lowResWidth {
			continue // its first column differs, and a hash cannot leave that out
		}
		if !slices.Equal(shown, p.Pixels) {
			hash, shown = mesenHash(p), append(shown[:0], p.Pixels...)
		}
		if compared++; hash == want {
			same++
		}
	}
	switch wrong := wrongPixels(m.Picture(), r.last); {
	case knownDifference != "" && wrong == 0:
		t.Error("it now ends as Mesen does: take it out of endsApart")
	case knownDifference != "":
		t.Skip("a known difference: " + knownDifference)
	case wrong > 0:
		t.Errorf("%d pixels of the last picture differ", wrong)
	case m.Picture().Width == lowResWidth && 10*same < 9*compared:
		t.Errorf("only %d of %d pictures are Mesen's", same, compared)
	}
}

// wrongPixels leaves out the first half-pixel of a high-resolution line, which we show black, as bsnes does.
func wrongPixels(p machine.Picture, mesen image.Image) (wrong int) {
	frame, width := mesenFrame(p)
	if mesen.Bounds() != image.Rect(0, 0, width, len(frame)/width) {
		return len(frame)
	}
	for i, pixel := range frame {
		r, g, b, _ := mesen.At(i%width, i/width).RGBA()
		if uint16(r>>11|g>>11<<5|b>>11<<10) != pixel && (width == lowResWidth || i%width > 0) {
			wrong++
		}
	}
	return wrong
}

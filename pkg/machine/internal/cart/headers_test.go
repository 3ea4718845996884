package cart

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/pkg/clock"
)

func interleave(dump []byte) (scrambled []byte) {
	for _, first := range []int{halfBank, 0} {
		for at := first; at < len(dump); at += 2 * halfBank {
			scrambled = append(scrambled, dump[at:at+halfBank]...)
		}
	}
	return scrambled
}

// addCalls puts subroutines where only this layout has them, and calls to them in the reset code's half bank.
func addCalls(dump []byte, layout Layout) {
	for i := range uint32(5) {
		target := map[Layout]uint32{LoROM: 0x858100, HiROM: 0xC10100}[layout] + 0x10*i
		copy(dump[romOffset(layout, target)-1:], []byte{0x6B, 0x08})
		binary.LittleEndian.PutUint32(dump[romOffset(layout, 0x8100+4*i):], target<<8|0x22)
	}
}

func TestAnInterleavedDumpIsToldFromALoROMThatSaysHiROM(t *testing.T) {
	const short, full = "SHORT                ", "TWENTY-ONE CHARACTERS"
	for _, c := range []struct {
		layout      Layout
		title, note string
		calls       bool
	}{
		{LoROM, full, noteLongTitle, false},
		{HiROM, short, noteInterleaved, false},
		{LoROM, short, "", true},
		{LoROM, full, "", true},
		{HiROM, short, "", true},
		{HiROM, full, "", true},
	} {
		at := romOffset(c.layout, headerAddress)
		dump := dumpWith(256*kib, at, '!', 0)
		copy(dump[at+fieldTitle:], c.title)
		if c.calls {
			addCalls(dump, c.layout)
		}
		file := dump
		if c.layout == HiROM {
			file = interleave(dump)
		}
		im, err := Parse(file)
		if err != nil {
			t.Fatal(err)
		}
		if im.Board.Layout != c.layout || !bytes.Equal(im.ROM, dump) || im.Note != c.note {
			t.Errorf("%+v: read as %v, with the note %q", c, im.Board, im.Note)
		}
	}
}

func TestATitleOverTheChipsetByteNamesNoChip(t *testing.T) {
	dump := dumpWith(128*kib, 0x7FB0, 0x20, 0)
	copy(dump[0x7FB0+fieldTitle:], "A TITLE OF MANY WORDS 3D")
	if im, err := Parse(dump); err != nil || im.Board != (Board{Layout: LoROM}) {
		t.Fatalf("%v, %v", im, err)
	}
}

func TestAnErasedHeaderRunsWithANote(t *testing.T) {
	for _, layout := range []Layout{LoROM, HiROM} {
		at := romOffset(layout, headerAddress)
		dump := dumpWith(256*kib, at, 0x20, 0)
		copy(dump[at:], bytes.Repeat([]byte{0xFF}, fieldChecksum+2))
		copy(dump[romOffset(layout, 0x8000):], []byte{0x78, 0x4C, 0x40, 0x80})
		if im, err := Parse(dump); err != nil || im.Board.Layout != layout || !strings.Contains(im.Note, "erased") {
			t.Errorf("%v: %v", layout, err)
		}
	}
	if _, err := Parse(bytes.Repeat([]byte{0xFF}, 256*kib)); err == nil {
		t.Error("a blank chip loads")
	}
}

func TestCountries(t *testing.T) {
	for country, want := range map[byte]clock.Region{1: clock.NTSC, 2: clock.PAL, 0x0D: clock.NTSC, 0x10: clock.NTSC, 0x11: clock.PAL, 0x12: clock.PAL, 0xFF: clock.NTSC} {
		var h header
		if h.bytes[fieldCountry] = country; h.region() != want {
			t.Errorf("country %#x is %v", country, h.region())
		}
	}
}

func withGameCode(size int, code string) []byte {
	dump := dumpWith(size, 0x7FB0, 0x20, 2)
	dump[0x7FB0+fieldDeveloper] = extendedHeaderMark
	copy(dump[0x7FB0+fieldGameCode:], code)
	return dump
}

func TestTheBoardWithASlotHasItsThirdMiBInBank80(t *testing.T) {
	const open = -1
	for code, wants := range map[string]map[uint32]int{
		"ZDBJ": {0x008000: 0, 0x208000: mib, 0x808000: 2 * mib, 0x9FFFFF: 3*mib - 1, 0xA08000: mib, 0x408000: open, 0xC08000: open},
		"ZD  ": {0x808000: 0, 0x408000: 2 * mib},
	} {
		im, err := Parse(withGameCode(3*mib, code))
		if err != nil {
			t.Fatal(err)
		}
		for address, want := range wants {
			if area, offset := im.Map(address); want == open && area != None || want != open && (area != ROM || offset != want) {
				t.Errorf("%q: $%06X is %#x of area %d", code, address, offset, area)
			}
		}
		if area, _ := im.Map(0x700000); area != RAM {
			t.Errorf("%q has no RAM", code)
		}
	}
}

func TestAdaptorsAreRefusedByTheirGameCodes(t *testing.T) {
	for code, name := range map[string]string{"042J": "Super Game Boy", "XBND": "XBAND", "MENU": "Nintendo Power"} {
		if _, err := Parse(withGameCode(512*kib, code)); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", code, err)
		}
	}
}

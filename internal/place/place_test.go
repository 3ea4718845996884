package place

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func finderOf(t *testing.T, name string) *Finder {
	t.Helper()
	symbols, err := ReadSymbols("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return NewFinder(func(address uint32) (string, int) {
		if address&0x408000 == 0x8000 {
			return ROM, int(address & 0x7fff)
		}
		p := (*Finder)(nil).At(address)
		return p.Memory, p.Offset
	}, symbols)
}

func TestEveryFormatGivesTheSamePlaces(t *testing.T) {
	for _, name := range []string{"small.dbg", "small.lbl", "small.map", "small.sym"} {
		f := finderOf(t, name)
		for text, want := range map[string]string{"score+2": "wram[0x2002]", "HP+LIVES": "wram[0x3]", "reset+0": "rom[0x0]"} {
			if got, err := f.Find(text); err != nil || got.String() != want {
				t.Errorf("%s: %s is %v, %v; want %s", name, text, got, err, want)
			}
		}
		if got := f.Name(Place{Memory: "wram", Offset: 0x2003}); got != "score+3" {
			t.Errorf("%s: wram[0x2003] is named %q", name, got)
		}
	}
}

func TestFind(t *testing.T) {
	f := finderOf(t, "small.dbg")
	for text, want := range map[string]string{
		"wram[0x40]": "wram[0x40]", " WRAM [ 64 ] ": "wram[0x40]", "wram.data[0x10..0x13]": "wram[0x10..0x13]",
		"$7e0040": "wram[0x40]", "7E:0040": "wram[0x40]", "7f0040": "wram[0x10040]", "$800040": "wram[0x40]", "0x40": "wram[0x40]",
		"$7e0040-$7e0043": "wram[0x40..0x43]", "$2118": "$2118", "vram[$10]+2": "vram[0x12]", "vram[100000]": "vram[0x186a0]",
		"score": "wram[0x2000..0x2003]", "wram[score+1]": "wram[0x2001]", "aram[INIDISP]": "aram[0x2100]", "hp..hp+5": "wram[0x0..0x5]",
		"other::loop+0": "rom[0x9]", "reset::loop@x+0": "rom[0x4]",
	} {
		if got, err := f.Find(text); err != nil || got.String() != want {
			t.Errorf("%q is %v, %v; want %s", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "missing", "2118": "decimal or hex", "loop": "could be other::loop", "scor": "there is score", "$1000000": "24 bits",
		"wram[3-1]": "rising", "hp-1": "end of the range", "wram[0x40": "not a place", "$1fff..$2000": "one memory", "hp+x": `no symbol "x"`,
	} {
		if got, err := f.Find(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q is %v, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestName(t *testing.T) {
	f := finderOf(t, "small.dbg")
	for address, want := range map[uint32]string{
		0x000001: "hp+1", 0x7e0002: "", 0x7e0003: "", 0x7e2004: "", 0x002100: "INIDISP", 0x002101: "",
		0x008000: "reset", 0x808007: "reset::loop@x+3", 0x808009: "other",
	} {
		if got := f.Name(f.At(address)); got != want {
			t.Errorf("$%06x is named %q, want %q", address, got, want)
		}
	}
}

func TestAPlaceReadsBackFromItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Place{rapid.SampledFrom([]string{"wram", "vram", "sram"}).Draw(t, "memory"), rapid.IntRange(0, 1<<17).Draw(t, "offset"), rapid.IntRange(2, 999).Draw(t, "size")}
		if got, err := (*Finder)(nil).Find(want.String()); got != want {
			t.Fatalf("%v reads back as %v, %v", want, got, err)
		}
	})
}

func TestDamagedFilesNeverPanic(t *testing.T) {
	for _, name := range []string{"small.dbg", "small.lbl", "small.map", "small.sym"} {
		whole, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		rapid.Check(t, func(t *rapid.T) {
			from := rapid.IntRange(0, len(whole)).Draw(t, "from")
			to := rapid.IntRange(from, len(whole)).Draw(t, "to")
			if symbols, err := ParseSymbols([]byte(string(whole[:from]) + string(whole[to:]))); err == nil {
				NewFinder(nil, symbols).Name(Place{Memory: "wram"})
			}
		})
	}
}

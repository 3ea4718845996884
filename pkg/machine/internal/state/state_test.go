package state

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"
)

type voice struct {
	on    bool  `state:"on"`
	level int16 `state:"level,min=-100,max=100"`
}

type chip struct {
	flag   uint8      `state:"flag"`
	clock  uint64     `state:"clock"` // padded differently on 32-bit hosts
	voices [2]voice   `state:"voice"`
	table  [2]uint16  `state:"table"`
	ram    [1024]byte `state:"ram"`
}

func newChip() (*chip, *Layout, []byte) {
	c := &chip{flag: 1, clock: 0x0203, voices: [2]voice{{true, -2}, {false, 5}}, table: [2]uint16{0x0607, 8}}
	c.ram[9] = 10
	l := NewLayout(NewSection("chip", Struct(c)))
	flat := make([]byte, l.Size())
	l.Save(flat)
	return c, l, flat
}

func TestChecksumIsOfLittleEndianFieldsWithoutPadding(t *testing.T) {
	c, l, flat := newChip()
	encoded := []byte{1, 3, 2, 0, 0, 0, 0, 0, 0, 1, 0xfe, 0xff, 0, 5, 0, 7, 6, 8, 0}
	encoded = binary.LittleEndian.AppendUint64(encoded, xxh3.Hash(c.ram[:]))
	want := xxh3.Hash(binary.LittleEndian.AppendUint64(nil, xxh3.Hash(encoded)))
	var h Hasher
	if live, saved := h.Whole(l, nil), h.Whole(l, flat); live != want || saved != want {
		t.Errorf("live %x and saved %x, want %x", live, saved, want)
	}
}

func TestFlip(t *testing.T) {
	c, l, flat := newChip()
	for path, bit := range map[string]int{"chip.clock": 40, "chip.voice[1].level": 1, "chip.table[1]": 15, "chip.ram[0x3ff]": 7} {
		if err := l.Flip(flat, path, bit); err != nil {
			t.Fatal(err)
		}
	}
	l.Load(flat)
	if c.clock != 1<<40|0x0203 || c.voices[1].level != 7 || c.table[1] != 0x8008 || c.ram[0x3ff] != 0x80 {
		t.Errorf("after the flips: %x %v %x %x", c.clock, c.voices, c.table, c.ram[0x3ff])
	}
	for _, bad := range []struct {
		path string
		bit  int
		want string
	}{
		{"chip.voice[0].on", 1, "range of 0 to 1"},
		{"chip.voice[0].level", 8, "would be -258"},
		{"chip.flag", 8, "bits 0 to 7"},
		{"chip.ram[1024]", 0, "index below 0x400"},
		{"chip.ram", 0, "index below 0x400"},
		{"chip.nope", 0, "include chip.flag"},
		{"nope", 0, "one of chip"},
	} {
		if err := l.Flip(flat, bad.path, bad.bit); err == nil || !strings.Contains(err.Error(), bad.want) {
			t.Errorf("%s bit %d: %v, want %q", bad.path, bad.bit, err, bad.want)
		}
	}
}

func TestImportRestoresWhatExportGave(t *testing.T) {
	c, l, flat := newChip()
	want, values := *c, l.Export(flat)
	clear(flat)
	if err := l.Import(flat, values[1:]); err == nil {
		t.Error("a missing field is accepted")
	}
	if err := l.Import(flat, append(values, Value{Name: "chip.extra"})); err == nil {
		t.Error("an unknown field is accepted")
	}
	*c = chip{}
	if err := l.Import(flat, values); err != nil {
		t.Fatal(err)
	}
	if l.Load(flat); *c != want {
		t.Error("the state changed on the way")
	}
}

func TestUnportableStateIsRejected(t *testing.T) {
	for name, part := range map[string]Part{
		"an int": Struct(&struct {
			n int `state:"n"`
		}{}),
		"a pointer": Struct(&struct {
			p *uint8 `state:"p"`
		}{}),
		"no tag": Struct(&struct{ n uint8 }{}),
		"one name twice": Struct(&struct {
			a, b uint8 `state:"n"`
		}{}),
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("accepted")
				}
			}()
			NewLayout(NewSection("chip", part))
		})
	}
}

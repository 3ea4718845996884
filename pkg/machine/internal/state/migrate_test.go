package state

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// laterChip is chip after a change of every kind.
type laterChip struct {
	clock    uint16 `state:"clock"`
	channels [2]struct {
		level int32 `state:"level"`
		pan   int8  `state:"pan"`
	} `state:"channel"`
	table [3]uint32  `state:"table"`
	ram   [1024]byte `state:"memory"`
	mix   [2]uint16  `state:"mix"`
}

func TestAMigrationCarriesEveryValueOver(t *testing.T) {
	_, l, flat := newChip()
	old := l.Export(flat)
	values, err := Migrate(old,
		Remove("chip.flag"), Remove("chip.voice[0].on"), Remove("chip.voice[1].on"),
		Rename("chip.voice", "chip.channel"), Rename("chip.ram", "chip.memory"),
		Resize("chip.clock", Shape{Width: 2}), Resize("chip.table", Shape{Width: 4, Length: 3}),
		Resize("chip.channel[0].level", Shape{Width: 4, Signed: true}), Resize("chip.channel[1].level", Shape{Width: 4, Signed: true}),
		Add("chip.channel[0].pan", Shape{Width: 1, Signed: true}, -3), Add("chip.channel[1].pan", Shape{Width: 1}, 4),
		Add("chip.mix", Shape{Width: 2, Length: 2}, 0x0102),
	)
	if err != nil {
		t.Fatal(err)
	}
	var got laterChip
	later := NewLayout(NewSection("chip", Struct(&got)))
	laterFlat := make([]byte, later.Size())
	if err := later.Import(laterFlat, values); err != nil {
		t.Fatal(err)
	}
	later.Load(laterFlat)
	want := laterChip{clock: 0x0203, table: [3]uint32{0x0607, 8, 0}, mix: [2]uint16{0x0102, 0x0102}}
	want.channels[0].level, want.channels[0].pan, want.channels[1].level, want.channels[1].pan, want.ram[9] = -2, -3, 5, 4, 10
	if got != want {
		t.Errorf("got %+v", got)
	}
	if !reflect.DeepEqual(old, l.Export(flat)) {
		t.Error("the migration changed its input")
	}
}

func TestChangesTouchOnlyWhatTheyName(t *testing.T) {
	_, l, flat := newChip()
	old := l.Export(flat)
	values, err := Migrate(old, Remove("chip.fl"), Rename("chip.voi", "x"), Resize("chip.absent", Shape{Width: 1}),
		Add("chi.new", Shape{Width: 1}, 1), Add("chip.flag", Shape{Width: 1}, 9))
	if err != nil || !reflect.DeepEqual(values, old) {
		t.Errorf("got %d fields of %d, %v", len(values), len(old), err)
	}
}

func TestAMigrationNeverLosesAValueInSilence(t *testing.T) {
	_, l, flat := newChip()
	for want, change := range map[string]Change{
		"chip.clock is 515":       Resize("chip.clock", Shape{Width: 1}),
		"chip.table[1] is in use": Resize("chip.table", Shape{Width: 2, Length: 1}),
		"chip.new is 128":         Add("chip.new", Shape{Width: 1, Signed: true}, 128),
	} {
		if _, err := Migrate(l.Export(flat), change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGrowingAndShrinkingAFieldGivesItBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := Shape{1 << rapid.IntRange(0, 3).Draw(t, "width"), rapid.IntRange(1, 4).Draw(t, "length"), rapid.Bool().Draw(t, "signed")}
		data := rapid.SliceOfN(rapid.Byte(), shape.Width*shape.Length, shape.Width*shape.Length).Draw(t, "data")
		values, err := Migrate([]Value{{"a.b", shape.Width, true, data}}, Resize("a.b", Shape{8, 6, shape.Signed}), Resize("a.b", shape))
		if err != nil || !slices.Equal(values[0].Data, data) {
			t.Fatalf("got %v, %v", values, err)
		}
	})
}

package external

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"al.essio.dev/pkg/shellescape"
	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/external/testgame"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
)

const gameArgument = "be-the-game"

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, gameArgument) {
		testgame.Main()
		return
	}
	os.Exit(m.Run())
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func start(t *testing.T) sim.Instance {
	game, err := Open(sim.ProgramSource{Command: shellescape.QuoteCommand([]string{os.Args[0], gameArgument})}, 2)
	must(t, err)
	instance, err := game.New(sim.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, instance.Close()) })
	return instance
}

func declareText(text string) (declared, error) {
	hello, err := program.NewReader(strings.NewReader("hello 1 game\nname A\n"+text+"\nready\n")).Hello(program.Game, declarationKeys)
	if err != nil {
		return declared{}, err
	}
	return declare(hello.Lines)
}

func TestDeclarations(t *testing.T) {
	for text, want := range map[string]clock.Rate{"": {Ticks: 60, Seconds: 1}, "rate 059.940": {Ticks: 2997, Seconds: 50}, "rate 60000/1001": {Ticks: 60000, Seconds: 1001}} {
		if d, err := declareText(text); err != nil || d.rate != want {
			t.Errorf("%q: %v, %v", text, d.rate, err)
		}
	}
	for text, want := range map[string]string{
		"rate 59,94": "after a point", "rate 0": "from 1 to 1000", "rate 1/0": "from 1 to 1000", "players 4 3": "the fewest and the most",
		"players 9": "from 2 to 8", "input 33": "1 to 32 bytes", "can feilds": "fields, picture", "button 0 8 a": "BYTE BIT PAD",
		"button 0 0 fire": "b, y, select", "button 2 0 a": "byte 2 of an input of 2", "axis 0 i8 128": "limit from 1 to 127",
		"axis 0 f32 1": "i8, u8", "axis 0 u8 9 l r": "takes one", "axis 0 i16 9\nbutton 1 3 a": "another control", "axis 31 i16 9": "from 0 to 30",
	} {
		if _, err := declareText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

// FuzzDeclare wants whatever is accepted to be playable.
func FuzzDeclare(f *testing.F) {
	f.Add("rate 59.94\nplayers 1 8\ninput 32\nbutton 0 7 A\naxis 30 i16 1 left right\naxis 3 u8 255\ncan time")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := declareText(text)
		if err != nil {
			return
		}
		d.controls.Hand(1)(0xfff0, make([]uint16, (d.controls.Bytes+1)/2))
		if span := d.rate.Span(1000).Seconds(); span < 0.999 || span > 1000 {
			t.Errorf("a thousand frames at %v take %g s", d.rate, span)
		}
	})
}

func TestThePictureIsThatOfTheLastShownFrame(t *testing.T) {
	plain, rolled := start(t), start(t)
	blank, err := rolled.Picture()
	must(t, err, plain.Advance(sim.Inputs{0x8000}, true), rolled.Save(0), rolled.Advance(sim.Inputs{0x8000}, true), rolled.Load(0), rolled.Advance(sim.Inputs{}, false))
	want, err := plain.Picture()
	got, gotErr := rolled.Picture()
	if must(t, err, gotErr); blank.Width != 0 || !slices.Equal(got.RGB888, want.RGB888) || got.RGB(0)>>8 != 0x0a00 || got.RGB(1)>>8 != 0xff00 {
		t.Errorf("%x, want %x", got.RGB888, want.RGB888)
	}
}

func TestExportingASlotLeavesTheRunningState(t *testing.T) {
	game, other := start(t), start(t)
	must(t, game.Advance(sim.Inputs{1}, false), game.Save(0), game.Advance(sim.Inputs{2}, false))
	before, _ := game.Checksum(sim.Live)
	file, err := game.Export(0)
	must(t, err, other.Import(file))
	saved, _ := game.Checksum(0)
	after, _ := game.Checksum(sim.Live)
	if taken, err := other.Checksum(sim.Live); err != nil || before != after || taken != saved || saved == after || bytes.Contains(file, []byte(`"fields"`)) {
		t.Errorf("running %x then %x, saved %x, taken %x: %v", before, after, saved, taken, err)
	}
	if game.Load(1) == nil || game.Save(maxSlots) == nil {
		t.Error("a slot that the protocol forbids was sent")
	}
}

func TestAStateFileOfFormat1OpensAndNoDamagedOneDoes(t *testing.T) {
	file, err := os.ReadFile("testdata/format1.state")
	game := start(t)
	must(t, err, game.Import(file))
	reader, _ := sim.Optional[sim.FieldReader](game)
	fields, err := reader.Fields()
	if err != nil || !slices.Contains(fields, sim.Field{Name: "frame", Value: 50}) {
		t.Errorf("%v, %v", fields, err)
	}
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(file)-1).Draw(t, "at")
		flipped := bytes.Clone(file)
		if flipped[at] ^= 1; game.Import(flipped) == nil || game.Import(file[:at]) == nil {
			t.Fatal("taken")
		}
	})
}

func TestFieldsDifferByNameAndNotByOrder(t *testing.T) {
	got := DiffFields([]Field{{"a", "1"}, {"b", "2"}, {"gone", "3"}}, []Field{{"new", "\x1b"}, {"b", "4"}, {"a", "1"}})
	want := []sim.Difference{{Field: "b", A: "2", B: "4"}, {Field: "gone", A: "3", B: absent}, {Field: "new", A: absent, B: "?"}}
	if !slices.Equal(got, want) {
		t.Errorf("%v", got)
	}
}

func TestABatchIsTimedByTheProgramsClock(t *testing.T) {
	ops := []rollback.Op{{Kind: rollback.OpSave}, {Kind: rollback.OpAdvance, Shown: true}, {Kind: rollback.OpChecksum}, {Kind: rollback.OpLoad}}
	for _, watched := range []bool{false, true} {
		game, _ := sim.Optional[*Instance](start(t))
		want, err := game.Checksum(sim.Live)
		if watched {
			_, err = game.Picture()
		}
		worked := game.StartTiming()
		sums, runErr := game.Run(ops, nil)
		must(t, err, runErr)
		if o := game.Outcomes(); !slices.Equal(sums, []uint64{want}) || len(o) != 4 || o[1].Took != time.Millisecond || worked() != time.Millisecond {
			t.Errorf("%x, want %x; %+v", sums, want, o)
		}
	}
}

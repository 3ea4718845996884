package input

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/pad"
)

func TestOwnInputsComeBackFromTheirFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		players, width := rapid.IntRange(2, 8).Draw(t, "players"), rapid.IntRange(1, pad.MaxBytes).Draw(t, "bytes")
		words := pad.Words(width)
		row := rapid.SliceOfN(rapid.Uint16(), players*words, players*words).Draw(t, "row")
		for i := words - 1; i < len(row) && width%2 == 1; i += words {
			row[i] &= 0xff00
		}
		var file bytes.Buffer
		w := NewWriter(&file)
		if w.SetBytes(width); w.Write(row) != nil || w.Flush() != nil {
			t.Fatal("not written")
		}
		r, err := Parse(file.Bytes())
		if err != nil || r.Shift(2) != nil || r.Bytes != width || r.Frame(1) != (pad.Frame{}) || r.Frame(2) != pad.FrameOf(row, players) {
			t.Fatalf("%s: %+v, %v", &file, r, err)
		}
	})
}

func TestOwnInputsAsPeopleSaveThem(t *testing.T) {
	want := pad.FrameOf([]uint16{0x0a0b, 0x0c00, 0, 0x0100}, 2)
	for text, fault := range map[string]string{
		"\ufeffMy match\r\nINPUT,3,\r\n\r\nframe,p1,p2\r\n0,0A0B0C,000001\r\n": "",
		"input 3 # bytes\n0x0a0b0c;000001":                                     "",
		"0a0b0c 000001":                                                        `begins with the line "input 3"`,
		"input 3\n0a0b0c 1":                                                    "keep the column as text",
		"input 33\n00 00":                                                      "from 1 to 32 bytes",
		"input 3\n0a0b0c":                                                      "one input for each player",
	} {
		r, err := Parse([]byte(text))
		if fault == "" && (err != nil || r.Frame(0) != want) || fault != "" && (err == nil || !strings.Contains(err.Error(), fault)) {
			t.Errorf("%q: %+v, %v", text, r, err)
		}
	}
}

func TestAStickTravelsTremblesAndComesToRest(t *testing.T) {
	controls := &Controls{
		Bytes: 4, Buttons: []Button{{Byte: 0, Bit: 2, Pad: pad.Left}},
		Axes: []Axis{{Byte: 1, Size: 2, Signed: true, Limit: 1000, Less: pad.Left, More: pad.Right}, {Byte: 3, Size: 1, Limit: 200}},
	}
	hand, input := controls.Hand(1), make([]uint16, 2)
	var stick []int16
	for range 60 {
		hand(pad.Left, input)
		stick = append(stick, int16(input[0]&0xff|input[1]&0xff00))
	}
	held := stick[slowestTravel:]
	if input[0]>>8 != 4 || stick[0] >= 0 || stick[0] < -501 || slices.Min(held) < -1000 || slices.Max(held) > -968 || len(slices.Compact(held)) < 4 {
		t.Errorf("input %04x after %v", input, stick)
	}
	free := map[uint16]bool{}
	for frame := range 200 {
		hand(pad.A<<(frame/10%2), input)
		if free[input[1]&0xff] = true; input[1]&0xff > 200 {
			t.Fatalf("past the limit: %04x", input)
		}
	}
	for range slowestTravel {
		hand(0, input)
	}
	if len(free) < 10 || input[0]|input[1] != 0 {
		t.Errorf("the free axis took %d values, and the input rests at %04x", len(free), input)
	}
}

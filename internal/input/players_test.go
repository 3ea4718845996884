package input

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/pad"
)

func TestEveryFormatHasAWordForEachPlayer(t *testing.T) {
	tapped := smv(3, 0, 0, 0, pad.B, pad.Y, pad.A)
	tapped[smvPadMask], tapped[smvFrames] = 0b10101, 1
	brawl := slp("hhhh", press(0, 1, 0, -1, 0), press(0, 2, 0, 1, 0), press(0, 3, 0, 0, -1), press(0, 4, 0, 0, 1))
	for name, c := range map[string]struct {
		file []byte
		want []uint16
	}{
		"text":             {[]byte("10 20 40\n"), []uint16{0x10, 0x20, 0x40}},
		"heading":          {[]byte("frame,P3,p1,note,p2\n7,40,10,go,20\n"), []uint16{0x10, 0x20, 0x40}},
		"bk2":              {bk2("", "LogKey:#P1 B|#P2 A|#P8 Up|\n|B|.|U|\n"), []uint16{pad.B, 7: pad.Up}},
		"bk2 with no key":  {bk2("", "|..|U...........|............|.D..........|\n"), []uint16{pad.Up, 0, pad.Down}},
		"lsmv":             {lsmv("port2", "multitap", "input", "F|B||.Y||..s\n"), []uint16{pad.B, 0, pad.Y, 0, pad.Select}},
		"lsmv of two taps": {lsmv("port1", "multitap", "port2", "multitap16", "input", "F||B|||.Y|||B\n"), []uint16{1: pad.B, 4: pad.Y, 7: pad.B}},
		"smv":              {tapped, []uint16{pad.B, 0, pad.Y, 0, pad.A}},
		"slp":              {brawl, []uint16{pad.Left, pad.Right, pad.Down, pad.Up}},
	} {
		r := fixtures.Must(Parse(c.file))
		if got := r.Frames[0][:r.Players]; !slices.Equal(got, c.want) || r.Seat(len(c.want)) != nil || r.Warnings != nil {
			t.Errorf("%s: got %04x and %q, want %04x", name, got, r.Warnings, c.want)
		}
	}
}

func TestLinesOfAnotherWidthAreRefused(t *testing.T) {
	for text, reason := range map[string]string{
		"0 0 0\n0 0":        `line 2: "0 0" is not three hex words`,
		"0 0\n0 0 0":        `line 2: "0 0 0" is not two hex words`,
		"0 0 0 0 0 0 0 0 0": "not eight hex words",
		"0 0 1":             "belongs in player 1's word",
		"p1,p2,p4\n0,0,0":   "none for player 3",
	} {
		wantRefusal(t, []byte(text), reason)
	}
}

func TestAnotherNumberOfPlayersIsNeverSilent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		held, players := rapid.IntRange(2, 8).Draw(t, "held"), rapid.IntRange(2, 8).Draw(t, "players")
		var file bytes.Buffer
		headed := rapid.Bool().Draw(t, "headed")
		if headed {
			file.WriteString(strings.Join(strings.Fields("p1 p2 p3 p4 p5 p6 p7 p8")[:held], " ") + "\n")
		}
		var want pad.Row
		for i := range held {
			want[i] = rapid.Uint16().Draw(t, "word") & pad.Buttons
		}
		file.WriteString(FormatFrame(want[:held]))
		clear(want[players:])
		r := fixtures.Must(Parse(file.Bytes()))
		err := r.Seat(players)
		if (err != nil) != (held > players && !headed) || err == nil && (r.At(0) != want || (r.Warnings == nil) != (held == players)) {
			t.Fatalf("got %04x, %q and %v", r.Frames, r.Warnings, err)
		}
	})
}

package input

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/pad"
)

type frames = []pad.Row

func open(t *testing.T, data []byte) (*Recording, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "inputs")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	r, err := Open(path)
	if err == nil {
		err = r.Seat(2)
	}
	return r, err
}

func wantFrames(t *testing.T, data []byte, want frames, warning string) *Recording {
	t.Helper()
	r, err := open(t, data)
	if err != nil {
		t.Fatal(err)
	}
	warnings := strings.Join(r.Warnings, "\n")
	if !slices.Equal(r.Frames, want) || !strings.Contains(warnings, warning) || warning == "" && warnings != "" {
		t.Errorf("got %04x and %q, want %04x and %q", r.Frames, warnings, want, warning)
	}
	return r
}

func wantRefusal(t *testing.T, data []byte, reason string) {
	t.Helper()
	if _, err := open(t, data); err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want a refusal with %q", err, reason)
	}
}

const handTyped = "\ufeff# jump, then reset\r\n8000 0000\r\n\r\n  0x00A0,\t$10 # both\r\n1;0\r\n,"

func TestHandTypedFile(t *testing.T) {
	r := wantFrames(t, []byte(handTyped), frames{{0x8000, 0}, {0xa0, 0x10}, {pad.Reset, 0}}, "")
	if r.At(1) != (pad.Row{0xa0, 0x10}) || r.At(3) != (pad.Row{}) {
		t.Errorf("frames 1 and 3 are %x and %x", r.At(1), r.At(3))
	}
	wantFrames(t, []byte("My combo\nframe;Player 2;P1;note\n0;10;8000;jump high\n1;0;20;\n"), frames{{0x8000, 0x10}, {0x20, 0}}, "")
	for text, reason := range map[string]string{
		"0 0\n\n8000\n":  `line 3: "8000" is not two hex words`,
		"800o 0\n0 0":    `line 1: "800o"`,
		"p1,p2\n0,":      "line 2",
		"0 0 jump":       "start a comment with #",
		"0 0 0":          "give --players 3",
		"0 0\n32768 0":   `line 2: "32768" is not a 16-bit hex word`,
		"0 0001":         "belongs in player 1's word",
		"4096 0":         "no button",
		"# nothing\n":    "no frames",
		"x\n\x8f\x00":    "neither an inputs file",
		"M64\x1a":        "another console",
		"lsmv\x1a":       "binary variant",
		"PK\x03\x04junk": "damaged",
	} {
		wantRefusal(t, []byte(text), reason)
	}
}

func TestSpreadsheetCells(t *testing.T) {
	want := frames{{0x80, 0x40}, {0x10, 0}}
	for _, text := range []string{
		"n,p1,p2\n#N/A,80,40\n#1,20,20\n# 2,20,20\n3,10,0",
		"n;p1;p2\n#BEZUG!;80;40\n#STOP!\n\"#¡VALOR!\";10;0",
		"n,note,p1,p2\n,#NAME?,80,40\n2,\"run, 20, jump\",10,0",
		"note,p1,p2\n\"two\n\n1,20,20\nlines\",80,40\n5\" tall,10,0",
		"#NOTE! not a row\n80 40 #GO!\n#### 10 ####\n10 0",
	} {
		wantFrames(t, []byte(text), want, "")
	}
	wantRefusal(t, []byte("p1,p2,note\n80,40,\"oops\n10,0,"), "line 2: a cell's quotation mark")
	wantRefusal(t, []byte("80,40\n#REF!,0\n10,0"), "line 2")
	wantRefusal(t, []byte("p1,p2\n#REF!,#REF!\n10,0"), "line 2")
}

func TestWrittenFilesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var file bytes.Buffer
		var want frames
		w := NewWriter(&file)
		for _, both := range rapid.SliceOf(rapid.Uint32()).Draw(t, "frames") {
			frame := pad.Row{uint16(both) & (pad.Buttons | pad.Console), uint16(both>>16) & pad.Buttons}
			want = append(want, frame)
			if err := w.Write(frame[:2]); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		if r, err := parse(file.Bytes(), false); err != nil || !slices.Equal(r.Frames, want) {
			t.Fatalf("%q: %v", file.Bytes(), err)
		}
	})
}

func TestShift(t *testing.T) {
	for offset, want := range map[int]frames{0: {{16, 0}, {32, 0}}, 1: {{}, {16, 0}, {32, 0}}, -1: {{32, 0}}, -2: nil, MaxFrames: nil} {
		r := Recording{Frames: frames{{16, 0}, {32, 0}}}
		if err := r.Shift(offset); (err != nil) != (want == nil) || err == nil && !slices.Equal(r.Frames, want) {
			t.Errorf("offset %d: got %v, %v", offset, r.Frames, err)
		}
	}
}

func TestLivePad(t *testing.T) {
	reader, writer := io.Pipe()
	live := NewLive(reader)
	// An empty write returns only when the reader is back for more.
	send := func(text string) {
		for _, part := range []string{text, ""} {
			if _, err := io.WriteString(writer, part); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, step := range []struct {
		text string
		want []uint16
	}{
		{"10\n", []uint16{0x10, 0x10}},
		{"0x8000\r\n", []uint16{0x8000, 0x8000}},
		{"# a tap\n0080\n0\n", []uint16{0x0080, 0}},
		{"1001\n", []uint16{0x1001, 0x1000}},
	} {
		send(step.text)
		if got := []uint16{live.Pad(), live.Pad()}; !slices.Equal(got, step.want) {
			t.Errorf("after %q: got %04x, want %04x", step.text, got, step.want)
		}
	}
	if _, err := io.WriteString(writer, "jump\n"); err != nil {
		t.Fatal(err)
	}
	<-live.Done()
	if err := live.Err(); live.Pad() != 0 || err == nil || !strings.Contains(err.Error(), "line 7") {
		t.Errorf("after a bad line: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range [][]byte{[]byte(handTyped), bk2("", twoPadLog), lsmv("input", "FR|B\n"), smv(3, 0, 0, 1, 2), duel()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkParse(t, data) })
}

// FuzzMembers gets past the zip's checksums, which stop most of FuzzParse's mutations.
func FuzzMembers(f *testing.F) {
	f.Add("SHA1 00\nPAL True", twoPadLog)
	f.Add("gamepad16", "FR 0 3|BYsSudlrAXLR|............0123\n.|B\n")
	f.Fuzz(func(t *testing.T, setting, log string) {
		checkParse(t, bk2(setting, log))
		checkParse(t, lsmv("port2", setting, "input", log))
	})
}

func checkParse(t *testing.T, data []byte) {
	r, err := parse(data, true)
	if err != nil {
		return
	}
	for i, frame := range r.Frames {
		if frame[0]&^(pad.Buttons|pad.Console) != 0 || frame[1]&^pad.Buttons != 0 {
			t.Fatalf("frame %d is %04x", i, frame)
		}
	}
}

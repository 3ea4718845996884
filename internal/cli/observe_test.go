package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/snesbench/snesbench/internal/fixtures"
)

type observedPicture struct {
	Bytes []byte `parquet:"bytes,optional"`
}

type observedRow struct {
	RunID       string           `parquet:"run_id,optional"`
	Frame       int64            `parquet:"frame,optional"`
	Input1      int64            `parquet:"input1,optional"`
	Input2      int64            `parquet:"input2,optional"`
	Inputs      string           `parquet:"inputs,optional"`
	Picture     *observedPicture `parquet:"picture,optional"`
	WRAM        []byte           `parquet:"wram,optional"`
	SeenPicture *observedPicture `parquet:"seen_picture,optional"`
	SeenWRAM    []byte           `parquet:"seen_wram,optional"`
}

func observed(t *testing.T, flags string) []observedRow {
	t.Helper()
	quietly(t, "export --force --out tables "+flags)
	return fixtures.Must(parquet.ReadFile[observedRow]("tables/observations.parquet"))
}

func pixelsOf(file []byte) string {
	picture := fixtures.Must(png.Decode(bytes.NewReader(file)))
	flat := image.NewRGBA(picture.Bounds())
	draw.Draw(flat, flat.Rect, picture, image.Point{}, draw.Src)
	return fmt.Sprint(flat.Rect) + string(flat.Pix)
}

// holdsTo requires a command's screenshot, and the start of its dump, to be a row's.
func holdsTo(t *testing.T, command string, picture *observedPicture, wram []byte) {
	t.Helper()
	mustSucceed(t, strings.Fields(command+" --screenshot a.png --dump wram=a.bin")...)
	if pixelsOf(picture.Bytes) != pixelsOf(fixtures.Must(os.ReadFile("a.png"))) {
		t.Errorf("%s: another picture", command)
	}
	if !bytes.Equal(wram, fixtures.Must(os.ReadFile("a.bin"))[:0x2000]) {
		t.Errorf("%s: other memory", command)
	}
}

func TestObservationsAreWhatPlayAndReplayWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	quietly(t, "run --profile delay20 --set delay=60ms --input-delay 0 --bot masher --frames 160 --out match")
	quietly(t, "replay match --save-inputs inputs.txt")
	lines := strings.Split(strings.TrimSpace(string(fixtures.Must(os.ReadFile("inputs.txt")))), "\n")
	const parts = " --observe picture,wram:0-0x1fff --every 25"
	rows, recorded, differ := observed(t, "match --peer 2"+parts), observed(t, "inputs.txt"+parts), 0
	if len(rows) != 6 || len(recorded) != 6 {
		t.Fatalf("%d and %d rows", len(rows), len(recorded))
	}
	for i, row := range rows {
		frame := 25 * (i + 1)
		following := lines[frame:min(frame+25, len(lines))]
		for _, r := range []observedRow{row, recorded[i]} {
			if int(r.Frame) != frame || r.Inputs != strings.Join(following, "\n") || fmt.Sprintf("%04x %04x", r.Input1, r.Input2) != following[0] {
				t.Errorf("%s at frame %d has %04x %04x and %q, not %q", r.RunID, r.Frame, r.Input1, r.Input2, r.Inputs, following)
			}
			holdsTo(t, fmt.Sprint("play --inputs inputs.txt --frames ", frame), r.Picture, r.WRAM)
		}
		holdsTo(t, fmt.Sprint("replay match --peer 2 --to ", frame), row.SeenPicture, row.SeenWRAM)
		if !bytes.Equal(row.WRAM, row.SeenWRAM) {
			differ++
		}
	}
	if differ == 0 {
		t.Error("the peer never guessed wrong, so its columns were not tested")
	}
	for i, row := range observed(t, "match --peer 2 --observe wram:0-0x1fff --every 25") {
		if !bytes.Equal(row.SeenWRAM, rows[i].SeenWRAM) {
			t.Errorf("without pictures, the peer has other memory at frame %d", row.Frame)
		}
	}
}

func TestAPeerThatWasAwaySawNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	mustSucceed(t, strings.Fields("run --sim arena --players 3 --frames 300 --leave peer=2,at=1s,back=3s --drop-after 200ms --out match")...)
	var seen string
	for _, row := range observed(t, "match --observe picture --every 30 --peer 2") {
		seen += map[bool]string{true: "x", false: "-"}[row.SeenPicture != nil]
	}
	if seen != "xx---xxxx" {
		t.Errorf("it saw %s", seen)
	}
}

func TestObservationsDoNotDependOnTheCores(t *testing.T) {
	t.Chdir(t.TempDir())
	mustSucceed(t, strings.Fields("run --profile lan,wifi,combined --frames 140 --out matches")...)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var files [][]byte
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		if rows := observed(t, "matches --observe wram"); len(rows) != 3*139 {
			t.Fatalf("%d rows", len(rows))
		}
		files = append(files, fixtures.Must(os.ReadFile("tables/observations.parquet")))
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("the files differ")
	}
}

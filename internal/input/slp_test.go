package input

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/pad"
)

// slp builds a replay. Each port is h for a human, c for the computer, or - if empty.
// The numbers are the format's own, so that they check the reader's constants.
func slp(ports string, events ...[]byte) []byte {
	start := make([]byte, 1+0x140)
	start[0] = 0x36
	for i := range ports {
		start[0x66+0x24*i] = map[byte]byte{'h': 0, 'c': 1, '-': 3}[ports[i]]
	}
	sizes := []byte{0x35, 13, 0x36, 0x01, 0x40, 0x37, 0, 0x3a, 0x39, 0, 1, 0x77, 0, 2}
	raw := slices.Concat(sizes, start, slices.Concat(events...))
	return slices.Concat(binary.BigEndian.AppendUint32([]byte("{U\x03raw[$U#l"), uint32(len(raw))), raw, []byte("U\x08metadata{}}"))
}

func press(frame int32, port byte, buttons uint16, x, y float32) []byte {
	event := make([]byte, 1+0x3a)
	event[0], event[5] = 0x37, port-1
	binary.BigEndian.PutUint32(event[1:], uint32(frame))
	binary.BigEndian.PutUint32(event[0x19:], math.Float32bits(x))
	binary.BigEndian.PutUint32(event[0x1d:], math.Float32bits(y))
	binary.BigEndian.PutUint32(event[0x21:], math.Float32bits(1)) // the C-stick
	binary.BigEndian.PutUint16(event[0x31:], buttons)
	return event
}

const gameCubeA, gameCubeB = 0x0100, 0x0200

var gameEnd = []byte{0x39, 2}

func duel() []byte {
	return slp("hh--", press(0, 1, gameCubeA, 0, 0), press(0, 2, gameCubeB, 0, 0), press(1, 1, 0, 1, 0), press(1, 2, 0, 0, 1), gameEnd)
}

var duelFrames = frames{{pad.A, pad.B}, {pad.Right, pad.Up}}

func TestSlippiMapping(t *testing.T) {
	want := frames{{}, {pad.Right | pad.Down, 0}, {pad.Left | pad.Up, 0}}
	events := [][]byte{press(-1, 1, gameCubeA, 1, 1), press(0, 1, 0, 0.4875, -0.4875), press(1, 1, 0, 0.5, -0.5), {0x77, 0x37, 0x39}, press(2, 1, 0, -1, 1)}
	for bit, button := range []uint16{0, 0, 0, 0, pad.Select, pad.R, pad.L, 0, pad.A, pad.B, pad.X, pad.Y, pad.Start} {
		events, want = append(events, press(int32(len(want)), 2, 1<<bit, 0, 0)), append(want, pad.Row{0, button})
	}
	wantFrames(t, slp("hh--", events...), want, "")
}

func TestSlippiRollbacksAndFollowers(t *testing.T) {
	follower := press(1, 1, gameCubeB, 1, 1)
	follower[6] = 1
	replay := slp("hh--", press(0, 1, gameCubeB, 0, 0), press(1, 1, gameCubeB, 0, 0), press(0, 1, gameCubeA, 0, 0), press(1, 1, 0, 0, 0), follower, gameEnd, gameEnd)
	wantFrames(t, replay, frames{{pad.A, 0}, {}}, "")
}

func TestSlippiPorts(t *testing.T) {
	// The modes for one player number the computer's fighters past the four ports.
	all := slices.Concat(press(0, 1, 0, -1, 0), press(0, 2, 0, 1, 0), press(0, 3, 0, 0, -1), press(0, 4, 0, 0, 1), press(0, 6, 0, 1, 1))
	wantFrames(t, slp("-h-h", all), frames{{pad.Right, pad.Up}}, "")
	wantFrames(t, slp("chch", all), frames{{pad.Right, pad.Up}}, "")
	wantFrames(t, slp("h-hh", all), frames{{pad.Left, pad.Down}}, "are of 3 pads")
	wantFrames(t, slp("hc--", all), frames{{pad.Left, 0}}, "player 2's pad is released")
	wantFrames(t, slp("c-h-", all), frames{{0, pad.Down}}, "player 1's pad is released")
	wantRefusal(t, slp("cc--", all), "nobody's presses")
}

func TestSlippiReplaysThatStopEarly(t *testing.T) {
	end := bytes.LastIndex(duel(), gameEnd)
	wantFrames(t, duel()[:end-1], duelFrames[:1], "cut short")
	live := duel()
	clear(live[len(slpMagic):][:slpLengthSize])
	wantFrames(t, live[:end], duelFrames[:1], "still being written")
	wantFrames(t, live, duelFrames, "")
	live[end] = 0x42
	wantFrames(t, live, duelFrames[:1], "unknown event, 0x42")
	wantRefusal(t, duel()[:100], "before the match starts")
	wantRefusal(t, slp("hh--", press(-5, 1, 0, 0, 0), gameEnd), "during its countdown")
	wantRefusal(t, slp("hh--", press(math.MaxInt32, 1, 0, 0, 0)), "lacks frame 0")
}

func TestACutReplayGivesItsBeginningWithAWarning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, err := Parse(duel()[:rapid.IntRange(0, len(duel())).Draw(t, "bytes")])
		if err == nil && (!slices.Equal(r.Frames, duelFrames[:r.Len()]) || r.Len() < len(duelFrames) && r.Warnings == nil) {
			t.Fatalf("got %04x and %q", r.Frames, r.Warnings)
		}
	})
}

func gzipped(data []byte) []byte {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = w.Write(data)
	_ = w.Close()
	return file.Bytes()
}

func TestCompressedFiles(t *testing.T) {
	packer := fixtures.Must(zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1)))
	for _, data := range [][]byte{duel(), []byte("80 8000\n100 800\n"), bk2("", "LogKey:#P1 A|P1 Right|#P2 B|P2 Up|\n|A.|B.|\n|.R|.U|\n")} {
		wantFrames(t, gzipped(data), duelFrames, "")
		wantFrames(t, packer.EncodeAll(data, nil), duelFrames, "")
	}
	wantFrames(t, zipped("__MACOSX/._game.slp", "", "set/game.SLP", string(duel())), duelFrames, "")
	wantRefusal(t, zipped("1.slp", "", "2.slp", ""), "holds 2 movies")
	wantRefusal(t, gzipped(duel())[:40], "cut short")
	wantRefusal(t, gzipped(gzipped(duel())), "compressed twice")
	wantRefusal(t, []byte("\xfd7zXZ\x00"), "xz, so unpack it")
	wantRefusal(t, []byte("\x00\x00\x00\x00\x00\x00\x00\x18"), "slpz")
}

// SNESBENCH_PEPPI names a clone of hohav/peppi, from whose replays the people's inputs come.
func TestRealReplaysGiveThePeoplesInputs(t *testing.T) {
	clone := os.Getenv("SNESBENCH_PEPPI")
	if clone == "" {
		t.Skip("skipped: set SNESBENCH_PEPPI to a clone of hohav/peppi")
	}
	for _, path := range fixtures.Must(filepath.Glob(filepath.Join(fixtures.Shared(t, "humans"), "*.txt.zst"))) {
		name := strings.TrimSuffix(filepath.Base(path), ".txt.zst") + ".slp"
		replays := fixtures.Must(filepath.Glob(filepath.Join(clone, "*", "data", name)))
		if len(replays) != 1 {
			t.Fatalf("the clone has %d replays named %s", len(replays), name)
		}
		if got := fixtures.Must(Open(replays[0])); !slices.Equal(got.Frames, fixtures.Must(Open(path)).Frames) || got.Warnings != nil {
			t.Errorf("%s gives other inputs, or warnings: %q", name, got.Warnings)
		}
	}
}

package replay

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// stream is what ffprobe says of one.
type stream struct {
	Codec  string `json:"codec_name"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Frames int    `json:"nb_read_packets,string"`
}

// film needs ffmpeg, which only the long suite insists on.
func (r *recording) film(t *testing.T, name string, request Request) (path string, streams []stream) {
	if _, err := exec.LookPath("ffprobe"); err != nil && !fixtures.Long() {
		t.Skip("needs ffmpeg and ffprobe")
	}
	path = filepath.Join(t.TempDir(), name)
	request.Video.Path = path
	r.replay(t, request)
	var probe struct{ Streams []stream }
	text := fixtures.Must(exec.CommandContext(t.Context(), "ffprobe", "-count_packets", "-show_streams", "-of", "json", path).Output())
	if err := json.Unmarshal(text, &probe); err != nil {
		t.Fatal(err)
	}
	return path, probe.Streams
}

func decode(t *testing.T, path, options string) []byte {
	args := slices.Concat([]string{"-nostdin", "-i", path}, strings.Fields(options), []string{"-"})
	return fixtures.Must(exec.CommandContext(t.Context(), "ffmpeg", args...).Output())
}

// marks has a letter for each frame of a video, from the outline of its first
// panel: R for a rollback, S for a stall, or a dot.
func marks(t *testing.T, path string) (letters string) {
	for rgb := range slices.Chunk(decode(t, path, "-vf format=rgb24,crop=1:1:100:114 -f rawvideo"), 3) {
		switch {
		case rgb[0] < 128:
			letters += "."
		case rgb[1] < 128:
			letters += "R"
		default:
			letters += "S"
		}
	}
	return letters
}

// marks is the same from the log, for a peer that keeps to the game's rate.
func (r *recording) marks(peer int) (letters string) {
	rolledBack := false
	for _, record := range r.records {
		letter, isTick := map[telemetry.Type]string{telemetry.TypeFrame: ".", telemetry.TypeStall: "S"}[record.Type]
		switch {
		case record.Peer != peer:
		case isTick && rolledBack:
			letters, rolledBack = letters+"R", false
		case isTick:
			letters += letter
		case record.Type == telemetry.TypeRollback:
			rolledBack = true
		}
	}
	return letters
}

func TestMarksAndSilenceFallOnTheirVeryFrames(t *testing.T) {
	r := play(t, sim.Source{}, 60, "profile=delay20", "bot=masher", outage)
	path, streams := r.film(t, "a.mp4", Request{Peer: 1})
	want := r.marks(1)
	if got := marks(t, path); got != want || !strings.Contains(want, "R") || !strings.Contains(want, "SSSSSSSS") {
		t.Fatalf("\ngot  %s\nwant %s", got, want)
	}
	if len(streams) != 2 || streams[0] != (stream{"h264", 536, 592, len(want)}) || streams[1].Codec != "aac" {
		t.Errorf("streams %v", streams)
	}

	const sampleRate = 48_000
	perFrame := sampleRate * fixtures.Must(Open([]string{r.folder}, r.source)).Game.Rate.Span(1).Seconds()
	sound := decode(t, path, "-ac 1 -f s16le")
	// The middle of a frame is clear of the encoder's ringing.
	loud := func(frame int) bool {
		middle := sound[2*int((float64(frame)+0.4)*perFrame):][:2*int(0.2*perFrame)]
		return slices.ContainsFunc(slices.Collect(slices.Chunk(middle, 2)), func(sample []byte) bool {
			return math.Abs(float64(int16(binary.LittleEndian.Uint16(sample)))) > 200
		})
	}
	for frame := strings.Index(want, "S") - 5; frame < len(want); frame++ {
		if want[frame] != 'R' && loud(frame) != (want[frame] == '.') {
			t.Errorf("frame %d of %s: sound is %t", frame, want, loud(frame))
		}
	}
}

func TestEachFormat(t *testing.T) {
	r := play(t, arena, 30, "profile=delay20")
	for name, c := range map[string]struct {
		video Video
		want  stream
	}{
		"a.webm":         {Video{}, stream{"vp9", 1060, 592, 6}},
		"-pipe:a %d.GIF": {Video{}, stream{"gif", 1060, 592, 3}},
		"slow.gif":       {Video{Slow: 2, Truth: true}, stream{"gif", 1584, 592, 6}},
	} {
		if _, got := r.film(t, name, Request{From: 10, To: 16, Video: c.video}); !slices.Equal(got, []stream{c.want}) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// A GIF of a picture with few colours is lossless.
func TestHiResInterlaceKeepsEveryPixel(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	for region, top := range map[string]int{"ntsc": 116, "pal": 130} {
		r := play(t, sim.Source{ROM: fixtures.ROM(t, "InterlaceFont.sfc"), Region: region}, 30)
		request := Request{Peer: 1, From: 29}
		request.Outputs.Screenshot = filepath.Join(t.TempDir(), "a.png")
		path, _ := r.film(t, "a.gif", request)
		got := decode(t, path, fmt.Sprintf("-vf format=rgb24,crop=512:448:12:%d -f rawvideo", top))
		want := decode(t, request.Outputs.Screenshot, "-pix_fmt rgb24 -f rawvideo")
		if !slices.Equal(got, want) || slices.Max(want) == 0 {
			t.Errorf("%s: the video is not the screenshot", region)
		}
	}
}

// ffmpeg 5 exits with 0 when the disk refuses the end of a video. This one does, and says nothing.
func TestAVideoThatIsCutShortReplacesNothing(t *testing.T) {
	ffmpeg, err := exec.LookPath("ffmpeg")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs ffmpeg and a shell")
	}
	folder, r := t.TempDir(), play(t, arena, 2)
	script := "#!/bin/sh\n'" + ffmpeg + "' \"$@\"\n[ ! -e video ] || { head -c $(($(wc -c <video) - 9)) video >cut && mv cut video; }\n"
	if err := os.WriteFile(filepath.Join(folder, "ffmpeg"), []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, name := range []string{"a.mp4", "a.webm", "a.gif"} {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte("older"), 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := fixtures.Must(Open([]string{r.folder}, r.source)).Replay(t.Context(), Request{Peer: 1, Video: Video{Path: path}})
		if now := fixtures.Must(os.ReadFile(path)); err == nil || !strings.Contains(err.Error(), "cut short") || string(now) != "older" {
			t.Errorf("%s: %v, and it has %d bytes", name, err, len(now))
		}
	}
}

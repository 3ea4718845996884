package video

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// The files in ffmpeg's working folder. It never sees a user's name for one, so
// it cannot take that for an option or a protocol.
const (
	finishedFile = "video"
	framesFile   = "frames.mov"
	paletteFile  = "palette.png"
)

// format is how one kind of file is made.
type format struct {
	// picture and sound are ffmpeg's options for the stream that it is piped.
	picture, sound []string
	// file names what that makes.
	file []string
	// then is a second run of ffmpeg, if one is needed.
	then []string
	// whole has a check for each file that ffmpeg writes.
	whole checks
	// maxFPS is the highest rate that players honour, or 0 for any.
	maxFPS int64
}

type checks = map[string]func(*io.SectionReader) bool

// Players guess the colour matrix of an untagged file from its size, so it is stated.
const bt709 = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p " +
	"-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv "

var formats = map[string]format{
	".mp4": {
		picture: strings.Fields(bt709 + "-c:v libx264 -preset veryfast -crf 18"),
		sound:   strings.Fields("-c:a aac -b:a 160k -ar 48000"),
		file:    strings.Fields("-movflags +faststart -f mp4 " + finishedFile),
		whole:   checks{finishedFile: wholeMP4},
	},
	".webm": {
		picture: strings.Fields(bt709 + "-c:v libvpx-vp9 -deadline realtime -cpu-used 7 -row-mt 1 -crf 26 -b:v 0"),
		sound:   strings.Fields("-c:a libopus -b:a 128k -ar 48000"),
		file:    strings.Fields("-f webm " + finishedFile),
		whole:   checks{finishedFile: wholeWebM},
	},
	// A GIF's palette needs every frame first. They wait on disk, not in ffmpeg's memory.
	".gif": {
		picture: strings.Fields("-vf palettegen -update 1 " + paletteFile),
		file:    strings.Fields("-c:v qtrle -pix_fmt rgb24 -f mov " + framesFile),
		then: strings.Fields("-i " + framesFile + " -i " + paletteFile +
			" -lavfi paletteuse=dither=none:diff_mode=rectangle -f gif " + finishedFile),
		whole:  checks{framesFile: wholeMP4, paletteFile: wholePNG, finishedFile: wholeGIF},
		maxFPS: 50,
	},
}

// ErrFormat says that a path's extension names no format.
var ErrFormat = errors.New("a video's name must end in .mp4, .webm or .gif")

func formatOf(path string) (format, error) {
	f, ok := formats[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return f, fmt.Errorf("%s: %w", path, ErrFormat)
	}
	return f, nil
}

func (f format) piped() []string {
	// The header says all, so ffmpeg need not hold frames back to study them.
	input := strings.Fields("-probesize 32 -f avi -c:v rawvideo -i pipe:0")
	return slices.Concat(input, f.picture, f.sound, f.file)
}

func findFFmpeg() (string, error) {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return "", errors.New("a video needs ffmpeg, which is not on the PATH: install it, as with `apt install ffmpeg` or `brew install ffmpeg`")
	}
	return program, nil
}

// Check finds, before any work is done, why a video could not be made at path.
func Check(path string) error {
	if _, err := formatOf(path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return fmt.Errorf("cannot write %s: a video needs an ordinary file", path)
	}
	_, err := findFFmpeg()
	return err
}

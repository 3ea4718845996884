package playback_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

func TestScreenshotIsThePictureOfTheLastCRC(t *testing.T) {
	t.Chdir(t.TempDir())
	job := playback.Job{Game: fixtures.Must(games.Open(sim.Source{Kind: sim.Arena})), Script: playback.Hold(sim.Inputs{0x0100}), Frames: 20}
	for _, job.Outputs = range []playback.Outputs{{Screenshot: "last.png"}, {PictureCRCs: "crcs"}} {
		fixtures.Must(playback.Play(t.Context(), job))
	}
	file := fixtures.Must(os.Open("last.png"))
	defer file.Close()
	img := fixtures.Must(png.Decode(file))
	picture := sim.Picture{Width: img.Bounds().Dx(), Height: img.Bounds().Dy()}
	for i := range picture.Width * picture.Height {
		r, g, b, _ := img.At(i%picture.Width, i/picture.Width).RGBA()
		picture.RGB888 = append(picture.RGB888, r>>8<<16|g>>8<<8|b>>8)
	}
	crcs := strings.Fields(string(fixtures.Must(os.ReadFile("crcs"))))
	if len(crcs) != 20 || crcs[19] != fmt.Sprintf("%08x", picture.CRC()) || crcs[19] == crcs[18] {
		t.Errorf("the screenshot's CRC is %08x, and the frames' are %v", picture.CRC(), crcs)
	}
}

func TestInterruptedPlayLeavesAWholeWAVAndTheOldState(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("old.state", []byte("precious"), 0o666); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := playback.Play(ctx, playback.Job{
		Game: fixtures.Must(games.Open(sim.Source{})), Script: playback.Hold(sim.Inputs{}), Frames: 1000,
		Outputs: playback.Outputs{WAV: "sound.wav", State: "old.state"}, Progress: func(int) { cancel() },
	})
	if !errors.Is(err, context.Canceled) || string(fixtures.Must(os.ReadFile("old.state"))) != "precious" {
		t.Fatal("the state was replaced, or:", err)
	}
	wav := fixtures.Must(os.ReadFile("sound.wav"))
	field := func(offset int) int { return int(binary.LittleEndian.Uint32(wav[offset:])) }
	if string(wav[8:16]) != "WAVEfmt " || field(4) != len(wav)-8 || field(40) != len(wav)-44 || field(24) != 32040 || field(40) < 15*4*500 {
		t.Errorf("%d bytes with the header %q", len(wav), wav[:44])
	}
}

func TestCheckProtectsOtherFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("game.sfc", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, bad := range []playback.Outputs{
		{State: fixtures.Must(filepath.Abs("game.sfc"))}, {State: "x", WAV: "./x"}, {Screenshot: "absent/x.png"}, {Screenshot: "."},
	} {
		if bad.Check(sim.Source{ROM: "game.sfc"}) == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
	if err := (playback.Outputs{State: "x", WAV: "y"}).Check(sim.Source{ROM: "game.sfc"}, ""); err != nil {
		t.Error(err)
	}
}

package bot

import (
	"encoding/json"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func named(t rapid.TB, name string) Style {
	t.Helper()
	style, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return style
}

func perform(b *Bot, frames int) []uint16 {
	pads := make([]uint16, frames)
	for frame := range pads {
		pads[frame] = b.Input(frame)
	}
	return pads
}

func load(t *testing.T, text string) (Style, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.toml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestInputDoesNotDependOnTheOrderOfAsking(t *testing.T) {
	const frames = 4 * bookmarkFrames
	rapid.Check(t, func(t *rapid.T) {
		style := named(t, rapid.SampledFrom(Names()).Draw(t, "style"))
		seed, player := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 2).Draw(t, "player")
		want, b := perform(New(style, seed, player), frames), New(style, seed, player)
		for _, frame := range rapid.SliceOf(rapid.IntRange(0, frames-1)).Draw(t, "frames") {
			if got := b.Input(frame); got != want[frame] {
				t.Fatalf("frame %d is %04x, and was %04x", frame, got, want[frame])
			}
		}
	})
}

// Recorded runs name their bots, so what a bot plays must never change.
func TestPerformancesAreFixed(t *testing.T) {
	want := map[string]uint32{"fighter": 0x8814d280, "masher": 0xf313f7d9, "backstep": 0x55037915, "backstep-lb2": 0x5e6e4898, Human: 0xa5c146e9}
	for name, sum := range want {
		text, _ := json.Marshal([][]uint16{perform(New(named(t, name), 4242, 1), 3600), perform(New(named(t, name), 4242, 2), 3600)})
		if got := crc32.ChecksumIEEE(text); got != sum {
			t.Errorf("%s plays %#08x, want %#08x", name, got, sum)
		}
	}
}

func TestChangeRatesAndButtons(t *testing.T) {
	const frames = 400_000
	for name, want := range map[string]float64{"backstep": 6.7, "backstep-lb2": 7.8, "masher": 40, "fighter": 7, "idle": 0, Human: 14.8} {
		changes, starts := 0, 0
		var last, used uint32
		for _, word := range perform(New(named(t, name), 1, 1), frames) {
			pad := uint32(word)
			if pad != last {
				changes++
			}
			if pad&^last&buttonStart != 0 {
				starts++
			}
			if pad&0xF != 0 || pad != withoutOpposites(pad) {
				t.Fatalf("%s presses %04x, which no pad can", name, pad)
			}
			last, used = pad, used|pad
		}
		if got := 100 * float64(changes) / frames; math.Abs(got-want) > want/30 {
			t.Errorf("%s changes on %.2f%% of frames, want %g%%", name, got, want)
		}
		leastStarts := frames / 300
		if name == Human {
			leastStarts = frames / 400 // any more would take it away from people
		}
		if name != "idle" && (starts < leastStarts || used|buttonSelect != 0xFFF0) {
			t.Errorf("%s presses Start %d times, and only the buttons %04x", name, starts, used)
		}
	}
}

func TestAFilePlaysAsWrittenAndFacesTheOpponent(t *testing.T) {
	style, err := load(t, "\ufeffformat = 1\r\n[[move]]\r\nsteps = ['Down 2', ' down + FORWARD 1 - 1', 'back+y 1']\r\n\r\n[[move]]\r\nweight = 0\r\nsteps = ['a 1']\r\n")
	if err != nil || style.Name != "mine" {
		t.Fatal(style.Name, err)
	}
	for player, want := range [][]uint16{{0x0400, 0x0400, 0x0500, 0x4200, 0x0400}, {0x0400, 0x0400, 0x0600, 0x4100, 0x0400}} {
		if got := perform(New(style, 1, player+1), len(want)); !reflect.DeepEqual(got, want) {
			t.Errorf("player %d plays %04x, want %04x", player+1, got, want)
		}
	}
}

func TestBadFilesSayWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "no move",
		"format = 2":                             "format 2 is newer",
		"[[move]]":                               "move 1 has no steps",
		"[[move]]\nstep = ['a 1']":               "step",
		"[[move]]\nsteps = ['punch 1']":          `unknown button "punch"`,
		"[[move]]\nsteps = ['a']":                "frames to hold",
		"[[move]]\nsteps = ['a 0']":              "hold for 1 to",
		"[[move]]\nsteps = ['a 5-2']":            "shorter time first",
		"[[move]]\nweight = -1\nsteps = ['a 1']": "weight -1",
		"[[move]]\nsteps = ['a 99999999999999999999']": "hold for 1 to",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
	if _, err := Load("figther"); err == nil || !strings.Contains(err.Error(), "fighter, masher") {
		t.Errorf("a misspelt name gives %v", err)
	}
}

func TestStylesSurviveJSON(t *testing.T) {
	for _, name := range Names() {
		var back Style
		text, _ := json.Marshal(named(t, name))
		if err := json.Unmarshal(text, &back); err != nil || !reflect.DeepEqual(back, named(t, name)) {
			t.Errorf("%s comes back changed (%v)", name, err)
		}
	}
}

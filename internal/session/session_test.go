package session

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

var arena, builtIn = sim.Source{Kind: sim.Arena}, sim.Source{}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newJob takes settings as "name=value".
func newJob(t *testing.T, source sim.Source, frames int, settings ...string) Job {
	t.Helper()
	game := must(games.Open(source))
	job := Job{Job: spec.Job{Game: game, Spec: spec.New(game, frames)}}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if err := job.Spec.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return job
}

func logged(t *testing.T, job Job) Job {
	job.Folder, job.Events, job.Timings = t.TempDir(), true, true
	return job
}

// length is short in the everyday suite, and full in the long one.
func length(short, full int) int {
	if fixtures.Long() {
		return full
	}
	return short
}

func endsOnTheOfflineChecksum(t *testing.T, source sim.Source, frames int, settings ...string) {
	job := newJob(t, source, frames)
	offline := must(playback.Play(t.Context(), playback.Job{Game: job.Game, Script: job.Script(), Frames: frames}))
	for _, profile := range profiles.Names() {
		job := newJob(t, source, frames, append([]string{"profile=" + profile}, settings...)...)
		job.Parallel = true
		var last [2]telemetry.Checksum
		job.Sink = telemetry.SinkFunc(func(r *telemetry.Record) error {
			if r.Type == telemetry.TypeChecksum {
				last[r.Peer-1] = telemetry.Checksum(r.Checksum)
			}
			return nil
		})
		result := must(Run(t.Context(), job))
		if want := offline.FinalChecksum; result.FinalChecksum != want || last[0] != want || last[1] != want {
			t.Errorf("%s: %s on %v (%s), want %s", profile, result.Outcome, last, result.Reason, want)
		}
	}
}

func TestEveryProfileEndsOnTheOfflineChecksum(t *testing.T) {
	t.Run("arena", func(t *testing.T) { endsOnTheOfflineChecksum(t, arena, 3600) })
	t.Run("built-in", func(t *testing.T) { endsOnTheOfflineChecksum(t, builtIn, length(20, 3600), "input-delay=0") })
}

func TestTheTablesGamesEndOnTheOfflineChecksum(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	rows := strings.Split(strings.TrimSpace(string(must(os.ReadFile(filepath.Join(fixtures.Root(t), "conformance", "roms.tsv"))))), "\n")
	bench := slices.Index(strings.Split(rows[0], "\t"), "bench")
	for _, row := range rows[1:] {
		cells := strings.Split(row, "\t")
		if name := cells[0]; cells[bench] == "yes" {
			t.Run(name, func(t *testing.T) { endsOnTheOfflineChecksum(t, sim.Source{ROM: fixtures.ROM(t, name)}, 600) })
		}
	}
}

func TestTwoRunsWriteTheSameBytes(t *testing.T) {
	var logs [2][]byte
	for i := range logs {
		job := logged(t, newJob(t, builtIn, length(30, 3600), "profile=combined", "bot=masher", "packets=true", "visual=true"))
		job.Parallel = i == 1
		must(Run(t.Context(), job))
		logs[i] = must(os.ReadFile(filepath.Join(job.Folder, rundir.Events)))
	}
	if !bytes.Equal(logs[0], logs[1]) {
		t.Error("the logs of one core and of two differ")
	}
}

func TestTheArenaAndTheSNESGiveTheSameFigures(t *testing.T) {
	var peers [2][]telemetry.PeerSummary
	for i, source := range []sim.Source{arena, builtIn} {
		job := newJob(t, source, length(50, 3600), "profile=combined", "prediction-limit=2", "frame-cost=4ms", "silent-frame-cost=3ms")
		peers[i] = must(Run(t.Context(), job)).Peers
	}
	if !reflect.DeepEqual(peers[0], peers[1]) || peers[0][0].Rollbacks == 0 || peers[0][0].Stalls == 0 {
		t.Errorf("\narena %+v\n snes %+v", peers[0], peers[1])
	}
}

func TestWarnings(t *testing.T) {
	deaf := sim.Source{ROM: filepath.Join(t.TempDir(), "deaf.sfc")}
	if err := os.WriteFile(deaf.ROM, deafROM(), 0o666); err != nil {
		t.Fatal(err)
	}
	early := newJob(t, arena, 300)
	early.Recording = &input.Recording{Frames: early.Script().List(100)}
	early.Spec.SetRecording(early.Recording)
	for name, c := range map[string]struct {
		job  Job
		want []string
	}{
		"a game in play":     {newJob(t, arena, 60), nil},
		"idle bots":          {newJob(t, arena, 60, "bot=idle"), []string{unplayedWarning}},
		"a game that's deaf": {newJob(t, deaf, 35, "checksum-interval=5", "profile=combined"), []string{unplayedWarning}},
		"early play only":    {early, []string{fmt.Sprintf(shortWarning, 100, 300)}},
		"a mended fault":     {newJob(t, deaf, 10, "inject-desync=frame=2,field=wram.data[0]"), []string{unnoticedWarning}},
	} {
		c.job.Survey = new(Survey)
		if got := must(Run(t.Context(), c.job)).Warnings; !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

// deafROM copies a pad to work RAM for ever, and does nothing about it.
func deafROM() []byte {
	rom := make([]byte, 0x8000)
	copy(rom, []byte{
		0xA9, 0x01, 0x8D, 0x00, 0x42, // lda #1 : sta NMITIMEN
		0xAD, 0x19, 0x42, 0x85, 0x00, // lda JOY1H : sta $00
		0x80, 0xF9, // bra
	})
	copy(rom[0x7FC0:], "DEAF                 \x20\x00\x05\x00\x01\x00\x00\xFF\xFF\x00\x00")
	copy(rom[0x7FFC:], "\x00\x80")
	return rom
}

func TestWrongPixelsAcrossResolutions(t *testing.T) {
	low := sim.Picture{Width: 2, Height: 1, BGR555: []uint16{1, 2}}
	for _, c := range []struct {
		other         sim.Picture
		wrong, pixels int
	}{
		{low, 0, 2},
		{sim.Picture{Width: 2, Height: 1, BGR555: []uint16{1, 3}}, 1, 2},
		{sim.Picture{Width: 4, Height: 2, BGR555: []uint16{1, 1, 2, 2, 1, 1, 2, 9}}, 1, 8},
		{sim.Picture{}, 2, 2},
	} {
		if wrong, pixels := wrongPixels(low, c.other); wrong != c.wrong || pixels != c.pixels {
			t.Errorf("%v: %d of %d, want %d of %d", c.other, wrong, pixels, c.wrong, c.pixels)
		}
	}
}

package replay

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

// The property test is seeded and short, unless rapid's flags say otherwise.
func init() { _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40") }

var arena = sim.Source{Kind: sim.Arena}

// outage stalls both peers for about a third of a second.
const outage = "phase=start=500ms,duration=450ms,loss=100%"

// recording is a match that has just been played.
type recording struct {
	session.Result
	folder  string
	source  sim.Source
	records []telemetry.Record
}

func play(t testing.TB, source sim.Source, frames int, settings ...string) *recording {
	r := &recording{folder: t.TempDir(), source: sim.Source{ROM: source.ROM}}
	game := fixtures.Must(games.Open(source))
	job := session.Job{Job: spec.Job{Game: game, Spec: spec.New(game, frames)}, Folder: r.folder, Events: true}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if err := job.Spec.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	job.Sink = telemetry.SinkFunc(func(record *telemetry.Record) error {
		kept := *record
		kept.Rerun, kept.Words, kept.Chips = slices.Clone(record.Rerun), slices.Clone(record.Words), slices.Clone(record.Chips)
		r.records = append(r.records, kept)
		return nil
	})
	r.Result = fixtures.Must(session.Run(t.Context(), job))
	return r
}

func (r *recording) replay(t testing.TB, request Request) Result {
	return fixtures.Must(fixtures.Must(Open([]string{r.folder}, r.source)).Replay(t.Context(), request))
}

func (r *recording) log() []byte {
	return fixtures.Must(os.ReadFile(filepath.Join(r.folder, rundir.Events)))
}

// checkBytes replays other contents in place of the log's.
func (r *recording) checkBytes(t *testing.T, log []byte) (Result, error) {
	path := filepath.Join(r.folder, "other")
	if err := os.WriteFile(path, log, 0o666); err != nil {
		t.Fatal(err)
	}
	m, err := Open([]string{path}, r.source)
	if err != nil {
		return Result{}, err
	}
	return m.Check(t.Context(), nil)
}

func (r *recording) count(kind telemetry.Type) (n int) {
	for _, record := range r.records {
		if record.Type == kind {
			n++
		}
	}
	return n
}

func (r *recording) agrees(got Result) bool {
	return got.Verified && got.Outcome == r.Outcome && got.Checksums == r.count(telemetry.TypeChecksum) &&
		(r.Outcome != telemetry.Completed || got.Frames == r.Frames && got.FinalChecksum == r.FinalChecksum)
}

func TestEveryProfileReplays(t *testing.T) {
	source, frames := arena, 600
	if fixtures.Long() {
		source, frames = sim.Source{}, 1800
	}
	for _, profile := range profiles.Names() {
		r := play(t, source, frames, "profile="+profile)
		if got := r.replay(t, Request{}); !r.agrees(got) || got.Frames != frames {
			t.Errorf("%s: got %+v, want %s", profile, got, r.FinalChecksum)
		}
	}
}

func drawSettings(t *rapid.T) (settings []string) {
	for _, choices := range [][]string{
		{"profile", "natural", "combined", "transcontinental", "jitter30"},
		{"protocol", spec.DefaultProtocol, spec.BackstepProtocol},
		{"predictor", "repeat-last", "neutral,learning"},
		{"bot", "backstep", "masher"},
		{"input-delay", "0", "1", "5,2"},
		{"prediction-limit", "8", "0", "1", "30"},
		{"save-interval", "1", "7"},
		{"checksum-interval", "60", "0", "1", "7"},
		{"loss", "0%", "30%"},
		{"late-start", "0s", "0s,300ms"},
		{"timeout", "10s", "400ms"},
	} {
		settings = append(settings, choices[0]+"="+rapid.SampledFrom(choices[1:]).Draw(t, choices[0]))
	}
	return append(settings, outage, "seed="+strconv.Itoa(rapid.IntRange(0, 1000).Draw(t, "seed")))
}

func TestAnHonestLogIsNeverRefused(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		r := play(t, arena, 200, drawSettings(rt)...)
		if got := r.replay(t, Request{}); !r.agrees(got) {
			rt.Fatalf("got %+v: %v", got, got.Mismatch)
		}
	})
}

func TestAnyChangedInputFailsAtTheNextChecksum(t *testing.T) {
	const frames, every = 30, 10
	r := play(t, arena, frames, "profile=transcontinental", "bot=masher", "checksum-interval=10")
	lines := bytes.SplitAfter(fixtures.Must(zstd.DecodeTo(nil, r.log())), []byte("\n"))
	pair, changed := regexp.MustCompile(`\[(\d+),(\d+)\]`), map[telemetry.Type]int{}
	for i, record := range r.records {
		line := lines[1+i]
		for later, at := range pair.FindAllSubmatchIndex(line, -1) {
			for _, word := range [][]int{at[2:4], at[4:6]} {
				const buttons = 0x5550
				other := fixtures.Must(strconv.Atoi(string(line[word[0]:word[1]]))) ^ buttons
				lines[1+i] = fmt.Appendf(nil, "%s%d%s", line[:word[0]], other, line[word[1]:])
				got, err := r.checkBytes(t, bytes.Join(lines, nil))
				if want := (record.Frame+later)/every*every + every; err != nil || got.Verified || got.Mismatch.Frame != want {
					t.Fatalf("%sgot %v, %v, want a mismatch at frame %d", lines[1+i], got.Mismatch, err, want)
				}
				changed[record.Type]++
			}
		}
		lines[1+i] = line
	}
	if changed[telemetry.TypeFrame] != 4*frames || changed[telemetry.TypeConfirm] != 4*frames || changed[telemetry.TypeRollback] == 0 {
		t.Errorf("changed only %v", changed)
	}
}

func TestATruncatedLogGoesAsFarAsItCan(t *testing.T) {
	r := play(t, arena, 900, "profile=combined")
	for _, log := range [][]byte{r.log(), fixtures.Must(zstd.DecodeTo(nil, r.log()))} {
		reached := 0
		for size := len(log) / 3; size < len(log)-20; size += len(log) / 13 {
			got, err := r.checkBytes(t, log[:size])
			if err != nil || !got.Verified || !got.Truncated || got.Frames < max(reached, 1) {
				t.Fatalf("%d of %d bytes: %+v, %v", size, len(log), got, err)
			}
			reached = got.Frames
			if want := play(t, arena, reached).FinalChecksum; got.FinalChecksum != want {
				t.Errorf("%d frames end on %s, want %s", reached, got.FinalChecksum, want)
			}
		}
	}
}

// shownTo rebuilds each of a peer's pictures from power-on, with no saved states.
func (r *recording) shownTo(peer, from, to int) (crcs []string) {
	game := fixtures.Must(games.Open(arena))
	var believed []telemetry.Inputs
	crc := fmt.Sprintf("%08x", sim.Picture{}.CRC())
	for _, record := range r.records {
		switch {
		case record.Peer != peer:
		case record.Type == telemetry.TypeRollback:
			believed = append(believed[:record.Frame], record.Rerun...)
		case record.Type == telemetry.TypeFrame:
			believed = append(believed, record.Inputs)
			instance := fixtures.Must(game.New(sim.Options{}))
			for frame, inputs := range believed {
				_ = instance.Advance(sim.InputsOf(inputs[:]), frame == record.Frame) // a failure shows in the picture
			}
			crc = fmt.Sprintf("%08x", fixtures.Must(instance.Picture()).CRC())
			fallthrough
		case record.Type == telemetry.TypeStall:
			if record.Frame >= from && record.Frame < cmp.Or(to, math.MaxInt) {
				crcs = append(crcs, crc)
			}
		}
	}
	return crcs
}

func TestAPeersViewHasItsWrongGuessesAndStalls(t *testing.T) {
	const frames = 80
	path := filepath.Join(t.TempDir(), "crcs")
	for _, setting := range []string{"save-interval=1", "save-interval=5", "prediction-limit=2"} {
		r := play(t, arena, frames, "profile=combined", "bot=masher", outage, setting)
		crcs := func(request Request) []string {
			request.Outputs = playback.Outputs{PictureCRCs: path}
			r.replay(t, request)
			return strings.Fields(string(fixtures.Must(os.ReadFile(path))))
		}
		truth := crcs(Request{})
		if got := crcs(Request{From: 30, To: 50}); len(truth) != frames || !slices.Equal(got, truth[30:50]) {
			t.Errorf("%s: a range of the confirmed match is %v", setting, got)
		}
		for _, request := range []Request{{Peer: 1}, {Peer: 2, From: 25, To: 70}} {
			want := r.shownTo(request.Peer, request.From, request.To)
			if got := crcs(request); !slices.Equal(got, want) {
				t.Errorf("%s, %+v:\ngot  %v\nwant %v", setting, request, got, want)
			}
			if r.Peers[request.Peer-1].Stalls == 0 || !slices.ContainsFunc(want, func(crc string) bool { return !slices.Contains(truth, crc) }) {
				t.Errorf("%s: the match needs a stall and a wrong picture", setting)
			}
		}
	}
}

// BenchmarkCheck times a frame of the arena, which is nearly all reading the log.
func BenchmarkCheck(b *testing.B) {
	const frames = 3600
	r := play(b, arena, frames, "profile=combined")
	for b.Loop() {
		r.replay(b, Request{})
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*frames), "ns/frame")
}

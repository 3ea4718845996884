package match_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// watch compares each peer's state with a true timeline, as a picture of one pixel.
func watch(c match.Config, games [2]rollback.Game) (visuals [2]*match.Visual) {
	for i, truth := range hashGames(c) {
		visuals[i] = &match.Visual{Truth: truth, Compare: func() (wrong, pixels int, err error) {
			if games[i].(*hashGame).state != truth.(*hashGame).state {
				wrong = 1
			}
			return wrong, 1, nil
		}}
	}
	return visuals
}

func TestParallelGamesWriteTheSameLog(t *testing.T) {
	for _, visual := range []bool{false, true} {
		var logs [2]bytes.Buffer
		for i := range logs {
			c := onProfile(t, "combined", 10*second)
			c.ChecksumInterval = 250 // longer than the queue of batches
			writer, err := telemetry.NewWriter(&logs[i], telemetry.Header{})
			if err != nil {
				t.Fatal(err)
			}
			options := match.Options{Games: hashGames(c), Sources: bots(t, "fighter", 1), Sink: writer, Packets: true, Parallel: i == 1}
			if visual {
				options.Visuals = watch(c, options.Games)
			}
			if result, err := match.Run(t.Context(), c, options); errors.Join(err, writer.Close()) != nil || result.Outcome != telemetry.Completed {
				t.Fatal(result, err)
			}
		}
		if !bytes.Equal(logs[0].Bytes(), logs[1].Bytes()) {
			t.Errorf("visual %t: the logs differ", visual)
		}
	}
}

func TestVisualMarksExactlyTheFramesOnAFalseTimeline(t *testing.T) {
	c := onProfile(t, "combined", 10*second)
	truth := bots(t, "fighter", 1)
	var right []telemetry.Inputs
	for frame := range c.Frames {
		right = append(right, telemetry.Inputs{truth[0].Input(frame), truth[1].Input(frame)})
	}
	var used []telemetry.Inputs
	var want, got []bool
	games := hashGames(c)
	_, err := match.Run(t.Context(), c, match.Options{
		Games: games, Sources: bots(t, "fighter", 1), Visuals: watch(c, games),
		Sink: telemetry.SinkFunc(func(r *telemetry.Record) error {
			switch {
			case r.Peer != 2:
			case r.Type == telemetry.TypeRollback:
				copy(used[r.Frame:], r.Rerun)
			case r.Type == telemetry.TypeFrame:
				used = append(used, r.Inputs)
				want = append(want, !slices.Equal(used, right[:len(used)]))
			case r.Type == telemetry.TypeVisual && r.Frame == len(got):
				got = append(got, r.WrongPixels > 0)
			}
			return nil
		}),
	})
	if err != nil || !slices.Equal(got, want) || !slices.Contains(got, true) {
		t.Errorf("%v\n got %v\nwant %v", err, got, want)
	}
}

func TestDesyncLeavesBothStates(t *testing.T) {
	for _, interval := range []int{1, 60} {
		for broken := range 2 {
			c := onProfile(t, "transcontinental", 10*second)
			c.ChecksumInterval = interval
			games := hashGames(c)
			games[broken].(*hashGame).breakAt = 180
			result, err := match.Run(t.Context(), c, match.Options{Games: games, Sources: bots(t, "fighter", 1), Parallel: true})
			d := result.Desync
			if err != nil || result.Outcome != telemetry.Desync || d.Frame != 180 || d.Agreed != 180-interval || d.Checksums[0]^d.Checksums[1] != 1 {
				t.Fatalf("%+v %+v %v", result, d, err)
			}
			for i, saved := range d.Saved {
				at := slices.IndexFunc(saved, func(s rollback.Saved) bool { return s.Frame == d.Frame })
				if at < 1 || games[i].(*hashGame).slots[saved[at].Slot] != d.Checksums[i] {
					t.Errorf("peer %d holds %v", i+1, saved)
				}
			}
		}
	}
}

func TestPacketFatesAddUp(t *testing.T) {
	fates := map[string]float64{}
	c := onLink(t, 60*second, "loss", "5%", "corrupt", "5%")
	var summarizer telemetry.Summarizer
	count := telemetry.SinkFunc(func(r *telemetry.Record) error {
		if r.Type == telemetry.TypePacket && r.Peer == 1 {
			fates[r.Packet.Fate]++
		}
		return nil
	})
	options := match.Options{Games: hashGames(c), Sources: bots(t, "fighter", 1), Sink: telemetry.Sinks{&summarizer, count}, Packets: true}
	if _, err := match.Run(t.Context(), c, options); err != nil {
		t.Fatal(err)
	}
	receiver := summarizer.Summary().Peers[1]
	within(t, "corrupted", fates["corrupted"], 120, 220)
	within(t, "rejected", float64(receiver.PacketsRejected), fates["corrupted"]-1, fates["corrupted"])
	within(t, "received", float64(receiver.PacketsReceived), fates["delivered"]-1, fates["delivered"])
	within(t, "lost", float64(receiver.PacketsLost), fates["lost"]+fates["corrupted"]-2, fates["lost"]+fates["corrupted"])
}

type failingGame struct {
	rollback.Game
	err error
}

func (g failingGame) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	if ops[0].Frame >= 100 {
		return sums, g.err
	}
	return g.Game.Run(ops, sums)
}

func TestStoppingEarly(t *testing.T) {
	crash := errors.New("crash")
	for _, parallel := range []bool{false, true} {
		for name, want := range map[string]error{"cancel": nil, "game": crash, "sink": crash} {
			ctx, cancel := context.WithCancel(t.Context())
			c := match.DefaultConfig(60 * second)
			var last telemetry.Record
			options := match.Options{Games: hashGames(c), Sources: bots(t, "fighter", 1), Parallel: parallel}
			options.Progress = func(confirmed int) {
				if name == "cancel" && confirmed >= 100 {
					cancel()
				}
			}
			options.Sink = telemetry.SinkFunc(func(r *telemetry.Record) error {
				if last = *r; name == "sink" && r.Frame == 100 {
					return crash
				}
				return nil
			})
			if name == "game" {
				options.Games[1] = failingGame{options.Games[1], crash}
			}
			result, err := match.Run(ctx, c, options)
			cancel()
			if !errors.Is(err, want) || result.Outcome != telemetry.Interrupted || result.Frames < 99 || result.Frames > 125 {
				t.Errorf("%s: %+v, %v", name, result, err)
			}
			if name != "sink" && (last.Type != telemetry.TypeEnd || last.Outcome != telemetry.Interrupted) {
				t.Errorf("%s: the last record is %+v", name, last)
			}
		}
	}
}

func TestLongMatchAllocatesNoMore(t *testing.T) {
	allocated := func(frames int, parallel bool) uint64 {
		c := onProfile(t, "combined", frames)
		options := match.Options{Games: hashGames(c), Sources: bots(t, "fighter", 1), Sink: new(telemetry.Summarizer), Parallel: parallel}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := match.Run(t.Context(), c, options); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for _, parallel := range []bool{false, true} {
		// The allowance is for buffers that reach their full size late, and the bots' bookmarks.
		if minute, hour := allocated(60*second, parallel), allocated(3600*second, parallel); hour > minute+128<<10 {
			t.Errorf("parallel %t: a minute allocates %d bytes, and an hour %d", parallel, minute, hour)
		}
	}
}

func TestStoredConfig(t *testing.T) {
	want := match.Backstep(onLink(t, 600, "delay", "40ms", "peer2.frame_cost", "3ms"))
	want.SaveInterval = 2
	want.Players[1] = match.Player{Predictor: "neutral", InputDelay: rollback.Delay{Auto: true, Changes: []rollback.DelayChange{{At: 9, Frames: 3}}}}
	stored, err := os.ReadFile("testdata/config.json")
	var got match.Config
	if err = errors.Join(err, json.Unmarshal(stored, &got)); err != nil || !reflect.DeepEqual(got, want) {
		now, _ := json.Marshal(want)
		t.Errorf("%v: the configuration is now\n%s", err, now)
	}
}

func TestBadConfigIsNamed(t *testing.T) {
	for name, spoil := range map[string]func(*match.Config){
		"frames":      func(c *match.Config) { c.Frames = 0 },
		"oracle":      func(c *match.Config) { c.Players[1].Predictor = "oracle" },
		"input delay": func(c *match.Config) { c.Players[1].InputDelay.Frames = -1 },
		"lead":        func(c *match.Config) { c.Lead.Min = 1 },
		"delay":       func(c *match.Config) { c.Profile.From1.Delay = -1 },
		"two games":   func(*match.Config) {},
	} {
		c := match.DefaultConfig(1)
		spoil(&c)
		if _, err := match.Run(t.Context(), c, match.Options{}); !strings.Contains(fmt.Sprint(err), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// slowGame takes a millisecond for each operation, on synctest's clock.
type slowGame struct{ rollback.Game }

func (g slowGame) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	time.Sleep(time.Duration(len(ops)) * ms)
	return g.Game.Run(ops, sums)
}

func TestParallelGamesOverlap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := onProfile(t, "combined", 20*second)
		took := func(parallel bool) time.Duration {
			games, start := hashGames(c), time.Now()
			options := match.Options{Games: [2]rollback.Game{slowGame{games[0]}, slowGame{games[1]}}, Sources: bots(t, "fighter", 1), Parallel: parallel}
			if _, err := match.Run(t.Context(), c, options); err != nil {
				t.Fatal(err)
			}
			return time.Since(start)
		}
		speedUp := float64(took(false)) / float64(took(true))
		t.Logf("%.3f times as fast", speedUp)
		within(t, "speed-up", speedUp, 1.85, 2)
	})
}

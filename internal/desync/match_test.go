package desync_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/sim/simtest"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

// lab plays short matches in which player 1's input changes often enough to
// cause rollbacks.
type lab struct {
	game             *sim.Game
	fault            *sim.Fault
	frames, interval int
}

func (l lab) peers() []sim.Instance {
	return []sim.Instance{fixtures.Must(l.game.NewPeer(1, l.fault)), fixtures.Must(l.game.NewPeer(2, l.fault))}
}

func (l lab) play(ctx context.Context, peers []sim.Instance, sink telemetry.Sink) (match.Result, error) {
	config := match.DefaultConfig(l.frames)
	config.ChecksumInterval, config.Profile = l.interval, fixtures.Must(profiles.Load("delay20"))
	return match.Run(ctx, config, match.Options{
		Games: [2]rollback.Game{sim.Batch(peers[0]), sim.Batch(peers[1])}, Sink: sink,
		Sources: [2]rollback.Source{
			rollback.SourceFunc(func(frame int) uint16 { return uint16(frame/3) << 8 }),
			rollback.SourceFunc(func(int) uint16 { return 0 }),
		},
	})
}

func (l lab) explain(t *testing.T, noticed int) *desync.Explanation {
	return fixtures.Must(desync.ExplainMatch(t.Context(), desync.Match{
		Game: l.game, Fault: l.fault, Noticed: noticed, Folder: t.TempDir(),
		Rerun: func(ctx context.Context, peers []sim.Instance) error {
			_, err := l.play(ctx, peers, nil)
			return err
		},
	}))
}

func (l lab) requireExplained(t *testing.T, chip string) {
	t.Helper()
	result := fixtures.Must(l.play(t.Context(), l.peers(), nil))
	if result.Desync == nil {
		t.Fatalf("%v went unnoticed", l.fault)
	}
	e := l.explain(t, result.Desync.Frame)
	if *e.Frames != (desync.Range{From: l.fault.Frame, To: l.fault.Frame}) || !slices.Equal(e.Chips, []string{chip}) ||
		len(e.Differences) != 1 || e.Differences[0].Field != l.fault.Field {
		t.Fatalf("%v was explained as %+v", l.fault, e)
	}
	if again := fixtures.Must(desync.DiffStates(e.States[0], e.States[1], 9)); !slices.Equal(again.Differences, e.Differences) {
		t.Errorf("the states left differ in %v", again.Differences)
	}
}

// cartridge writes a ROM with RAM that only waits, and has the given header bytes.
func cartridge(t *testing.T, mapMode, chipset byte) string {
	const header, resetVector = 0x7fc0, 0x7ffc
	rom := make([]byte, 0x8000)
	copy(rom, []byte{0x78, 0xcb, 0x80, 0xfd}) // SEI, WAI, BRA to the WAI
	copy(rom[header:], fmt.Sprintf("%-21s", "WAITING"))
	copy(rom[header+21:], []byte{mapMode, chipset, 5, 3, 1})
	rom[resetVector+1] = 0x80
	path := filepath.Join(t.TempDir(), "waiting.sfc")
	if err := os.WriteFile(path, rom, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFlipInEveryChipIsTracedToItsFrameAndField(t *testing.T) {
	fields := map[string]string{
		"cpu": "cpu.a", "io": "io.beam.field", "wram": "wram.data[0x1234]", "ppu": "ppu.vram[0x10]",
		"apu": "apu.ram[0x4000]", "sram": "sram.data[0x20]", "sa1": "sa1.iram[0x30]", "gsu": "gsu.r[0x3]",
		"match": "match.history", "fighter1": "fighter1.x", "fighter2": "fighter2.health",
		"shot1": "shot1.x", "shot2": "shot2.y", "shot3": "shot3.vx", "shot4": "shot4.x",
	}
	done := map[string]bool{}
	for _, source := range []sim.Source{{Kind: sim.Arena}, {ROM: cartridge(t, 0x20, 0x02)}, {ROM: cartridge(t, 0x23, 0x35)}, {ROM: cartridge(t, 0x20, 0x15)}} {
		game := fixtures.Must(games.Open(source))
		for i, chip := range fixtures.Must(fixtures.Must(game.New(sim.Options{})).Chips(sim.Live)) {
			if done[chip.Name] {
				continue
			}
			done[chip.Name] = true
			t.Run(chip.Name, func(t *testing.T) {
				fault := &sim.Fault{Peer: 1 + i%2, Frame: 5, Field: fields[chip.Name]}
				lab{game, fault, 7, 7}.requireExplained(t, chip.Name)
			})
		}
	}
	if len(done) != len(fields) {
		t.Errorf("only %v were tried", done)
	}
}

func TestTheFirstFrameIsFoundHoweverLateItIsNoticed(t *testing.T) {
	game := fixtures.Must(games.Open(sim.Source{Kind: sim.Arena}))
	for _, frame := range []int{0, 1, 235, 236, 237, 299, 300} {
		lab{game, &sim.Fault{Peer: 2, Frame: frame, Field: "match.history"}, 300, 300}.requireExplained(t, "match")
	}
}

func TestADesyncThatDoesNotRepeatSaysSo(t *testing.T) {
	e := lab{fixtures.Must(games.Open(sim.Source{Kind: sim.Arena})), nil, 100, 60}.explain(t, 60)
	if e.Frames.To != 60 || len(e.States) != 0 || !strings.Contains(e.Notes[0], "did not come back") {
		t.Errorf("%+v", e)
	}
}

// sides plays a match and writes a folder for each peer, as two hosts would.
func (l lab) sides(t *testing.T) (folders [2]string, peers []sim.Instance, result match.Result) {
	var logs telemetry.Sinks
	for i := range folders {
		folders[i] = t.TempDir()
		file := fixtures.Must(os.Create(filepath.Join(folders[i], "events.jsonl.zst")))
		defer file.Close()
		config := fixtures.Must(json.Marshal(map[string]sim.Description{"game": l.game.Description}))
		log := fixtures.Must(telemetry.NewWriter(file, telemetry.Header{Peer: i + 1, Config: config}))
		defer log.Close()
		logs = append(logs, telemetry.SinkFunc(func(r *telemetry.Record) error {
			if r.Peer == 2-i {
				return nil
			}
			return log.Emit(r)
		}))
	}
	peers, sink := desync.NoteChips(l.peers(), logs)
	return folders, peers, fixtures.Must(l.play(t.Context(), peers, sink))
}

func TestTwoHostsLogsGiveTheChipAndTheirStatesTheField(t *testing.T) {
	l := lab{fixtures.Must(games.Open(sim.Source{Kind: sim.Arena})), &sim.Fault{Peer: 2, Frame: 70, Field: "fighter1.wins"}, 200, 60}
	folders, peers, result := l.sides(t)
	c := fixtures.Must(desync.DiffRuns(t.Context(), folders[0], folders[1], 9))
	if c.Equal || c.Summary != "A and B first differ between frames 61 and 120, in fighter1" || len(c.Commands) != 3 {
		t.Fatalf("from the logs: %+v", c.Explanation)
	}
	for i, folder := range folders {
		d := result.Desync
		fixtures.Must(desync.ExplainSide(desync.Side{Peer: i + 1, Instance: peers[i], Saved: d.Saved[i], Agreed: d.Agreed, Noticed: d.Frame, Folder: folder}))
	}
	c = fixtures.Must(desync.DiffRuns(t.Context(), folders[0], folders[1], 9))
	if len(c.Differences) != 1 || c.Differences[0].Field != "fighter1.wins" || c.Frames.From > 70 || c.Frames.To < 70 {
		t.Errorf("with the states: %+v", c.Explanation)
	}
}

func TestOnePeersLogSaysItsDesync(t *testing.T) {
	game := fixtures.Must(games.Open(sim.Source{Kind: sim.Arena}))
	broken, _, _ := lab{game, &sim.Fault{Peer: 2, Frame: 70, Field: "fighter1.wins"}, 200, 60}.sides(t)
	// A run with a checksum of that frame clears the first peer, and one without cannot.
	for interval, equal := range map[int]bool{60: true, 50: false} {
		sound, _, _ := lab{game, nil, 200, interval}.sides(t)
		c := fixtures.Must(desync.DiffRuns(t.Context(), broken[0], sound[0], 9))
		if said := c.Summary + strings.Join(c.Notes, " "); c.Equal != equal || !strings.Contains(said, "A desynced by itself") {
			t.Errorf("interval %d: equal is %t: %s", interval, c.Equal, said)
		}
	}
}

func TestANoisyChipCannotHideAnother(t *testing.T) {
	differences := append(slices.Repeat([]sim.Difference{{Chip: "wram"}}, 100), sim.Difference{Chip: "apu"})
	var e desync.Explanation
	if e.List(differences, 5); len(e.Differences) != 5 || e.Differences[4].Chip != "apu" || e.Unlisted != 96 {
		t.Errorf("%+v", e)
	}
}

// forgetful is a game with no capability, whose loads go wrong.
type forgetful struct{ sim.Simulation }

func (forgetful) PowerOn(options sim.Options) (sim.Simulation, error) {
	game, err := simtest.Bare().Backend.PowerOn(options)
	return forgetful{game}, err
}

func (forgetful) Load(int) error { return nil }

func TestAGameWithNoStateFilesStillGetsItsFirstFrame(t *testing.T) {
	l := lab{game: simtest.Bare(), frames: 200, interval: 60}
	if result := fixtures.Must(l.play(t.Context(), l.peers(), nil)); result.Outcome != telemetry.Completed {
		t.Fatalf("a sound game: %+v", result)
	}
	l.game.Backend = forgetful{}
	if e := l.explain(t, 60); e.Frames.From != e.Frames.To || e.Frames.To >= 60 || e.States != nil {
		t.Errorf("%+v, frames %v", e, e.Frames)
	}
}

package match_test

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// partyGame is a hashGame for any number of players, which knows what frame each
// state is of. Its state file has padding that must arrive intact.
type partyGame struct {
	live    partyState
	slots   map[int]partyState
	padding int
	breakAt int
}

type partyState struct {
	frame int
	hash  uint64
}

func (s *partyState) advance(row []uint16) {
	s.frame++
	for _, word := range row {
		s.hash = mix(s.hash, [2]uint16{word})
	}
}

func (g *partyGame) RunBatch(batch *rollback.Batch, sums []uint64) ([]uint64, error) {
	for op, row := range batch.All() {
		state := g.live
		if op.Kind == rollback.OpLoad || op.Kind == rollback.OpChecksum {
			state = g.slots[op.Slot]
		}
		if state.frame != op.Frame {
			return sums, errors.New(op.String() + " found the state of another frame")
		}
		switch op.Kind {
		case rollback.OpSave:
			g.slots[op.Slot] = state
		case rollback.OpLoad:
			g.live = state
		case rollback.OpChecksum:
			sums = append(sums, state.hash)
		case rollback.OpAdvance:
			if g.live.advance(row); g.live.frame == g.breakAt {
				g.live.hash ^= 1
			}
		}
	}
	return sums, nil
}

func (g *partyGame) file(state partyState) []byte {
	file := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(state.frame)), state.hash)
	for draws := random.New(state.hash, "padding"); len(file) < g.padding; {
		file = binary.BigEndian.AppendUint64(file, draws.Uint64())
	}
	return file
}

func (g *partyGame) Export(slot int) ([]byte, error) {
	if slot == rollback.Live {
		return g.file(g.live), nil
	}
	return g.file(g.slots[slot]), nil
}

func (g *partyGame) Import(file []byte) error {
	state := partyState{int(binary.BigEndian.Uint64(file)), binary.BigEndian.Uint64(file[8:])}
	if !slices.Equal(file, g.file(state)) {
		return errors.New("the state is damaged")
	}
	g.live = state
	return nil
}

func newPartyGame() *partyGame { return &partyGame{slots: map[int]partyState{}} }

// press is never zero, so a released pad shows. Words after the second change on every frame.
func press(player, frame int, input []uint16) {
	for w := range input {
		input[w] = uint16(frame*(w/2)+w+frame/(4+player)*0x130+player)<<3 | 4
	}
}

// party is a session with all that it runs on.
type party struct {
	match.SessionConfig
	options   match.SessionOptions
	confirmed []uint16 // the host's rows
	records   []telemetry.Record
}

func newParty(c match.SessionConfig) *party {
	p := &party{SessionConfig: c}
	for peer := range c.Peers {
		p.options.Games = append(p.options.Games, newPartyGame())
		if peer < c.Players {
			p.options.Inputs = append(p.options.Inputs, func(frame int, input []uint16) { press(peer+1, frame, input) })
		}
	}
	return p
}

func (p *party) game(peer int) *partyGame { return p.options.Games[peer-1].(*partyGame) }

func (p *party) Emit(r *telemetry.Record) error {
	if r.Type == telemetry.TypeConfirm && r.Peer == rollback.Host {
		p.confirmed = r.AppendInputs(p.confirmed)
	}
	if r.Type >= telemetry.TypeLeave {
		p.records = append(p.records, *r)
	}
	return nil
}

func (p *party) play(t rapid.TB, sinks ...telemetry.Sink) (match.SessionResult, telemetry.Summary) {
	t.Helper()
	fold := p.Summarizer(0)
	p.options.Sink = append(telemetry.Sinks{&fold, p}, sinks...)
	result, err := match.RunSession(context.Background(), p.SessionConfig, p.options)
	if err != nil {
		t.Fatal(err)
	}
	return result, fold.Summary()
}

// offline is the checksum of the scripts, with pads released as the host's records
// say. The host must have confirmed just that.
func (p *party) offline(t rapid.TB) uint64 {
	t.Helper()
	var state partyState
	row := make([]uint16, p.Players*p.InputWords)
	for frame := range p.Frames {
		for player := 1; player <= p.Players; player++ {
			input, away := row[(player-1)*p.InputWords:][:p.InputWords], false
			for _, r := range p.records {
				if r.Peer == rollback.Host && r.Link == player && r.Frame <= frame {
					away = r.Type == telemetry.TypeLeave
				}
			}
			if press(player, frame, input); away {
				clear(input)
			}
		}
		if got := p.confirmed[frame*len(row):][:len(row)]; !slices.Equal(got, row) {
			t.Fatalf("frame %d is confirmed with %x, not %x", frame, got, row)
		}
		state.advance(row)
	}
	return state.hash
}

// converge plays a session that every peer but those in gone must play out.
func (p *party) converge(t rapid.TB, outcome telemetry.Outcome, gone ...int) telemetry.Summary {
	t.Helper()
	result, summary := p.play(t)
	if result.Outcome != outcome || result.Frames != p.Frames {
		t.Fatalf("%+v", result)
	}
	want := p.offline(t)
	for i, status := range result.Peers {
		if !slices.Contains(gone, i+1) && (status.Checksum != want || p.game(i+1).live.hash != want || result.Checksum != want) {
			t.Fatalf("peer %d ended with %+v, want %d", i+1, status, want)
		}
	}
	return summary
}

func path(delay time.Duration, loss impair.Chance) impair.Path {
	return impair.Path{Conditions: impair.Conditions{Delay: impair.Duration(delay), Jitter: impair.Duration(delay / 4), Loss: loss * impair.Percent}}
}

func both(p impair.Path) impair.Profile { return impair.Profile{From1: p, From2: p} }

// gathering is a session on links of 25 ms that drops a player after a second.
func gathering(players, spectators, frames int) match.SessionConfig {
	c := match.DefaultConfig(frames).Session().WithPeers(players, spectators)
	c.Profile, c.DropAfter = both(path(25*ms, 0)), time.Second
	return c
}

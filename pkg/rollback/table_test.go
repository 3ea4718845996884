package rollback

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// tableGame is a strictGame for any number of players, with a state of three pieces.
type tableGame struct{ *strictGame }

const tableStateSize = 2*pieceSize + 1

func (g tableGame) RunBatch(batch *Batch, sums []uint64) (_ []uint64, err error) {
	for op, row := range batch.All() {
		folded := *op
		folded.Shown = false // a session may skip frames
		for _, word := range row {
			folded.Inputs[0] = folded.Inputs[0]*31 + word
		}
		if sums, err = g.Run([]Op{folded}, sums); err != nil {
			break
		}
	}
	return sums, err
}

func (g tableGame) Export(slot int) ([]byte, error) {
	state := g.live
	if slot != Live {
		state = *g.slots[slot]
	}
	file := make([]byte, tableStateSize)
	binary.BigEndian.PutUint32(file, uint32(state.frame))
	binary.BigEndian.PutUint64(file[pieceSize:], state.hash)
	return file, nil
}

func (g tableGame) Import(file []byte) error {
	if len(file) != tableStateSize {
		return errors.New("not a state")
	}
	g.live = strictState{int(binary.BigEndian.Uint32(file)), binary.BigEndian.Uint64(file[pieceSize:])}
	return nil
}

// table is the sessions of a match, whose ticks and packets a test moves by hand.
type table struct {
	t        fataler
	settings SessionSettings
	sink     telemetry.Sink
	now      clock.Time
	seats    []*tableSeat // by peer
}

type tableSeat struct {
	*Session
	game    tableGame
	pad     uint16
	arrival int
	gone    bool
	sums    []uint64
	flight  []Packet
}

func newTable(t fataler, settings SessionSettings, sink telemetry.Sink) *table {
	b := &table{t: t, settings: settings, sink: sink, seats: make([]*tableSeat, 1+settings.Players+settings.Spectators)}
	for peer := 1; peer < len(b.seats); peer++ {
		b.seat(peer, 0)
	}
	return b
}

func keyOf(a, b int) Sealer { return hmacSealer(fmt.Sprint(min(a, b), "-", max(a, b))) }

func (b *table) seat(peer, arrival int) {
	s := &tableSeat{game: tableGame{newStrictGame(b.settings.Settings)}, pad: uint16(peer) << 4, arrival: arrival}
	var err error
	s.Session, err = NewSession(b.settings, SessionOptions{
		Peer: peer, Delay: Delay{Frames: 1}, States: s.game, Arrival: arrival, Start: b.now, Sink: b.sink,
		Input:  func(_ int, input []uint16) { input[len(input)-1] = s.pad },
		Sealer: func(other int) Sealer { return keyOf(peer, other) },
	})
	if err != nil {
		b.t.Fatal(err)
	}
	b.seats[peer] = s
}

func (b *table) tick(peer int) *SessionStep {
	s := b.seats[peer]
	if s.gone || s.NextWake() == clock.Never {
		return new(SessionStep)
	}
	b.now = max(b.now, s.NextWake())
	step, err := s.Tick(b.now, s.sums)
	if err == nil {
		s.sums, err = s.game.RunBatch(&step.Batch, s.sums[:0])
	}
	if err != nil {
		b.t.Fatal(err)
	}
	for _, packet := range step.Packets {
		if len(packet.Data) > MaxPacketSize {
			b.t.Fatal("a packet of ", len(packet.Data), " bytes")
		}
		s.flight = append(s.flight, Packet{packet.To, slices.Clone(packet.Data)})
	}
	return step
}

// deliver hands over what a peer has sent to another, or with 0, to all.
func (b *table) deliver(from, to int) {
	s := b.seats[from]
	s.flight = slices.DeleteFunc(s.flight, func(p Packet) bool {
		if (to == 0 || p.To == to) && !b.seats[p.To].gone {
			b.seats[p.To].Receive(b.now, p.Data)
		}
		return to == 0 || p.To == to
	})
}

// play gives each peer so many ticks, on perfect links.
func (b *table) play(rounds int) {
	for range rounds {
		for peer := 1; peer < len(b.seats); peer++ {
			b.tick(peer)
			b.deliver(peer, 0)
		}
	}
}

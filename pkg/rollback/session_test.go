package rollback

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// A session's transcript has these commands:
//
//	match JSON         a session, with these changes to three players' default settings
//	tick N [TIMES]     deliver N [TO]     drop N     lose N COUNT   (the first that N has sent)
//	play ROUNDS        a tick of each peer on perfect links, with only the news shown
//	vanish N           start N            damage N   status
func TestSessionTranscripts(t *testing.T) {
	checkTranscripts(t, "testdata/sessions/*.txt", func(s *script) func([]string) { return (&sessionScript{script: s}).do })
}

type sessionScript struct {
	*script
	table *table
}

func (s *sessionScript) do(words []string) {
	if len(words) == 0 || words[0] == "#" {
		return
	}
	if words[0] == "match" {
		settings := SessionSettings{Settings: DefaultSettings(100), Players: 3, InputWords: 1}
		if err := json.Unmarshal([]byte(strings.Join(words[1:], " ")), &settings); err != nil {
			s.t.Fatal(err)
		}
		s.table = newTable(s.t, settings, s)
		return
	}
	words = append(words, "0", "0")
	b, n, argument := s.table, s.number(words[1], 10), s.number(words[2], 10)
	switch words[0] {
	case "tick":
		for range max(argument, 1) {
			s.describe(b.tick(n))
		}
	case "play":
		b.play(n)
	case "deliver":
		b.deliver(n, argument)
	case "drop":
		b.seats[n].flight = nil
	case "lose":
		b.seats[n].flight = b.seats[n].flight[argument:]
	case "vanish":
		b.seats[n].gone = true
	case "start":
		b.seat(n, b.seats[n].arrival+1)
	case "damage":
		b.seats[n].game.live.hash++
	case "status":
		for i, seat := range b.seats[1:] {
			status := seat.Status()
			s.say("%d: confirmed %d, outcome %q, checksum %04x, reason %q", i+1, status.Confirmed, status.Outcome, uint16(status.Checksum), status.Reason)
		}
	default:
		s.t.Fatalf("unknown command %q", words[0])
	}
}

func (s *sessionScript) Emit(r *telemetry.Record) error {
	switch {
	case r.Type == telemetry.TypeLeave, r.Type == telemetry.TypeReturn:
		s.say("%d notes the %v of %d at frame %d", r.Peer, r.Type, r.Link, r.Frame)
	case r.Type == telemetry.TypeJoin, r.Type == telemetry.TypeResync:
		s.say("%d takes the state before frame %d, to %v", r.Peer, r.Frame, r.Type)
	case r.Type == telemetry.TypeCompare && r.Checksum != r.Remote:
		s.say("%d differs from %d at frame %d", r.Peer, r.Link, r.Frame)
	}
	return nil
}

func (s *sessionScript) describe(step *SessionStep) {
	var parts []string
	for op, row := range step.Batch.All() {
		if op.Kind == OpAdvance {
			parts = append(parts, fmt.Sprintf("advance %d %04x", op.Frame, row))
		} else if op.Kind != OpSave {
			parts = append(parts, op.String())
		}
	}
	for _, packet := range step.Packets {
		m := message{shape: s.table.settings.Shape()}
		m.parse(packet.Data[:len(packet.Data)-TagSize])
		parts = append(parts, fmt.Sprintf("to %d %s", packet.To, describeSessionMessage(&m)))
	}
	s.say("%s", strings.Join(parts, ", "))
}

func describeSessionMessage(m *message) string {
	if m.kind == kindPiece {
		return fmt.Sprintf("piece %d of state %d", m.piece.index, m.piece.frame)
	}
	text := describeMessage(m)
	for relays := (cursor{rest: m.preface.relays}); len(relays.rest) > 0; {
		seat, first, runs := m.nextRelay(&relays)
		text += fmt.Sprintf(" and %d's %s", seat+1, describeMessage(&message{shape: m.shape, kind: kindInputs, firstFrame: uint32(first), runs: runs}))
	}
	if m.preface.flags&hasRoster != 0 {
		text += " roster"
	}
	if m.preface.flags&hasReceipt != 0 {
		text += fmt.Sprint(" wanting piece ", m.preface.receipt.whole)
	}
	return text
}

func smallSession() SessionSettings {
	s := SessionSettings{Settings: DefaultSettings(30), Players: 3, InputWords: 2, Spectators: 1, DropAfter: 100 * time.Millisecond, Resync: true}
	s.ChecksumInterval, s.Timeout = 4, 400*time.Millisecond
	return s
}

func TestASpectatorsKeyCannotSendInput(t *testing.T) {
	const spectator = 4
	b := newTable(t, smallSession(), nil)
	host, run := b.seats[Host], []byte{0x80, 0, 0, 0, 9}
	base := message{shape: b.settings.Shape(), kind: kindInputs, address: address{receiver: Host}}
	asPlayer, asItself, relayed := base, base, base
	asPlayer.sender, asPlayer.runs = 2, run
	asItself.sender, asItself.runs = spectator, run
	relayed.sender, relayed.preface.relays = spectator, append([]byte{1, 0, 0, 0, 0, 0, 1}, run...)
	for _, m := range []message{asPlayer, asItself, relayed} {
		host.Receive(0, seal(keyOf(Host, spectator), m.appendTo(nil)))
	}
	if rejected := host.link(2).totals.PacketsRejected + host.link(spectator).totals.PacketsRejected; rejected != 3 || host.engine.reach != 0 {
		t.Errorf("%d packets rejected, and inputs stored up to frame %d", rejected, host.engine.reach)
	}
	if host.Receive(0, seal(keyOf(Host, 2), asPlayer.appendTo(nil))); host.engine.queues[1].known != 9 {
		t.Error("the same packet is not taken under the player's key")
	}
}

func TestAStateThatTheGameRefusesEndsOnlyTheJoiner(t *testing.T) {
	b := newTable(t, smallSession(), nil)
	b.play(5)
	b.seat(4, 1)
	m := message{shape: b.settings.Shape(), kind: kindPiece, sender: Host, address: address{4, 0, 1 << arrivalShift}, piece: piece{1, 2, 3, 0, []byte("bad")}}
	b.seats[4].Receive(b.now, seal(keyOf(Host, 4), m.appendTo(nil)))
	b.play(60)
	if joiner, host := b.seats[4].Status(), b.seats[Host].Status(); !strings.Contains(joiner.Reason, "not a state") || host.Outcome != telemetry.Completed {
		t.Errorf("the joiner has %+v, and the host %+v", joiner, host)
	}
}

// lenient forgives what a lying host's state does to a strict game.
type lenient struct{ *testing.T }

func (l lenient) Fatal(args ...any) {
	if !strings.Contains(fmt.Sprint(args...), "found the state") {
		l.T.Fatal(args...)
	}
	l.Skip()
}

// FuzzSessionPacket gives a session arbitrary content under a right tag, at any
// moment of a match with a leaving, a return and a resync. All must end.
func FuzzSessionPacket(f *testing.F) {
	const rounds = 24
	act := func(b *table, round int) {
		switch round {
		case 2:
			b.seats[3].gone = true
		case 12:
			b.seat(3, 1)
			b.seats[2].game.live.hash++
		}
	}
	b := newTable(f, smallSession(), nil)
	for round := range rounds {
		act(b, round)
		for peer := 1; peer < len(b.seats); peer++ {
			for _, packet := range b.tick(peer).Packets {
				f.Add(slices.Clone(packet.Data[:len(packet.Data)-TagSize]), uint8(packet.To), uint8(round))
			}
			b.deliver(peer, 0)
		}
	}
	f.Fuzz(func(t *testing.T, content []byte, to, when uint8) {
		b := newTable(lenient{t}, smallSession(), nil)
		m := message{shape: b.settings.Shape()}
		if m.parse(content) && !bytes.Equal(m.appendTo(nil), content) {
			t.Fatalf("%x is written back as %x", content, m.appendTo(nil))
		}
		receiver := int(to-1)%(len(b.seats)-1) + 1
		for round := range rounds {
			if act(b, round); round == int(when)%rounds {
				b.seats[receiver].Receive(b.now, seal(keyOf(int(m.sender), receiver), bytes.Clone(content)))
			}
			b.play(1)
		}
		b.play(200)
		for peer, seat := range b.seats[1:] {
			if !seat.Ended() {
				t.Fatalf("peer %d has not ended", peer+1)
			}
		}
	})
}

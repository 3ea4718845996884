package machine

import (
	"slices"
	"strings"
	"testing"
)

var eightPads = []uint16{0x8010, 0x4020, 0x2040, 0x1080, 0x0810, 0x0420, 0x0240, 0x0180}

// readSockets has a program read 17 bits from each socket of both ports, as a game does.
func readSockets(t *testing.T, players int) (words [2][multitapSockets]uint16, plugged [2][multitapSockets]bool) {
	const bits = 17
	p := program{}.poke(regJOYSER0, 1).poke(regJOYSER0, 0)
	for half, wrio := range []byte{0xff, 0x3f} {
		p = p.poke(regWRIO, wrio).copyTo(uint16(half*2*bits), slices.Repeat([]uint16{regJOYSER0, regJOYSER1}, bits)...)
	}
	m := powerOn(t, p.op(opSTP).cartridge(nil), Options{Players: players})
	m.RunPads(eightPads, false)
	for i, lines := range m.bus.wram.data[:4*bits] {
		port, bit, first := i%2, i/2%bits, i/2/bits*2
		for line := range 2 {
			if high := uint16(lines >> line & 1); bit < 16 {
				words[port][first+line] |= high << (15 - bit)
			} else {
				plugged[port][first+line] = high != 0
			}
		}
	}
	return words, plugged
}

func TestEachPlayerHasASocket(t *testing.T) {
	for players, want := range map[int][2][]uint16{
		3: {nil, eightPads[1:3]}, 5: {nil, eightPads[1:5]}, 6: {eightPads[:4], eightPads[4:6]}, 8: {eightPads[:4], eightPads[4:]},
	} {
		words, plugged := readSockets(t, players)
		if words[0][0] != eightPads[0] {
			t.Errorf("%d players: player 1 reads %04x", players, words[0][0])
		}
		for port, pads := range want {
			for socket := range multitapSockets {
				word := slices.Concat(pads, make([]uint16, multitapSockets))[socket]
				if pads != nil && (words[port][socket] != word || plugged[port][socket] != (socket < len(pads))) {
					t.Errorf("%d players, port %d, socket %d: %04x, plugged in: %v", players, port+1, socket+1, words[port][socket], plugged[port][socket])
				}
			}
		}
	}
}

func TestOnlyAMultitapHoldsTheSecondLineWhileLatched(t *testing.T) {
	cartridge := program{}.poke(regJOYSER0, 1).copyTo(0, regJOYSER0, regJOYSER1).op(opSTP).cartridge(nil)
	for players, want := range map[int][2]byte{2: {0, 0}, 3: {0, data2}, 6: {data2, data2}} {
		m := newModes(t, cartridge, Options{Players: players})
		if m.run(t, 1, 0, 0); [2]byte{m.wram()[0] & data2, m.wram()[1] & data2} != want {
			t.Errorf("%d players: the ports read % x", players, m.wram()[:2])
		}
	}
}

func TestAStateNeedsItsMultitaps(t *testing.T) {
	cartridge := program{opSTP}.cartridge(nil)
	requireInState(t, func() *Machine { return powerOn(t, cartridge, Options{Players: 8}) }, "port1.shifter[0x3]")
	for _, c := range []struct {
		saved, loaded int
		want          string
	}{{2, 4, "of 2 players"}, {4, 2, "of 3 to 5 players"}, {8, 5, "of 6 to 8 players"}, {3, 5, ""}} {
		err := powerOn(t, cartridge, Options{Players: c.loaded}).LoadStateFile(stateFileOf(t, powerOn(t, cartridge, Options{Players: c.saved})))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
	if _, err := New(cartridge, Options{Players: MaxPlayers + 1}); err == nil {
		t.Error("nine players were taken")
	}
}

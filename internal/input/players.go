package input

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/snesbench/snesbench/internal/pad"
)

// tapSockets is how many pads a multitap takes.
const tapSockets = 4

// Seat fits the recording to a match of so many players, and warns of any pad
// that is then left out or released.
func (r *Recording) Seat(players int) error {
	held := r.Players
	switch {
	case held > players && r.Bytes > 0:
		return fmt.Errorf("it has the inputs of %d players, and the match has %d: give --players %[1]d", held, players)
	case held > players && r.unheaded:
		return fmt.Errorf("its lines have %d words, and the match has %d players: give --players %[1]d, or name the columns in a heading such as frame,p1,p2", held, players)
	case held > players:
		r.warnf("the inputs are of %d pads, and the match has %d players: presses left out: %d; --players %[1]d plays them all", held, players, r.keep(players))
	case held < players:
		r.warnf("the inputs are of %d pads, and the match has %d players: the other pads are released", held, players)
	}
	if r.portOneTap && players > pad.MinPlayers && players <= 1+tapSockets {
		r.warnf("the movie has a multitap in port 1, which takes --players %d or more here: the presses play, but reach other sockets", 2+tapSockets)
	}
	for i, row := range r.Wide { // frames compare only at one length
		r.Wide[i] = append(row, make([]uint16, players*pad.Words(r.Bytes)-len(row))...)
	}
	r.Players = players
	return nil
}

// keep drops the pads of all but so many players, and counts the presses lost.
func (r *Recording) keep(players int) (lost int) {
	var before pad.Row
	for i := range r.Frames {
		frame := &r.Frames[i]
		if r.portOneTap && players == pad.MinPlayers { // two players are the first pad of each port
			frame[1], frame[tapSockets] = frame[tapSockets], frame[1]
		}
		for player := players; player < len(frame); player++ {
			lost += bits.OnesCount16(frame[player] &^ before[player])
		}
		before = *frame
		clear(frame[players:])
	}
	return lost
}

// FormatFrame is a line of an inputs file, such as "8000 0000".
func FormatFrame(words []uint16) string {
	return strings.Trim(fmt.Sprintf("%04x", words), "[]")
}

package input

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/pad"
)

// A Slippi replay of Super Smash Bros. Melee, as SPEC.md in project-slippi/slippi-wiki
// describes it: this beginning, the length of the events, and the events. The
// length is zero while the match is being written. Numbers are big-endian.
const (
	slpMagic      = "{U\x03raw[$U#l"
	slpLengthSize = 4
)

// An event is one of these bytes and a payload. The first event gives the payloads' sizes.
const (
	slpSizes     = 0x35
	slpGameStart = 0x36
	slpPreFrame  = 0x37
	slpGameEnd   = 0x39
)

// Offsets within a game's start.
const (
	slpPorts      = 4
	slpPlayerType = 0x66
	slpPortStride = 0x24
	slpStartSize  = slpPlayerType + slpPorts*slpPortStride

	slpHuman = 0
	slpEmpty = 3
)

// Offsets within a pre-frame update.
const (
	slpFrame        = 0x01
	slpPort         = 0x05
	slpIsFollower   = 0x06 // the second of the Ice Climbers
	slpStickX       = 0x19
	slpStickY       = 0x1d
	slpButtons      = 0x31
	slpPreFrameSize = 0x33
)

// slpButtonBits maps the GameCube's physical buttons. Z is Select, and the d-pad is dropped.
var slpButtonBits = [...]struct{ gameCube, snes uint16 }{
	{0x0010, pad.Select}, {0x0020, pad.R}, {0x0040, pad.L}, {0x0100, pad.A},
	{0x0200, pad.B}, {0x0400, pad.X}, {0x0800, pad.Y}, {0x1000, pad.Start},
}

var errSLPShort = errors.New("the replay is cut short or damaged before the match starts, or older than Slippi 0.1")

// slpReplay follows a replay's events.
type slpReplay struct {
	Recording
	sizes [256]int // of each event with its first byte, or 0 if unknown
	// players has each port's player, from 1, or 0 if the port is left out.
	players [slpPorts]int
}

// readSLP reads the people's pads from the frame on which the timer starts.
func readSLP(data []byte) (*Recording, error) {
	if len(data) < len(slpMagic)+slpLengthSize {
		return nil, errSLPShort
	}
	length, events := int64(binary.BigEndian.Uint32(data[len(slpMagic):])), data[len(slpMagic)+slpLengthSize:]
	finished := length > 0 && length <= int64(len(events))
	if finished {
		events = events[:length]
	}
	var r slpReplay
	events, err := r.readStart(events)
	if err != nil {
		return nil, err
	}
	for len(events) > 0 && events[0] != slpGameEnd {
		size := r.sizes[events[0]]
		if size == 0 {
			return r.stop(fmt.Sprintf("is damaged (it has an unknown event, %#02x)", events[0]))
		} else if size > len(events) {
			return r.stop("is cut short")
		}
		if events[0] == slpPreFrame {
			if err := r.readPreFrame(events[:size]); err != nil {
				return nil, err
			}
		}
		events = events[size:]
	}
	if !finished && len(events) == 0 {
		return r.stop("is cut short")
	}
	if r.Len() == 0 {
		return nil, errors.New("the match ends during its countdown, so it holds no frames of input")
	}
	return &r.Recording, nil
}

// stop ends a replay early, without the last frame, which may lack a player.
func (r *slpReplay) stop(why string) (*Recording, error) {
	if r.Len() <= 1 {
		return nil, fmt.Errorf("the replay %s before the countdown ends, so it holds no frames of input", why)
	}
	r.Frames = r.Frames[:r.Len()-1]
	r.warnf("the replay %s, or is still being written: its inputs stop after %d frames", why, r.Len())
	return &r.Recording, nil
}

// readStart takes the first two events, and returns the rest.
func (r *slpReplay) readStart(events []byte) ([]byte, error) {
	const entrySize = 3 // an event's byte, and its payload's size
	if len(events) < 2 || events[0] != slpSizes || events[1] == 0 || len(events) <= 1+int(events[1]) {
		return nil, errSLPShort
	}
	table, events := events[2:1+int(events[1])], events[1+int(events[1]):]
	for ; len(table) >= entrySize; table = table[entrySize:] {
		r.sizes[table[0]] = 1 + int(binary.BigEndian.Uint16(table[1:]))
	}
	size := r.sizes[slpGameStart]
	if events[0] != slpGameStart || size < slpStartSize || size > len(events) || r.sizes[slpPreFrame] < slpPreFrameSize {
		return nil, errSLPShort
	}
	return events[size:], r.seat(events)
}

// seat chooses the players: the two sides of a duel, or else the people in the order of their ports.
// The computer presses no buttons, so its side is a released pad.
func (r *slpReplay) seat(start []byte) error {
	var taken, people []int
	for port := range slpPorts {
		kind := start[slpPlayerType+port*slpPortStride]
		if kind != slpEmpty {
			taken = append(taken, port)
		}
		if kind == slpHuman {
			people = append(people, port)
		}
	}
	r.Players = max(len(people), pad.MinPlayers)
	switch {
	case len(people) == 0:
		return errors.New("the computer plays every side of the replay, so it holds nobody's presses")
	case len(people) > 1:
		for i, port := range people {
			r.players[port] = i + 1
		}
	case len(taken) == 2 && taken[1] == people[0]:
		r.warnf("only one person plays in the replay: player 1's pad is released")
		r.players[people[0]] = 2
	default:
		r.warnf("only one person plays in the replay: player 2's pad is released")
		r.players[people[0]] = 1
	}
	return nil
}

// readPreFrame takes one character's input. An online match sends a frame again
// after a rollback, and the last value stands.
func (r *slpReplay) readPreFrame(event []byte) error {
	frame, port := int(int32(binary.BigEndian.Uint32(event[slpFrame:]))), event[slpPort]
	switch {
	case frame < 0 || port >= slpPorts: // the computer has fighters past the ports
		return nil
	case frame > r.Len():
		return fmt.Errorf("the replay lacks frame %d: it is damaged, or of a mode that does not count frames, such as training", r.Len())
	case frame == r.Len():
		if err := r.Add(nil); err != nil {
			return err
		}
	}
	if player := r.players[port]; player != 0 && event[slpIsFollower] == 0 {
		r.Frames[frame][player-1] = slpPad(event)
	}
	return nil
}

func slpPad(event []byte) uint16 {
	word := slpDirection(event[slpStickX:], pad.Left, pad.Right) | slpDirection(event[slpStickY:], pad.Down, pad.Up)
	held := binary.BigEndian.Uint16(event[slpButtons:])
	for _, button := range slpButtonBits {
		if held&button.gameCube != 0 {
			word |= button.snes
		}
	}
	return word
}

// slpDirection presses a direction when an axis is at half of its travel or more.
// The axis is a float, whose bits without the sign rise with its size.
func slpDirection(axis []byte, negative, positive uint16) uint16 {
	const sign, half = 1 << 31, 0x3f000000
	switch bits := binary.BigEndian.Uint32(axis); {
	case bits&^sign < half:
		return 0
	case bits&sign != 0:
		return negative
	}
	return positive
}

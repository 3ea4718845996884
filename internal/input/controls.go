package input

import (
	"encoding/binary"
	"fmt"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/random"
)

// Controls are the input of a game that has its own, and how a pad works it.
// Without buttons and axes, the pad is its first two bytes.
type Controls struct {
	Bytes   int
	Buttons []Button
	Axes    []Axis
}

// A Button is one bit, set while a button of the pad is down.
type Button struct {
	Byte, Bit int
	Pad       uint16
}

// An Axis is a little-endian number that rests at 0.
type Axis struct {
	Byte, Size int
	Signed     bool
	Limit      int64
	// Less and More are the pad's buttons that push it. With neither, it moves at random.
	Less, More uint16
}

// A Hand turns one player's pad, frame after frame, into the words of its input.
type Hand func(held uint16, input []uint16)

// The feel of an axis, in parts of its limit. It is a guess at a thumb, not a measurement.
const (
	slowestTravel = 6 // frames from rest to the limit
	fastestTravel = 2
	tremble       = 32
	trembleEvery  = 4 // frames, on average
)

// Hand is that of a player, numbered from 1. The same pads give the same inputs,
// and a pad that is never touched gives zeros. Nil Controls are a pad.
func (c *Controls) Hand(player int) Hand {
	if c == nil || c.Buttons == nil && c.Axes == nil {
		kept := ^uint16(0)
		if c != nil && c.Bytes == 1 {
			kept <<= 8
		}
		return func(held uint16, input []uint16) {
			clear(input)
			input[0] = held & kept
		}
	}
	thumbs := make([]thumb, len(c.Axes))
	for i, axis := range c.Axes {
		thumbs[i] = thumb{Axis: axis, draws: random.New(uint64(player), fmt.Sprint("axis/", i))}
	}
	return func(held uint16, input []uint16) {
		var bytes [pad.MaxBytes]byte
		for _, button := range c.Buttons {
			if held&button.Pad != 0 {
				bytes[button.Byte] |= 1 << button.Bit
			}
		}
		for i := range thumbs {
			value := thumbs[i].move(held)
			for b := range thumbs[i].Size {
				bytes[thumbs[i].Byte+b] = byte(value >> (8 * b))
			}
		}
		for i := range input {
			input[i] = binary.BigEndian.Uint16(bytes[2*i:])
		}
	}
}

// thumb is an axis in use.
type thumb struct {
	Axis
	draws               random.Stream
	held                uint16
	value, goal, stride int64
}

func (t *thumb) move(held uint16) int64 {
	if held != t.held {
		// The pads' own chance goes in, so that each seed moves the axes differently.
		t.held, t.draws = held, t.draws.At(uint64(held))
		if goal := t.aim(); goal != t.goal {
			t.goal, t.stride = goal, t.Limit/t.draws.Between(fastestTravel, slowestTravel)+1
		}
	}
	reach := t.Limit / tremble
	if gap := t.goal - t.value; t.goal == 0 || max(gap, -gap) > reach {
		t.value += min(max(gap, -t.stride), t.stride)
	} else if t.draws.Chance(1, trembleEvery) {
		t.value = min(max(t.goal+t.draws.Between(-reach, reach), t.lowest()), t.Limit)
	}
	return t.value
}

func (t *thumb) lowest() int64 {
	if t.Signed {
		return -t.Limit
	}
	return 0
}

func (t *thumb) aim() (goal int64) {
	if t.Less|t.More == 0 && t.held != 0 && t.draws.Chance(1, 2) {
		return t.draws.Between(t.lowest(), t.Limit)
	}
	if t.held&t.More != 0 {
		goal += t.Limit
	}
	if t.held&t.Less != 0 {
		goal -= t.Limit
	}
	return goal
}

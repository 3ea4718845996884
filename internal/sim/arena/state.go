package arena

import (
	"encoding/binary"
	"unsafe"
)

// state is the whole game. Every field is 32 bits wide, so it is also an array
// of words. The rules accept any values in it, or report an overflow.
type state struct {
	match    match
	fighters [2]fighter
	shots    [2 * shotsEach]shot
}

type match struct {
	frame int32 `state:"frame"`
	round int32 `state:"round"`
	clock int32 `state:"clock"` // frames left in the round
	pause int32 `state:"pause"` // frames until the next round
	// history digests every input so far. A wrong input thus shows in every
	// later checksum, even one pressed while its fighter could not act.
	history uint32 `state:"history"`
	random  uint32 `state:"random"`
}

type fighter struct {
	x       fixed  `state:"x"`
	y       fixed  `state:"y"` // height above the floor
	vx      fixed  `state:"vx"`
	vy      fixed  `state:"vy"`
	heading int32  `state:"heading"` // 0 faces right, anything else left
	health  int32  `state:"health"`
	meter   int32  `state:"meter"`
	action  action `state:"action"`
	timer   int32  `state:"timer"`  // frames spent in the action
	stun    int32  `state:"stun"`   // frames until the fighter can act
	landed  int32  `state:"landed"` // whether this attack has already hit
	combo   int32  `state:"combo"`  // hits taken without recovering
	wins    int32  `state:"wins"`
	held    uint32 `state:"held"` // the last frame's pad
}

type shot struct {
	x    fixed `state:"x"`
	y    fixed `state:"y"`
	vx   fixed `state:"vx"`
	life int32 `state:"life"`
}

const (
	shotsEach  = 2
	wordBytes  = 4
	stateBytes = int(unsafe.Sizeof(state{}))
	stateWords = stateBytes / wordBytes
)

func (s *state) words() *[stateWords]uint32 { return (*[stateWords]uint32)(unsafe.Pointer(s)) }

func (s *state) encode() (out [stateBytes]byte) {
	for i, word := range s.words() {
		binary.LittleEndian.PutUint32(out[i*wordBytes:], word)
	}
	return out
}

func (s *state) decode(in []byte) {
	for i := range s.words() {
		s.words()[i] = binary.LittleEndian.Uint32(in[i*wordBytes:])
	}
}

// forward turns a speed or an offset the way that the fighter faces.
func (f *fighter) forward(amount fixed) fixed {
	if f.heading != 0 {
		return -amount
	}
	return amount
}

func (f *fighter) height() fixed {
	if f.action == crouch {
		return crouchHeight
	}
	return standHeight
}

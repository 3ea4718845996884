package arena

import (
	"encoding/binary"
	"unsafe"

	"github.com/snesbench/snesbench/internal/pad"
)

// state is the whole game. Every field of its parts is 32 bits wide, so they are
// also arrays of words. The rules accept any values in them, or report an overflow.
type state struct {
	match    match
	fighters [pad.MaxPlayers]fighter
	shots    [pad.MaxPlayers * shotsEach]shot
	// players is how many fighters, each with its shots, are part of the game.
	players int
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
	shotsEach = 2
	wordBytes = 4
)

// maxStateBytes is room for the words of any state.
const maxStateBytes = int(unsafe.Sizeof(state{}))

func (s *state) playing() []fighter { return s.fighters[:s.players] }
func (s *state) flying() []shot     { return s.shots[:s.players*shotsEach] }

// set copies a state of as many players, and spares two the cost of the empty places.
func (s *state) set(from *state) {
	const two = pad.MinPlayers
	if from.players > two {
		*s = *from
		return
	}
	s.match, s.players = from.match, two
	s.fighters[0] = from.fighters[0]
	s.fighters[1] = from.fighters[1]
	*(*[two * shotsEach]shot)(s.shots[:]) = [two * shotsEach]shot(from.shots[:])
}

func wordsOf[Part match | fighter | shot](first *Part, count int) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(first)), count*int(unsafe.Sizeof(*first))/wordBytes)
}

// runs hold the state's words, in the order of its file.
func (s *state) runs() [3][]uint32 {
	return [...][]uint32{wordsOf(&s.match, 1), wordsOf(&s.fighters[0], s.players), wordsOf(&s.shots[0], s.players*shotsEach)}
}

// word finds one by its place in the file.
func (s *state) word(i int) *uint32 {
	for _, run := range s.runs() {
		if i < len(run) {
			return &run[i]
		}
		i -= len(run)
	}
	return nil
}

func (s *state) encode(room *[maxStateBytes]byte) []byte {
	size := 0
	for _, run := range s.runs() {
		for _, word := range run {
			binary.LittleEndian.PutUint32(room[size:], word)
			size += wordBytes
		}
	}
	return room[:size]
}

func (s *state) decode(in []byte) {
	for i := range len(in) / wordBytes {
		*s.word(i) = binary.LittleEndian.Uint32(in[i*wordBytes:])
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

// Package netcode puts someone else's netcode in the place of the engine. A referee
// stands between each copy and the match: it hands over the time, the pad and the
// packets, checks what comes back against the truth, and writes the records from
// what it saw itself. docs/reference/protocol.md has the rules.
package netcode

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// The most that a netcode may ask for.
const (
	MaxSlots      = 2048
	MaxPacketSize = 4096
	// maxRollback keeps a log within what its readers remember.
	maxRollback = 2000
	// These are for each frame's length of virtual time.
	maxWakes      = 2000
	maxPackets    = 2000
	maxOperations = 20_000
	// maxGreetings bounds the packets of a handshake.
	maxGreetings = 1000
)

// Netcode is one peer's copy. Its answers are valid until the next call.
type Netcode interface {
	// Start is called once, and says how many saved states the copy needs.
	Start(terms Terms) (slots int, _ *Answer, _ error)
	// Packet hands over what has just arrived. The answer has no operations.
	Packet(now clock.Time, data []byte) (*Answer, error)
	// Wake comes at the tick or the alarm that the last answer asked for, or as soon
	// after it as the computer is free.
	Wake(call *Call) (*Answer, error)
}

// Terms is the match, as one peer is told it.
type Terms struct {
	Peer             int
	Frames           int
	Rate             clock.Rate
	PredictionLimit  int
	ChecksumInterval int
	NeverPredict     uint16
	Timeout          time.Duration
	// Start is when the peer's computer begins, and SkewPPM how fast its ticks must run.
	Start   clock.Time
	SkewPPM int64
	Seed    uint64
	// Delays are both players' input delays, and Openings their inputs of the frames below those.
	Delays   [2]int
	Openings [2][]uint16
}

// Call is a waking.
type Call struct {
	Now clock.Time
	// Tick is false for an alarm.
	Tick bool
	// Inputs are the local player's next ones. A tick brings those up to the input
	// delay beyond the next frame to show, so after a stall it brings none.
	Inputs []uint16
	// Checksums are those that the last waking asked for.
	Checksums []uint64
}

// State says whether a netcode has ended.
type State uint8

// The states.
const (
	Playing State = iota
	Done
	GaveUp
)

// Answer is what a netcode wants done.
type Answer struct {
	Packets [][]byte
	// Ops have a kind, and a slot or inputs. The referee works out the rest.
	Ops []rollback.Op
	// Confirmed is the number of frames that, after Ops, have been run on true inputs.
	Confirmed int
	// Tick and Alarm are when to wake it, or clock.Never.
	Tick, Alarm clock.Time
	State       State
	// Reason says why it gave up.
	Reason string
}

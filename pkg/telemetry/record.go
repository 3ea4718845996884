// Package telemetry is the record of a match: the events, a writer and a
// reader of the compressed log, and the summary, which is a fold over events
// whether they come live or from a log. docs/reference/log.md lists every field.
package telemetry

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// Type says what a Record reports, and so which of its fields count. Every
// type but TypeEnd has Peer, and every type has Time.
type Type uint8

// The types of record, each with the fields that it uses.
const (
	// TypeStart is a peer's first tick: InputDelay, Tick.
	TypeStart Type = iota + 1
	// TypeFrame is a frame shown for the first and only time: Frame, Depth (the
	// frames run on a guess, this one included), RTT, Inputs.
	TypeFrame
	// TypeRollback comes before the next frame shown: Frame (the first one
	// re-run), AtFrame (the next one to be shown), Depth, RTT, Rerun.
	TypeRollback
	// TypeStall is a tick that showed nothing for want of remote input: Frame.
	TypeStall
	// TypeConfirm gives a frame's true inputs, once for each frame and peer, in
	// order: Frame, Inputs.
	TypeConfirm
	// TypeChecksum is the peer's checksum of the state before Frame: Frame,
	// Checksum, and Chips if the game has parts.
	TypeChecksum
	// TypeCompare is a checksum held against the other peer's: Frame, Checksum, Remote.
	TypeCompare
	// TypeDelay is a change of input delay: Frame, InputDelay.
	TypeDelay
	// TypeTotals is a peer's running totals, given at least once before the end: Totals.
	TypeTotals
	// TypePacket is the fate of a packet that Peer sent at Time: Packet.
	TypePacket
	// TypeVisual compares a shown frame with the true one: Frame, WrongPixels, Pixels.
	TypeVisual
	// TypeEnd is the last record: Outcome, Frame (the number of frames
	// confirmed), Checksum (of the state after them, if completed), Reason.
	TypeEnd

	// The rest are of SessionFormat only.

	// TypeSkip is a frame run unseen, to catch up: Frame, Words.
	TypeSkip
	// TypeLink comes before a TypeTotals, for each link in use: Link, RTT, and the
	// packets of Totals.
	TypeLink
	// TypeLeave says that the pad of player Link is released from Frame on, or that
	// the host has dropped the spectator Link.
	TypeLeave
	// TypeReturn says that player Link plays again from Frame on.
	TypeReturn
	// TypeJoin says that Peer came in with the host's state before Frame, and
	// confirms from there on: Frame, StateBytes, Elapsed.
	TypeJoin
	// TypeResync is the same after a desync, with the frames run again from that
	// state: Frame, StateBytes, Elapsed, AtFrame, Depth, Words.
	TypeResync
)

var typeNames = [...]string{
	TypeStart: "start", TypeFrame: "frame", TypeRollback: "rollback", TypeStall: "stall",
	TypeConfirm: "confirm", TypeChecksum: "checksum", TypeCompare: "compare", TypeDelay: "delay",
	TypeTotals: "totals", TypePacket: "packet", TypeVisual: "visual", TypeEnd: "end",
	TypeSkip: "skip", TypeLink: "link", TypeLeave: "leave", TypeReturn: "return", TypeJoin: "join", TypeResync: "resync",
}

// String is the type's name in a log, or empty if it has none.
func (t Type) String() string {
	if int(t) >= len(typeNames) {
		return ""
	}
	return typeNames[t]
}

// Outcome is how a match ended.
type Outcome string

// The outcomes.
const (
	Completed   Outcome = "completed"
	Desync      Outcome = "desync"
	Timeout     Outcome = "timeout"
	Interrupted Outcome = "interrupted"
)

// Inputs are the two players' words for one frame, player 1's first.
type Inputs = [2]uint16

// Record is one event. It is one flat struct, so that a match can fill the same
// one again and again without allocating.
type Record struct {
	Type Type
	Peer int // from 1
	Time clock.Time

	Frame   int
	AtFrame int
	Depth   int
	RTT     time.Duration // smoothed; zero before the first sample
	Inputs  Inputs
	Rerun   []Inputs // the inputs of each frame re-run, from Frame on

	Checksum uint64
	Remote   uint64 // the other peer's checksum
	Chips    []ChipSum

	InputDelay int           // in frames
	Tick       time.Duration // the game's nominal frame period

	Totals Totals
	Packet Packet

	WrongPixels int
	Pixels      int

	// Work and IdleSince are on the frames and stalls of a peer whose Model is Priced:
	// how long its operations took until the picture, and when its earlier ones ended.
	Work      time.Duration
	IdleSince clock.Time

	Outcome Outcome
	Reason  string // for people, when the match did not complete

	// The rest are of SessionFormat only.

	// Words takes the place of Inputs and of Rerun. It has a row for each frame:
	// player 1's words, then player 2's, and so on.
	Words []uint16
	// Link is the other peer that the record concerns. For a frame it is the one
	// whose RTT is given, which is the slowest; for a stall, the one waited for;
	// and for a rollback, the one guessed wrongly.
	Link int
	// Behind is how long after the host a peer that only watches showed a frame.
	Behind     time.Duration
	StateBytes int
	Elapsed    time.Duration // since the peer asked for the state
}

// ChipSum is the checksum of one part of a state.
type ChipSum struct {
	Name     string
	Checksum uint64
}

// Totals count what a peer has done since its start.
type Totals struct {
	PacketsSent      int64 `json:"packets_sent"`
	BytesSent        int64 `json:"bytes_sent"`
	PacketsReceived  int64 `json:"packets_received"`  // accepted, each counted once
	PacketsLost      int64 `json:"packets_lost"`      // gaps in the sequence numbers received
	PacketsDuplicate int64 `json:"packets_duplicate"` // received again
	PacketsRejected  int64 `json:"packets_rejected"`  // corrupted, forged or foreign
	Saves            int64 `json:"saves"`
	Loads            int64 `json:"loads"`
	// Busy is the virtual CPU time that the cost model charged.
	Busy time.Duration `json:"busy_ns"`
}

// Packet is what the link did with one packet.
type Packet struct {
	Sequence int64         `json:"seq"`
	Bytes    int           `json:"bytes"`
	Fate     string        `json:"fate"`     // the link's word, such as "delivered" or "lost"
	Delay    time.Duration `json:"delay_ns"` // until it arrived, if it did
}

// Sink takes the records of a match, from one goroutine at a time. The record
// and its slices belong to the caller and are valid only during the call. An
// error, such as a full disk, ends the match.
type Sink interface {
	Emit(*Record) error
}

// Sinks passes each record to all of its sinks, in order.
type Sinks []Sink

// Emit implements Sink.
func (s Sinks) Emit(r *Record) error {
	for _, sink := range s {
		if err := sink.Emit(r); err != nil {
			return err
		}
	}
	return nil
}

// SinkFunc makes a Sink of a function.
type SinkFunc func(*Record) error

// Emit implements Sink.
func (f SinkFunc) Emit(r *Record) error { return f(r) }

package spc700

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"

//go:generate go test -run GeneratedFastPath -update

// The fast path runs whole instructions, and is exact for these reasons. It starts
// one only if all its cycles fit before the end, so the main CPU cannot act in
// between. A read of plain RAM has no effect, so its time does not matter and a
// dummy read can be left out. Every other access carries the time of its own
// cycle. Anything else is left to the cycle interpreter.
//
// Run is generated, with a case for each opcode, by fast_generate_test.go.

// Bus serves the addresses that are not plain RAM. A time is a cycle's end.
type Bus interface {
	Read(address uint16, time int) uint8
	Write(address uint16, value uint8, time int)
	// UnchangedUntil is the last time, from now to end, at which the reads made after
	// since would still give what they gave, short of a call to InvalidateIdleLoop.
	UnchangedUntil(since, now, end int) int
}

// FastPath runs a CPU by whole instructions while every cycle has the same length.
// The line of the registers must be watched in RAM.
type FastPath struct {
	CPU *CPU
	RAM *aram.Memory
	Bus Bus
	idleLoops
}

// NextAccess gives the earliest times at which an instruction can read data and
// write it: the ends of those cycles, or of its last. The zero value promises nothing.
type NextAccess struct{ Reads, Writes int }

// regTEST is the register that can change the length of a cycle.
const regTEST = 0xF0

// The cycles, counted from 1, of the accesses that are not timed from an instruction's end.
const (
	sourceReadCycle    = 3 // the source of an instruction with two direct operands
	dbnzWriteCycle     = 4
	callPushCycle      = 5 // the first push of CALL
	shortCallPushCycle = 4 // and of PCALL and TCALL
)

// takenBranchCycles is what taking a branch adds.
const takenBranchCycles = 2

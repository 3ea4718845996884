package cart

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// A Chip may implement any of these interfaces to run faster. None may change a
// result. Reference mode uses none of them, so comparing the two modes tests them.

// PageLender is a chip whose memory the console's CPU may use directly, without
// Read and Write. That is exact while an access to the page has no other effect
// and the chip cannot change it; the chip recalls the page before either ends.
type PageLender interface {
	// LendPagesWith gives the chip an empty set, to copy for each group of pages that it recalls together.
	LendPagesWith(empty ConsolePages)
}

// IndependentAccessor is a chip that need not be brought up to date for some accesses.
type IndependentAccessor interface {
	// Independent reports whether the access and the chip's running cannot affect each other.
	Independent(address uint32, write bool) bool
}

// BlockReader is a chip from which a DMA may take several bytes at once.
type BlockReader interface {
	// ReadBlock is the bytes from address on that reads would give at any time before the console's
	// next access. It may be empty. It has no effect but that of reading the first, which is read next in any case.
	ReadBlock(address uint32) []byte
}

// AheadRunner is an Interrupter that may run on while the console's CPU is idle.
// It is used only when it is the board's one chip.
type AheadRunner interface {
	// RunAhead is RunUntil, cut short once the chip asks for an interrupt. It returns where it ended.
	RunAhead(end int32) int32
}

// PollTarget is a chip that can show what a loop which waits for it would read.
// It is used only when it is the board's one chip.
type PollTarget interface {
	// WatchPoll picks address, and the next one too if wide, for PeekPoll. It
	// refuses if reading them, or ObserveBus(code), would have an effect, or an interrupt is due.
	WatchPoll(address uint32, wide bool, code uint32) bool
	// PeekPoll does the part of the next RunUntil that comes before at, and gives what
	// a read of watched byte 0 or 1 would then give. quiet is false if that read could have an effect,
	// or if the chip has raised its interrupt. It then stops there, and value means nothing.
	PeekPoll(at int32, index int, open uint8) (value uint8, quiet bool)
	// RaisedAt is the time of that interrupt, or 0.
	RaisedAt() int32
}

// Coaster is a PollTarget that can tell beforehand whether its next step may change what is watched.
type Coaster interface {
	// Coast does the part of the next RunUntil that comes before end, or less. It returns a time,
	// at most end, up to which it has run with the watched bytes equal to word and no interrupt raised.
	Coast(word uint16, wide bool, end int32) int32
}

// RAMSharer is a PollTarget whose RAM both processors use at once.
type RAMSharer interface {
	// SharedRAM is the two bytes at address, if the access needs only RunPart before it and RAMChanged after. Otherwise it is nil.
	SharedRAM(address uint32, write bool) *[2]byte
	// RunPart does the part of the next RunUntil that comes before at. Unless it
	// is quiet, a read must go through Read, and that RunUntil must follow the operand.
	RunPart(at int32) (quiet bool)
	RAMChanged()
}

// NoisyPollTarget is a PollTarget whose watched bytes have bits that keep changing, and that most loops ignore.
type NoisyPollTarget interface {
	// PollNoise is those bits of the two bytes, or 0 for now. Any other bit of the second byte is 0.
	PollNoise() uint16
	// RunThroughNoise does the part of the next RunUntil that comes before end, or less. It returns
	// a time, at most end, up to which it has run with only the noise changing and no interrupt raised.
	RunThroughNoise(end int32) int32
}

// ConsolePages is a set of pages lent to the console's CPU. The zero value lends nothing.
type ConsolePages struct {
	cpu     *w65816.CPU
	fastROM *bool
	lent    w65816.LentPages
}

// NewConsolePages is an empty set for a CPU whose MEMSEL bit is at fastROM.
func NewConsolePages(cpu *w65816.CPU, fastROM *bool) ConsolePages {
	return ConsolePages{cpu: cpu, fastROM: fastROM}
}

// Wants reports whether the CPU would take the page that holds address, and does not have it yet.
func (p *ConsolePages) Wants(address uint32) bool {
	return p.cpu != nil && p.cpu.Readable(address) == nil
}

// Lend serves the page that holds address from plain memory until Recall. A nil write leaves writes to the chip.
func (p *ConsolePages) Lend(address uint32, read, write *[PageSize]byte) {
	if p.cpu != nil {
		p.lent.Lend(p.cpu, address, read, write, int32(clock.Access(address, *p.fastROM)))
	}
}

// PageOf is the page of a memory that holds offset, or nil if the memory is smaller than a page.
func PageOf(memory []byte, offset int) *[PageSize]byte {
	if len(memory) < PageSize {
		return nil
	}
	return (*[PageSize]byte)(memory[offset&^(PageSize-1):])
}

// Recall sends every access to the lent pages to the chip again.
func (p *ConsolePages) Recall() { p.lent.Recall(p.cpu) }

package cart

import "github.com/snesbench/snesbench/pkg/machine/internal/state"

// Chip is a chip on a cartridge, other than its ROM and RAM.
//
// The console runs ahead of its chips. It brings them up to date with RunUntil
// before each Read or Write and at the end of a frame, and in reference mode on
// every cycle. So the results must not depend on how time is cut into runs.
//
// A chip may also implement the optional interfaces here, which are part of what
// it does, and those in fast_chip.go, which only make it faster.
type Chip interface {
	// Claims lists the addresses that the chip answers. They are fixed, and no
	// other chip's. The board's own ROM and RAM answer the rest.
	Claims() []Range
	// Reset is a press of the reset button; with power set, a power cycle.
	Reset(power bool)
	// Read is the console's read of a claimed address. open is what the bus held before.
	Read(address uint32, open uint8) uint8
	// Write is the console's write to a claimed address.
	Write(address uint32, value uint8)
	// RunUntil lets time pass up to end, in master clocks from the end of the last run.
	RunUntil(end int32)
	// Section is all that the chip remembers, apart from the cartridge's RAM.
	Section() state.Section
}

// Reloader is a chip that keeps something derived from its state.
type Reloader interface {
	// Loaded rebuilds it after the state has been replaced.
	Loaded()
}

// RAMHolder is a chip with RAM of its own that no battery keeps, and that holds anything at power-on.
type RAMHolder interface {
	RAM() []byte
}

// DMAListener is a chip that overhears the console set up its DMA.
type DMAListener interface {
	// HearDMAWrite is a write to $4300-$437F. The chip is not brought up to date first.
	HearDMAWrite(address uint16, value uint8)
}

// Interrupter is a chip that is wired to the console's IRQ line.
type Interrupter interface {
	// IRQ is the level of the line, and the master clocks for which it is sure to
	// stay so with the chip left alone. The console runs the chip again by then.
	IRQ() (raised bool, steadyFor int32)
}

// ObserveEvery is the master clocks between two calls of ObserveBus. It is a power of two.
const ObserveEvery = 1024

// BusObserver is a chip that is affected by cycles which are not addressed to it.
type BusObserver interface {
	// ObserveBus gives the address that the console's CPU or DMA is running from.
	ObserveBus(address uint32)
}

// RAMMapper is a chip that shows the cartridge's RAM through a window that moves.
type RAMMapper interface {
	// RAMOffset is the byte that the console now reaches at address, before the RAM's size wraps it.
	RAMOffset(address uint32) (offset int, inRAM bool)
}

// Range is the addresses from First to Last in each of the banks from FirstBank to LastBank.
type Range struct {
	FirstBank, LastBank uint8
	First, Last         uint16
}

// Contains reports whether the 24-bit address is in the range.
func (r Range) Contains(address uint32) bool {
	bank, offset := uint8(address>>16), uint16(address)
	return bank >= r.FirstBank && bank <= r.LastBank && offset >= r.First && offset <= r.Last
}

// Overlaps reports whether the ranges have an address in common.
func (r Range) Overlaps(other Range) bool {
	return r.FirstBank <= other.LastBank && other.FirstBank <= r.LastBank && r.First <= other.Last && other.First <= r.Last
}

// InSystemBanks is the addresses from first to last in banks $00-$3F and $80-$BF.
func InSystemBanks(first, last uint16) []Range {
	return []Range{{0x00, 0x3F, first, last}, {0x80, 0xBF, first, last}}
}

// WholeBanks is every address of the banks from first to last.
func WholeBanks(first, last uint8) []Range { return []Range{{first, last, 0x0000, 0xFFFF}} }

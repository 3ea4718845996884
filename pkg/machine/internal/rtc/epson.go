package rtc

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

var _ cart.Chip = (*Epson)(nil)

// The SPC7110's ports for the clock.
const (
	epsonSelectPort = 0x4840
	epsonDataPort   = 0x4841
	epsonStatusPort = 0x4842

	epsonReady = 0x80
	// transferClocks is how long four bits take to pass.
	transferClocks = 82

	commandWrite = 0x3
	commandRead  = 0xC
)

// What the chip does with the next four bits.
const (
	epsonAwaitingCommand = iota
	epsonAwaitingIndex
	epsonReading
	epsonWriting
)

// Epson is the RTC-4513, as the SPC7110 presents it.
type Epson struct {
	epsonState
	masterHz int64
}

type epsonState struct {
	selected uint8 `state:"chip_select,max=3"`
	mode     uint8 `state:"mode,max=3"`
	command  uint8 `state:"command,max=15"`
	index    uint8 `state:"index,max=15"`
	written  uint8 `state:"written,max=15"`
	busyFor  int32 `state:"busy_for,max=82"`

	counter counter `state:""`
	crystal crystal `state:"crystal"`
}

// NewEpson sets the clock to a valid date, with the calendar on and 24 hours to the day.
func NewEpson(start Date, region clock.Region) *Epson {
	e := &Epson{masterHz: region.MasterHz()}
	e.counter.set(start)
	return e
}

// Section is the chip's state.
func (e *Epson) Section() state.Section { return state.NewSection("rtc", state.Struct(&e.epsonState)) }

// Claims is the three ports.
func (e *Epson) Claims() []cart.Range { return cart.InSystemBanks(epsonSelectPort, epsonStatusPort) }

// Reset leaves the time alone, which a battery keeps.
func (e *Epson) Reset(bool) { e.selectChip(0) }

// RunUntil counts time.
func (e *Epson) RunUntil(end int32) {
	e.busyFor = max(e.busyFor-end, 0)
	for range e.crystal.ticks(end, ticksPerSecond, e.masterHz) {
		e.counter.tick()
	}
}

func (e *Epson) selectChip(value uint8) {
	if e.selected, e.busyFor = value&3, 0; e.selected != 1 {
		e.mode, e.index = epsonAwaitingCommand, 0
		e.counter.deselect()
	}
}

func (e *Epson) listening() bool { return e.selected == 1 && e.busyFor == 0 }

// Read is a read by the console.
func (e *Epson) Read(address uint32, _ uint8) uint8 {
	switch port := uint16(address); {
	case port == epsonSelectPort:
		return e.selected
	case port == epsonStatusPort && e.busyFor == 0:
		return epsonReady
	case port == epsonStatusPort || !e.listening():
	case e.mode == epsonWriting:
		return e.written
	case e.mode == epsonReading:
		return e.counter.read(e.pass())
	}
	return 0
}

// pass starts a transfer, and gives the register that it is for.
func (e *Epson) pass() (index uint8) {
	index, e.index, e.busyFor = e.index, (e.index+1)%registerCount, transferClocks
	return index
}

// Write is a write by the console.
func (e *Epson) Write(address uint32, value uint8) {
	value &= 0xF
	switch port := uint16(address); {
	case port == epsonSelectPort:
		e.selectChip(value)
	case port != epsonDataPort || !e.listening():
	case e.mode == epsonAwaitingCommand && (value == commandRead || value == commandWrite):
		e.mode, e.command, e.busyFor = epsonAwaitingIndex, value, transferClocks
	case e.mode == epsonAwaitingIndex:
		e.mode, e.index, e.written, e.busyFor = epsonReading, value, value, transferClocks
		if e.command == commandWrite {
			e.mode = epsonWriting
		}
	case e.mode == epsonWriting:
		e.written = value
		e.counter.write(e.pass(), value)
	}
}

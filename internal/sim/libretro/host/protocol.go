// Package host is the child process in which one libretro core runs, and the
// messages that it takes. A core keeps its state in globals, so a process can
// hold only one. Names and numbers are those of libretro.h.
package host

import (
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// Argument makes the program a host. The handles of the request pipe, the reply
// pipe and the picture's file follow it, and then a scratch folder.
const Argument = "--libretro-host"

// PictureBytes is the size of the file that both processes map, which holds the
// last picture: room for 4096 by 2048 pixels of 32 bits.
const PictureBytes = 32 << 20

// Verb is what a request asks.
type Verb uint8

// The verbs, with the fields of Request that each reads.
const (
	Open     Verb = iota // Name is the library; Setup
	Start                // Name is the content's path; Data its bytes, unless the file holds them; TwoPorts
	Run                  // Ops, Rows
	Export               // Number is the slot, which must be the live one for OnDisk
	Import               // Data, OnDisk
	Read                 // Number is a memory
	Write                // Number is a memory; Data
	Flip                 // Number is a memory or StateMemory; Offset, Bit
	SetRules             // Setup, for what is drawn and checksummed
)

// The memories of retro_get_memory_data, and one that stands for the state.
const (
	SaveRAM     = 0
	RTC         = 1
	SystemRAM   = 2
	VideoRAM    = 3
	StateMemory = -1
)

// The parts of a checksum.
const (
	StatePart = "state"
	RAMPart   = "ram"
)

// Request is one message to the host.
type Request struct {
	Verb                Verb
	Ops                 []rollback.Op
	Name                string
	Data                []byte
	Number, Offset, Bit int
	Setup               *Setup
	// OnDisk marks a state that is bound for a file, or comes from one.
	OnDisk bool
	// Rows has the inputs of each of Ops, in place of their own.
	Rows []sim.Inputs
	// TwoPorts marks content for a console that takes more pads only through a multitap.
	TwoPorts bool
}

// Setup is what a core may ask for as soon as it is loaded.
type Setup struct {
	System  string
	Players int
	sim.CoreSettings
}

// Reply answers one request.
type Reply struct {
	Failure string
	// Outcomes cover the operations that succeeded.
	Outcomes  []sim.Outcome
	StateSize int
	Timing    Timing
	// AskedPads has a bit for each pad that the core has read, if there are more than two.
	AskedPads uint8
	// Tailored is set if the core asked what an exported state was for.
	Tailored bool
	// Shown is set if a shown frame ran. Data is then its sound, in host order.
	Shown     bool
	Picture   Layout
	Data, RAM []byte
	Library   *Library
	Started   *Started
}

// Library is what a core says of itself.
type Library struct {
	Name, Version string
	// Extensions are in lower case, without a dot.
	Extensions                               []string
	NeedsPath, OpensArchives, NeedsNoContent bool
}

// Started is what a core says once it has its content.
type Started struct {
	Timing
	Quirks  Quirks
	PAL     bool
	RAMSize int
	// PortEach is set if more than two players each have a port, for want of a multitap.
	PortEach bool
	// NamedPads is how many pads the core names buttons for, or 0 if it names none.
	NamedPads int
	// Options are those that are not at their default, as the core spells them.
	Options map[string]string
	// OptionKeys are all that it declares.
	OptionKeys []string
}

// Timing is retro_system_timing.
type Timing struct{ FPS, SampleRate float64 }

// The frame rates that the engine takes, and a sample rate above any console's.
const (
	MinFPS, MaxFPS = 1, 1000
	maxSampleRate  = 1 << 24
)

// Playable reports whether the frame rate is one that the engine takes.
func (t Timing) Playable() bool { return t.FPS >= MinFPS && t.FPS <= MaxFPS }

// Quirks are what a core admits of its states.
type Quirks uint64

// The RETRO_SERIALIZATION_QUIRK flags.
const (
	Incomplete Quirks = 1 << iota
	MustInitialize
	CoreVariableSize
	FrontVariableSize
	SingleSession
	EndianDependent
	PlatformDependent
	knownQuirks Quirks = 1<<iota - 1
)

// PixelFormat is retro_pixel_format.
type PixelFormat uint32

// The formats.
const (
	XRGB1555 PixelFormat = iota
	XRGB8888
	RGB565
)

// Bytes is the size of a pixel.
func (f PixelFormat) Bytes() int {
	if f == XRGB8888 {
		return 4
	}
	return 2
}

// Layout describes the picture in the shared file, whose rows have no padding.
type Layout struct {
	Width, Height int
	Format        PixelFormat
	// Repeated is set if the frame brought no picture of its own.
	Repeated bool
}

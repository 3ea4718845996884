package inspect

import (
	"fmt"
	"strings"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/pkg/machine"
)

// Write is one byte written, and what wrote it.
type Write struct {
	Frame int `json:"frame"`
	// Line and Dot are the beam's position. A change that was only seen after the frame has none.
	Line *int `json:"line,omitempty"`
	Dot  *int `json:"dot,omitempty"`
	// Place is as --watch takes it, and Symbol its name.
	Place  string `json:"place"`
	Symbol string `json:"symbol,omitempty"`
	// Old is unknown for a register.
	Old   *uint8 `json:"old,omitempty"`
	Value uint8  `json:"value"`
	// Lost says that the memory did not take the byte.
	Lost bool `json:"lost,omitempty"`
	// By is "cpu", "dma", "hdma" or "other".
	By string `json:"by"`
	// PC is the address of the instruction, or of the one that started the DMA.
	PC string `json:"pc,omitempty"`
	// Cause says all of that in words.
	Cause string `json:"cause"`
}

func isRAM(memory string) bool { return memory != place.Bus && memory != place.ROM }

// Change is "0x60 -> 0x58", or only the new value for a register.
func (w Write) Change() string {
	switch {
	case w.Lost:
		return fmt.Sprintf("%#02x lost", w.Value)
	case w.Old == nil:
		return fmt.Sprintf("%#02x", w.Value)
	}
	return fmt.Sprintf("%#02x -> %#02x", *w.Old, w.Value)
}

const mdmaen = 0x420b

// witness puts the writes of a machine's steps into words.
type witness struct {
	places *place.Finder
	// starter is the instruction that last wrote to MDMAEN, if one was seen to.
	starter *uint32
}

// each visits the writes of a step to bytes that are wanted.
func (w *witness) each(step *machine.Step, frame int, wanted func(memory string, offset int) bool, visit func(place.Place, Write)) {
	for i := range step.Accesses {
		a := &step.Accesses[i]
		if !a.Write {
			continue
		}
		if a.Offset == mdmaen && a.Memory == place.Bus {
			w.starter = new(step.PC)
		}
		if !wanted(a.Memory, a.Offset) {
			continue
		}
		p := place.Place{Memory: a.Memory, Offset: a.Offset}
		write := Write{Frame: frame, Line: new(a.Line), Dot: new(a.Dot), Place: p.String(), Symbol: w.places.Name(p), Value: a.Value, Lost: a.Lost}
		if isRAM(a.Memory) {
			write.Old = new(a.Old)
		}
		w.blame(&write, step, a)
		visit(p, write)
	}
}

func (w *witness) blame(write *Write, step *machine.Step, a *machine.Access) {
	var cause strings.Builder
	pc := &step.PC
	switch a.By {
	case machine.DMA:
		write.By, pc = "dma", w.starter
		fmt.Fprintf(&cause, "DMA %d from %s", a.Channel, w.address(a.Source))
	case machine.HDMA:
		write.By, pc = "hdma", nil
		fmt.Fprintf(&cause, "HDMA %d from %s", a.Channel, w.address(a.Source))
	case machine.Interrupt:
		write.By = "cpu"
		fmt.Fprintf(&cause, "the %s taken at %s", interruptName(step), w.address(step.PC))
	default:
		in := decode(step)
		write.By = "cpu"
		fmt.Fprintf(&cause, "%s at %s", in.appendText(nil), w.address(step.PC))
	}
	if a.ThroughPort {
		fmt.Fprintf(&cause, " through $%04x", uint16(a.Address))
	}
	if pc != nil {
		write.PC = fmt.Sprintf("%06x", *pc)
		if a.By == machine.DMA {
			fmt.Fprintf(&cause, ", started at %s", w.address(*pc))
		}
	}
	write.Cause = cause.String()
}

func (w *witness) address(address uint32) string {
	if name := w.places.Name(w.places.At(address)); name != "" {
		return fmt.Sprintf("$%06x (%s)", address, name)
	}
	return fmt.Sprintf("$%06x", address)
}

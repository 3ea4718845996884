package machine

import "fmt"

const (
	// breaksInLoop is more BRKs than a program that uses them as system calls runs
	// in a frame. A loop of nothing else runs some thousands.
	breaksInLoop = 500
	// trapBytes is the size of a BRK handler that only spins.
	trapBytes = 8
)

// Halt says how the program had crashed by the end of the last frame: the CPU
// has stopped, or it runs BRK after BRK, or it spins in the handler of one. It is
// empty for a program that runs. Asking changes nothing.
func (m *Machine) Halt() string {
	cpu := &m.bus.cpu
	switch breaks := cpu.Breaks; {
	case cpu.Stopped():
		return fmt.Sprintf("the CPU has stopped, on the STP at $%02x:%04x", cpu.PB, cpu.PC-1)
	case breaks.InFrame >= breaksInLoop:
		return fmt.Sprintf("the CPU sits in a BRK loop, with a BRK at $%02x:%04x", breaks.Last>>16, uint16(breaks.Last))
	case breaks.Entered && breaks.InFrame == 0 && cpu.PB == 0 && cpu.PC-breaks.Handler < trapBytes && cpu.NoIRQ:
		return fmt.Sprintf("the CPU ran a BRK at $%02x:%04x, and sits in its handler at $00:%04x", breaks.Last>>16, uint16(breaks.Last), breaks.Handler)
	}
	return ""
}

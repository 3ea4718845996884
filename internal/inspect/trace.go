package inspect

import (
	"fmt"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/pkg/machine"
)

// appendTraceLine lays an instruction out in the columns of Mesen2's trace log.
// Names follow a semicolon, so that they never move a column.
func appendTraceLine(line []byte, step *machine.Step, frame int, places *place.Finder) []byte {
	const registersColumn = 38
	in, start := decode(step), len(line)
	line = in.appendData(in.appendText(fmt.Appendf(line, "%06X  ", step.PC)))
	for len(line)-start < registersColumn {
		line = append(line, ' ')
	}
	flags := []byte("nvmxdizc")
	for i := range flags {
		if step.P<<i&0x80 != 0 {
			flags[i] -= 'a' - 'A'
		}
	}
	line = fmt.Appendf(line, " A:%04X X:%04X Y:%04X S:%04X D:%04X DB:%02X P:%s V:%-3d H:%-3d Fr:%d BC:% X",
		step.A, step.X, step.Y, step.S, step.D, step.DB, flags, step.Line, step.Dot, frame, in.code[:in.length])
	if here := places.Name(places.At(step.PC)); here != "" {
		line = append(append(line, " ; "...), here...)
		if there := operandName(&in, places); there != "" {
			line = append(append(line, " -> "...), there...)
		}
	} else if there := operandName(&in, places); there != "" {
		line = append(append(line, " ; -> "...), there...)
	}
	return append(line, '\n')
}

func operandName(in *instruction, places *place.Finder) string {
	address, ok := in.target()
	if in.dataBytes > 0 {
		address, ok = in.data[0].Address, true
	}
	if !ok {
		return ""
	}
	return places.Name(places.At(address))
}

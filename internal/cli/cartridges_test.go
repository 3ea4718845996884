package cli

import (
	"os"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/snesbench/snesbench/internal/fixtures"
)

func init() { scriptCommands["cartridge"] = scriptCartridge }

// scriptCartridge writes each ROM that is named: lag0.sfc to lag3.sfc, or one that crashes.
func scriptCartridge(ts *testscript.TestScript, _ bool, names []string) {
	const brk, stp, bra, nop = 0x00, 0xdb, 0x80, 0xea
	roms := map[string][]byte{
		"stp":   fixtures.Cartridge([]byte{nop, stp}, 0),
		"brk":   fixtures.Cartridge([]byte{nop, brk}, 0x8001),
		"trap":  fixtures.Cartridge([]byte{brk, 0, bra, 0xfe}, 0x8002),
		"calls": fixtures.Cartridge([]byte{brk, 0, bra, 0xfe, 0x40}, 0x8004), // a system call that returns
	}
	for frames := range 4 {
		roms["lag"+strconv.Itoa(frames)] = fixtures.LagCartridge(byte(frames), byte(frames))
	}
	for _, name := range names {
		ts.Check(os.WriteFile(ts.MkAbs(name), roms[strings.TrimSuffix(name, ".sfc")], 0o666))
	}
}

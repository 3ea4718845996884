package cli

import (
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/snesbench/snesbench/internal/sim/libretro/coretest"
)

// testcore FILE [OPTION...] compiles the libretro test core. Scripts that use it
// begin by skipping unless [cores].
func init() {
	scriptCommands["testcore"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(coretest.Compile(ts.Getenv("REPO"), ts.MkAbs(args[0]), args[1:]...))
	}
}

package cli

import (
	"os"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/snesbench/snesbench/internal/fixtures"
)

func init() { scriptCommands["cut"] = scriptCut }

// cut FROM OFFSET SIZE TO copies a part of a file.
func scriptCut(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 4 {
		ts.Fatalf("usage: cut FROM OFFSET SIZE TO")
	}
	offset, size := fixtures.Must(strconv.Atoi(args[1])), fixtures.Must(strconv.Atoi(args[2]))
	ts.Check(os.WriteFile(ts.MkAbs(args[3]), []byte(ts.ReadFile(args[0]))[offset:][:size], 0o666))
}

package cli

import (
	"os"
	"regexp"

	"github.com/rogpeppe/go-internal/testscript"
)

// rewrite FROM TO REGEXP REPLACEMENT copies a file with every match replaced.
func init() {
	scriptCommands["rewrite"] = func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) != 4 {
			ts.Fatalf("usage: rewrite FROM TO REGEXP REPLACEMENT")
		}
		before := ts.ReadFile(args[0])
		after := regexp.MustCompile(args[2]).ReplaceAllString(before, args[3])
		if after == before {
			ts.Fatalf("nothing changed")
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(after), 0o666))
	}
}

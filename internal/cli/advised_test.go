package cli

import (
	"errors"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

var advisedLine = regexp.MustCompile(`(?m)^  (snesbench .*)$`)

// advised STATUS,... [PLACEHOLDER VALUE]... gives a shell each command that the
// last one advised, and requires their exit statuses.
func init() {
	scriptCommands["advised"] = func(ts *testscript.TestScript, _ bool, args []string) {
		var statuses []string
		for _, line := range advisedLine.FindAllStringSubmatch(ts.ReadFile("stdout"), -1) {
			err := ts.Exec("sh", "-c", strings.NewReplacer(args[1:]...).Replace(line[1]))
			status := 0
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				status, err = exit.ExitCode(), nil
			}
			ts.Check(err)
			statuses = append(statuses, strconv.Itoa(status))
		}
		if got := strings.Join(statuses, ","); got != args[0] {
			ts.Fatalf("the advised commands gave %s, want %s", got, args[0])
		}
	}
}

package cli

import (
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["sameevents"] = scriptSameEvents }

// sameevents RUN RUN requires two logs to be the same bytes after their headers.
func scriptSameEvents(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: sameevents RUN RUN")
	}
	var events [2]string
	for i, run := range args {
		scriptUnzstd(ts, false, []string{run + "/events.jsonl.zst", "sameevents.jsonl"})
		_, events[i], _ = strings.Cut(ts.ReadFile("sameevents.jsonl"), "\n")
	}
	if events[0] != events[1] || !strings.Contains(events[0], `"rollback"`) {
		ts.Fatalf("%s and %s have other events, or no rollback", args[0], args[1])
	}
}

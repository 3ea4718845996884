// Package rundir is a run folder: which files it holds, and how they are made
// without harm to anything already there.
package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// The files of a run. The summary is written last, so it marks a whole run.
const (
	Events     = "events.jsonl.zst"
	Timings    = "timings.jsonl.zst"
	Summary    = "summary.json"
	StartState = "start.state"
	StartSRAM  = "start.sram"
	// LinkLog takes the place of Events and Timings in the folder of `snesbench link`.
	LinkLog = "link.jsonl.zst"

	// partialSummary is what the first release left of a summary if it was killed.
	partialSummary = Summary + ".partial"
)

// JoinState names the host's state with which one side of a real match joined before a frame.
func JoinState(frame int) string { return fmt.Sprintf("join-frame%d.state", frame) }

// Root is where runs go that were not given a folder.
const Root = "runs"

var notInName = regexp.MustCompile(`[^\pL\pN_.+-]+|^\.+`)

// SafeName turns a user's label into one harmless element of a path.
func SafeName(label string) string {
	const maxRunes = 60
	name := []rune(notInName.ReplaceAllString(label, "_"))
	if len(name) == 0 {
		return "_"
	}
	return string(name[:min(len(name), maxRunes)])
}

// Fresh makes a new, empty folder under Root, named for the time and a label.
func Fresh(label string, now time.Time) (string, error) {
	if err := os.MkdirAll(Root, 0o777); err != nil {
		return "", err
	}
	stem := filepath.Join(Root, now.Format("20060102-150405")+"-"+SafeName(label))
	for path, n := stem, 2; ; path, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

package cli

import (
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/export"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/inspect"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/replay"
	"github.com/snesbench/snesbench/internal/script"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/web"
	"github.com/snesbench/snesbench/pkg/machine"
)

// remedies name the flag that mends an error from below.
var remedies = []struct {
	cause  error
	remedy string
}{
	{playback.ErrNoSound, "leave out --wav"},
	{sim.ErrStateOfOtherROM, "if this game is a new build of that one, add --force-state"},
	{web.ErrPort, "give --web-port another, or leave it out"},
	{export.ErrStandardOutput, "give --out a folder's name"},
	{export.ErrNotPlayed, "give --with-rom the ROM that they did"},
	{replay.ErrOneRun, "--run picks a match of a dataset, a sweep or a folder of runs"},
	{replay.ErrNoCartridge, "leave out --rom"},
	{replay.ErrPastTheEnd, "lower --from"},
	{machine.ErrNoFirmware, "put it beside the ROM, or name it with --firmware"},
	{replay.ErrOtherROM, "give the one that it was played on with --rom, or none for the built-in game"},
}

// withRemedy adds the flag that mends an error about a file, and its exit status.
func withRemedy(err error) error {
	if remedy := remedyFor(err); remedy != "" {
		err = fmt.Errorf("%w: %s", err, remedy)
	}
	if fault, ok := errors.AsType[*inspect.RequestError](err); ok {
		return usageErrorf("--%s", fault)
	}
	if _, lying := errors.AsType[*files.EndingError](err); lying {
		return withStatus(statusUsage, err)
	}
	if _, unmet := errors.AsType[script.Unmet](err); unmet {
		return withStatus(statusCheckFailed, err)
	}
	return datasetStatus(err)
}

func remedyFor(err error) string {
	if taken, ok := errors.AsType[*files.TakenError](err); ok && taken.Replaceable {
		return "choose another --out, or replace it with --force"
	} else if ok {
		return "choose another --out"
	}
	if choice, ok := errors.AsType[*replay.ChoiceError](err); ok {
		return "pick it, as with --run " + choice.Example
	}
	for _, known := range remedies {
		if errors.Is(err, known.cause) {
			return known.remedy
		}
	}
	return ""
}

// datasetStatus makes a file that is not what its digest says a failed check.
func datasetStatus(err error) error {
	if store.IsChanged(err) {
		return withStatus(statusCheckFailed, err)
	}
	return err
}

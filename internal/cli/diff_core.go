package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/verify"
)

// coreDiffFlags are those of the form of diff that takes no arguments.
type coreDiffFlags struct {
	settingFlags
	out   string
	from  int
	parts []string
}

func (f *coreDiffFlags) add(cmd *cobra.Command) {
	f.settingFlags.add(cmd, soloSettings)
	cmd.Flags().StringVar(&f.out, "out", "", "with --core or two builds, write the first pictures and RAM that differ to `DIR`")
	cmd.Flags().IntVar(&f.from, "from", 0, "with --core or two builds, compare from frame `N` on, as after a boot that differs")
	cmd.Flags().StringSliceVar(&f.parts, "compare", nil, "with --core or two builds, compare only these `PARTS`: "+strings.Join(verify.DiffParts, ", ")+", or a program's state")
	completeWith(cmd, "compare", verify.DiffParts...)
	for _, pointless := range []string{"sim", "core-draw-all", "checksum-exclude", "checksum-ram"} {
		cmd.Flags().Lookup(pointless).Hidden = true
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		cores, roms := f.given.All("core"), f.given.All("rom")
		switch {
		case !f.chosen() && len(givenArgs(cmd, "all", "rom", "symbols")) > 1:
			return errors.New("the flags of a game need --core, or --rom or --game-cmd twice; two files are compared as they are")
		case !f.chosen():
			return cobra.ExactArgs(2)(cmd, args)
		case len(args) > 0:
			return errors.New("give --core or two files, not both; two ROMs each take a --rom")
		case len(roms) > 2 || len(roms) == 2 && len(cores) > 1:
			return errors.New("diff compares two ROMs on one emulator, or one ROM on two")
		case len(f.given.All("game-cmd")) > 2:
			return errors.New("diff compares two programs, not more")
		case f.from < 0:
			return errors.New("--from is a frame, from 0 up")
		case len(cores) > 2:
			return fmt.Errorf("diff compares two cores, not %d", len(cores))
		case len(cores) == 1 && len(roms) < 2 && f.source().LoadState != "":
			return errors.New("a core and the built-in machine cannot share a state: leave out --load-state")
		}
		return f.checkParts()
	}
}

func (f *coreDiffFlags) checkParts() error {
	for i, part := range f.parts {
		switch f.parts[i] = strings.ToLower(strings.TrimSpace(part)); {
		case f.programs() && f.parts[i] == "state":
			f.parts[i] = "wram"
		case f.programs() && f.parts[i] != "picture":
			return fmt.Errorf("two programs are compared by picture or state, not %q", part)
		case !slices.Contains(verify.DiffParts, f.parts[i]):
			return fmt.Errorf("--compare takes some of %s, not %q", strings.Join(verify.DiffParts, ", "), part)
		case f.parts[i] == "sound" && !f.builds():
			return errors.New("two emulators never give the same samples: only two ROMs are compared by sound")
		}
	}
	return nil
}

func (f *coreDiffFlags) builds() bool   { return len(f.given.All("rom")) > 1 || f.programs() }
func (f *coreDiffFlags) programs() bool { return len(f.given.All("game-cmd")) > 1 }
func (f *coreDiffFlags) chosen() bool   { return f.source().Core.Path != "" || f.builds() }

func (f *coreDiffFlags) run(cmd *cobra.Command, limit int) error {
	s, other, err := verify.OpenPair(f.resolver(), f.given)
	warnOnce(cmd, s.Warnings)
	if err := cmp.Or(err, s.Unmet); err != nil {
		return settingError(err)
	}
	builtIn := f.source()
	builtIn.RAMFill = builtIn.RAMFill.Seeded(s.Spec.Seed)
	bar := newProgress(cmd, "diff", s.Frames, "frames")
	result, err := verify.DiffCore(cmd.Context(), verify.CoreDiffJob{
		Core: s.Game, Other: other, Builds: f.builds(), Inputs: s.ThenFeed(s.Feed()), From: f.from, Frames: s.Frames,
		Firmware: builtIn.Firmware, Console: builtIn.Console, Parts: f.parts, Limit: limit, Folder: f.out, Progress: bar.set,
	})
	bar.finish()
	if err == nil {
		err = printResult(cmd, result, func(w io.Writer) { result.Write(w) })
	}
	if err != nil || result.Equal {
		return err
	}
	return withStatus(statusCheckFailed, errors.New("they differ"))
}

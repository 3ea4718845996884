package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/verify"
)

// coreDiffFlags are those of the form of diff that takes no arguments.
type coreDiffFlags struct {
	settingFlags
	out string
}

func (f *coreDiffFlags) add(cmd *cobra.Command) {
	f.settingFlags.add(cmd, soloSettings)
	cmd.Flags().StringVar(&f.out, "out", "", "with --core, write the first pictures and RAM that differ to `DIR`")
	for _, pointless := range []string{"sim", "region", "core-draw-all", "checksum-exclude", "checksum-ram"} {
		cmd.Flags().Lookup(pointless).Hidden = true
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		cores := f.given.All("core")
		switch {
		case !f.chosen() && len(givenArgs(cmd, "all", "rom", "symbols")) > 1:
			return errors.New("the flags of a game need --core; two files are compared as they are")
		case !f.chosen():
			return cobra.ExactArgs(2)(cmd, args)
		case len(args) > 0:
			return errors.New("give --core or two files, not both")
		case len(cores) > 2:
			return fmt.Errorf("diff compares two cores, not %d", len(cores))
		case len(cores) == 1 && f.source().LoadState != "":
			return errors.New("a core and the built-in machine cannot share a state: leave out --load-state")
		}
		return nil
	}
}

func (f *coreDiffFlags) chosen() bool { return f.source().Core.Path != "" }

func (f *coreDiffFlags) run(cmd *cobra.Command, limit int) error {
	s, other, err := verify.OpenCores(newResolver(), f.given)
	warnOnce(cmd, s.Warnings)
	if err != nil {
		return settingError(err)
	}
	bar := newProgress(cmd, "diff", s.Spec.Frames, "frames")
	result, err := verify.DiffCore(cmd.Context(), verify.CoreDiffJob{
		Core: s.Game, Other: other, Script: s.Script(), Frames: s.Spec.Frames, Limit: limit, Folder: f.out, Progress: bar.set,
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

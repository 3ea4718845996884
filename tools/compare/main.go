// Compare times snesbench and a libretro core in alternation, on the same ROMs
// and inputs, and prints the ratios as Markdown. `just compare` builds what it
// needs and runs it from the repository's root.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

func main() {
	var r rig
	cmd := &cobra.Command{
		Use:   "compare CORE.so [ROM...]",
		Short: "Time snesbench against a libretro core, on the ROM table's bench and busy rows and our own cartridges, or on the given ROMs",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if r.rounds < 1 || r.warmup < 0 || r.warmup >= r.frames {
				return errors.New("--rounds must be at least 1, and --warmup below --frames")
			}
			for _, option := range r.options {
				if !strings.Contains(option, "=") {
					return fmt.Errorf("--option %s is not KEY=VALUE", option)
				}
			}
			cmd.SilenceUsage = true
			// dlopen would look for a bare name among the system's libraries.
			if r.core, err = filepath.Abs(args[0]); err != nil {
				return err
			}
			var forks []string
			for i, fork := range r.forks {
				if r.forks[i], err = filepath.Abs(fork); err != nil {
					return err
				}
				forks = append(forks, coreName(fork))
			}
			roms, err := r.workloads(args[1:])
			if err != nil {
				return err
			}
			var rows []row
			for _, rom := range roms {
				fmt.Fprintln(cmd.ErrOrStderr(), "measuring", rom.name())
				measured, failure := r.measure(rom)
				if failure != nil {
					err = errors.Join(err, fmt.Errorf("%s is left out: %w", rom.name(), failure))
					continue
				}
				rows = append(rows, measured)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Best of %d, in alternation, against %s.\n", r.rounds, filepath.Base(r.core))
			writeReport(cmd.OutOrStdout(), coreName(r.core), forks, rows)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&r.snesbench, "snesbench", "./snesbench", "the snesbench `PROGRAM`")
	flags.StringVar(&r.refrun, "refrun", "./refrun", "the `PROGRAM` built from tools/refrun.c")
	flags.StringVar(&r.inputs, "inputs", "conformance/mash-inputs.txt", "the inputs `FILE`, two hex words a line")
	flags.IntVar(&r.rounds, "rounds", 3, "keep each side's best of `N` runs")
	flags.IntVar(&r.frames, "frames", 2400, "play `N` frames")
	flags.IntVar(&r.warmup, "warmup", 1200, "leave the first `N` frames out")
	flags.StringArrayVar(&r.options, "option", nil, "give the core an option, `KEY=VALUE`")
	flags.StringArrayVar(&r.forks, "fork", nil, "time the drawn frames of another `CORE` too")
	flags.BoolVar(&r.quick, "quick", false, "leave out the coprocessor ROMs and the overhead of run")
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

package cli

import (
	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/sim"
)

// addCoreLocation declares what a log cannot carry of a libretro core.
func addCoreLocation(cmd *cobra.Command, core *sim.CoreSource) {
	flags := cmd.Flags()
	flags.StringVar(&core.Path, "core", "", "run the game on the libretro core in `FILE` (.so, .dylib or .dll)")
	flags.StringVar(&core.System, "core-system", "", "the `DIR` in which the core finds a BIOS (default the folder of --rom)")
	flags.DurationVar(&core.Timeout, "core-timeout", 0, "give up on a core that does not answer for this `TIME` (default "+sim.DefaultCoreTimeout.String()+")")
}

// addCoreSettings declares what changes a core's results.
func addCoreSettings(cmd *cobra.Command, settings *sim.CoreSettings) {
	flags := cmd.Flags()
	flags.Var(&repeatedFlag{set: settings.SetOption}, "core-option", "set an option of the core, as `KEY=VALUE`; may be repeated")
	flags.BoolVar(&settings.DrawAll, "core-draw-all", false, "never tell the core that it may skip picture and sound")
	flags.Var(&repeatedFlag{set: settings.Exclude.Set}, "checksum-exclude", "leave the bytes `RANGES` of the core's state, such as 0x10-0x13,0x80, out of checksums")
	flags.BoolVar(&settings.RAMOnly, "checksum-ram", false, "checksum the core's RAM alone, and not its state")
}

// repeatedFlag hands each value on whole, and remembers them as they were typed.
type repeatedFlag struct {
	set   func(string) error
	given []string
}

func (r *repeatedFlag) Set(text string) error {
	r.given = append(r.given, text)
	return r.set(text)
}

func (r *repeatedFlag) GetSlice() []string { return r.given }
func (r *repeatedFlag) String() string     { return "" }
func (r *repeatedFlag) Type() string       { return "text" }

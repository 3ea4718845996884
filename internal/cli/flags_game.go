package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

// gameFlags choose the game and its start.
type gameFlags struct {
	kind  string
	files sim.Source
}

func (g *gameFlags) add(cmd *cobra.Command) {
	g.addContent(cmd)
	flags := cmd.Flags()
	flags.StringVar(&g.kind, "sim", "", "the `KIND` of game: snes, or arena for a tiny stand-in (default snes)")
	flags.StringVar(&g.files.Region, "region", "", "the console's `REGION`, ntsc or pal (default from the ROM's header)")
	flags.StringVar(&g.files.LoadState, "load-state", "", "start from the state `FILE` that play --save-state wrote")
	flags.StringVar(&g.files.SRAM, "sram", "", "start with the cartridge RAM in `FILE`")
	addCoreSettings(cmd, &g.files.Core.CoreSettings)
	completeWith(cmd, "sim", string(sim.SNES), string(sim.Arena))
	completeWith(cmd, "region", "ntsc", "pal")
}

// addContent declares only what a log cannot carry, for a command that reads
// the rest of the game from one.
func (g *gameFlags) addContent(cmd *cobra.Command) {
	cmd.Flags().StringVar(&g.files.ROM, "rom", "", "the cartridge `FILE`: .sfc, .smc or .zip, or what --core takes (default the built-in game)")
	addCoreLocation(cmd, &g.files.Core)
}

func (g *gameFlags) source() sim.Source {
	source := g.files
	source.Kind = sim.Kind(strings.ToLower(g.kind))
	return source
}

func (g *gameFlags) open() (*sim.Game, error) {
	if err := games.Validate(g.source()); err != nil {
		return nil, withStatus(statusUsage, err)
	}
	return games.Open(g.source())
}

// completeWith offers a flag's values to the shell.
func completeWith(cmd *cobra.Command, flag string, values ...string) {
	directive := cobra.ShellCompDirectiveNoFileComp
	if strings.Contains(cmd.Flag(flag).Usage, "NAME|FILE") {
		directive = cobra.ShellCompDirectiveDefault
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, directive)))
}

// faultFlag is --inject-desync.
type faultFlag struct{ fault *sim.Fault }

func (f *faultFlag) add(cmd *cobra.Command) {
	cmd.Flags().Var(f, "inject-desync", "flip one bit of one peer's state; a `FAULT` reads peer=2,frame=100,field=wram.data[0x1234],bit=0")
}

func (f *faultFlag) Set(text string) error {
	fault, err := sim.ParseFault(text)
	f.fault = &fault
	return err
}

func (f *faultFlag) String() string {
	if f.fault == nil {
		return ""
	}
	return f.fault.String()
}

func (f *faultFlag) Type() string { return "fault" }

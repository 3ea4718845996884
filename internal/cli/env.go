package cli

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/snesbench/snesbench/internal/env"
	"github.com/snesbench/snesbench/internal/spec"
)

func init() { register(newEnvCommand) }

// longestEpisode is the length of an episode that is given none.
const longestEpisode = "30m"

func newEnvCommand() *cobra.Command {
	var settings settingFlags
	var config env.Config
	networked := settingsAbout(spec.Link, spec.Recorded, spec.Netcode, spec.Computers)
	cmd := &cobra.Command{
		Use:   "env",
		Short: "Serve machines to the Python package",
		Long: `Serve a game as an environment for agents, by a binary protocol on standard input and
output. The Python package in sdk/python starts this command, and passes its keyword
arguments on as flags.

Bots or --inputs play for those who are not agents. With any flag of the link, the netcode
or the computers, each agent sees and acts through a peer of its own. An episode lasts at
most 30 minutes, unless --frames, --duration or --inputs says otherwise.`,
		Example: `  snesbench env --machines 8 --agents 1 --frame-skip 4 --profile wifi`,
		Args:    onlyFlags,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if in, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
				return withStatus(statusUsage, errors.New("env speaks a binary protocol to the program that starts it: see docs/guides/python.md"))
			}
			given := settings.given
			if given.Last("frames")+given.Last("duration")+given.Last("inputs") == "" {
				given = given.With("duration", longestEpisode)
			}
			if config.Match, err = settings.resolver().Match(given); err != nil {
				return settingError(err)
			}
			config.Linked = slices.ContainsFunc(networked, cmd.Flags().Changed)
			if err := config.Check(); err != nil {
				return withStatus(statusUsage, err)
			}
			environment, err := env.Open(config)
			if err != nil {
				return err
			}
			return environment.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	// Each reset brings its own seed.
	settings.add(cmd, without(soloSettings, "seed"), networked)
	flags := cmd.Flags()
	flags.IntVar(&config.Machines, "machines", 1, "hold `N` machines, which run on every core")
	flags.IntSliceVar(&config.Agents, "agents", nil, "the `PLAYERS` that are agents, as in 1,2 (default all)")
	flags.IntVar(&config.FrameSkip, "frame-skip", 1, "hold the pads for `N` frames in each step")
	flags.StringVar(&config.Observe, "observe", env.ObservePicture, "send `WHAT` after each step: picture, nothing, a memory such as wram, or a range such as wram[0..0x1fff]")
	flags.StringVar(&config.Scenario, "scenario", "", "take rewards and endings from stable-retro's scenario.json at `PATH`, or in that folder")
	flags.StringVar(&config.Data, "data", "", "take variables from stable-retro's data.json in `FILE` (default beside --scenario)")
	flags.StringVar(&config.Folder, "out", "", "write a run folder for each episode into `DIR`")
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
	return cmd
}

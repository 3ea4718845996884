package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

// commands holds each subcommand's constructor.
var commands []func() *cobra.Command

// register adds a subcommand. Each command's file calls it from init.
func register(newCommand func() *cobra.Command) { commands = append(commands, newCommand) }

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "snesbench",
		Short: "A deterministic SNES and a laboratory for rollback netcode",
		Long: `A headless, deterministic SNES and a laboratory for rollback netcode.

Exit status: 0 success; 1 failure; 2 wrong usage; 3 a desync, a mismatch or a
failed check; 4 a match that did not finish; 130 interrupted.`,
		Example: `  snesbench run --profile combined
  snesbench run --rom game.sfc --netem "delay 40ms 20ms loss 2%" --visual`,
		Version:           currentVersion().String(),
		PersistentPreRunE: refuseEmptyFlags,
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.PersistentFlags().Bool(jsonFlag, false, "print one JSON document on standard output")
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	groupFlagsInHelp(root)
	addProfileFlag(root)
	readPaddingAsDecimal(root)
	return root
}

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) status {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false
	noteStart(root, &started)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return statusSuccess
	}
	err = withRemedy(err)
	result := statusOf(err)
	switch {
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		result, err = statusInterrupted, errInterrupted
	case ctx.Err() != nil: // something else went wrong too, and must not be hidden
		result = statusInterrupted
	case !started: // cobra refused the flags or the arguments
		result, err = statusUsage, plainUsage(err)
	}
	fmt.Fprintln(stderr, "snesbench:", err)
	if result == statusUsage {
		fmt.Fprintf(stderr, "See '%s --help'.\n", cmd.CommandPath())
	}
	return result
}

// noteStart makes every command set *started when its own work begins.
func noteStart(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		noteStart(child, started)
	}
}

package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/session/udp"
)

func init() { register(newKeygenCommand) }

func newKeygenCommand() *cobra.Command {
	var playersKey string
	cmd := &cobra.Command{
		Use:   "keygen FILE",
		Short: "Make the key that the peers of a match share",
		Long: `Writes 256 random bits as hex into a new file that only its owner can read.
Copy it to the other players over a channel that you trust, such as scp.

With --spectator-of it writes the key for spectators instead. That one lets a peer
watch, but not play, and the players' key cannot be worked out from it.`,
		Example: `  snesbench keygen match.key
  snesbench keygen --spectator-of match.key watch.key`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			write, message := udp.WriteNewKey, "wrote a new key to %s: copy it to the other player, and name it in `snesbench peer --key-file`\n"
			if playersKey != "" {
				key, _, err := udp.ReadKey(playersKey)
				if err != nil {
					return err
				}
				write, message = key.WriteForSpectators, "wrote the spectators' key to %s: they name it in `snesbench peer --spectate --key-file`\n"
			}
			if err := write(args[0]); err != nil {
				return err
			}
			result := struct {
				KeyFile string `json:"key_file"`
			}{args[0]}
			return printResult(cmd, result, func(w io.Writer) { fmt.Fprintf(w, message, args[0]) })
		},
	}
	cmd.Flags().StringVar(&playersKey, "spectator-of", "", "derive the spectators' key from the players' key in `FILE`")
	return cmd
}

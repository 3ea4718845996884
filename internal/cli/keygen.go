package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/session/udp"
)

func init() { register(newKeygenCommand) }

func newKeygenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "keygen FILE",
		Short: "Make the key that two peers share",
		Long: `Writes 256 random bits as hex into a new file that only its owner can read.
Copy it to the other player over a channel that you trust, such as scp.`,
		Example: "  snesbench keygen match.key",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := udp.WriteNewKey(args[0]); err != nil {
				return err
			}
			result := struct {
				KeyFile string `json:"key_file"`
			}{args[0]}
			return printResult(cmd, result, func(w io.Writer) {
				fmt.Fprintf(w, "wrote a new key to %s: copy it to the other player, and name it in `snesbench peer --key-file`\n", args[0])
			})
		},
	}
}

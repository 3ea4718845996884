package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/pkg/bot"
)

const defaultSeed = 4242

// botFlags choose the scripted players, and the seed of everything random.
type botFlags struct {
	names []string
	seed  uint64
}

func (f *botFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.names, "bot", nil, "the players' bot, `NAME|FILE`, or one each as A,B: "+
		strings.Join(bot.Names(), ", ")+" (default "+bot.Default+")")
	cmd.Flags().Uint64Var(&f.seed, "seed", defaultSeed, "fixes the bots and the link")
	completeWith(cmd, "bot", bot.Names()...)
}

// styles are the two players' styles: the fallback's, unless --bot was given.
func (f *botFlags) styles(fallback string) ([2]bot.Style, error) {
	var styles [2]bot.Style
	names := f.names
	switch {
	case len(names) == 0:
		names = []string{fallback}
	case len(names) > len(styles):
		return styles, usageErrorf("--bot takes one bot for both players, or one each, not %d", len(names))
	}
	for i := range styles {
		style, err := bot.Load(strings.TrimSpace(names[i%len(names)]))
		if err != nil {
			return styles, err
		}
		styles[i] = style
	}
	return styles, nil
}

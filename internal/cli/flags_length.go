package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// lengthFlags say how long to play.
type lengthFlags struct {
	cmd      *cobra.Command
	count    int
	duration time.Duration
}

const defaultDuration = 60 * time.Second

func (l *lengthFlags) add(cmd *cobra.Command) {
	l.cmd = cmd
	cmd.Flags().IntVar(&l.count, "frames", 0, "play `N` frames (default the length of --inputs, else 60 s)")
	cmd.Flags().DurationVar(&l.duration, "duration", 0, "play for a `TIME` such as 90s, at 60 frames a second (50 for PAL)")
	cmd.MarkFlagsMutuallyExclusive("frames", "duration")
}

// frames is the length asked for. Without a flag it is fallback, or 60 s if
// that is 0.
func (l *lengthFlags) frames(game *sim.Game, fallback int) (int, error) {
	during := func(d time.Duration) int64 { return d.Milliseconds() * int64(game.NominalFPS()) / 1000 }
	count := during(defaultDuration)
	switch {
	case l.cmd.Flags().Changed("frames"):
		count = int64(l.count)
	case l.cmd.Flags().Changed("duration"):
		count = during(l.duration)
	case fallback > 0:
		count = int64(fallback)
	}
	if count < 0 || count > rollback.MaxFrames {
		return 0, usageErrorf("the length must be from 0 to %d frames, not %d", rollback.MaxFrames, count)
	}
	return int(count), nil
}

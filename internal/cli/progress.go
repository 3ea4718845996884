package cli

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

const progressRedraw = 100 * time.Millisecond

// progress is a bar with the time left. It shows only when standard error is a
// terminal, and may be used from several goroutines.
type progress struct{ bar *progressbar.ProgressBar }

// newProgress starts a bar that counts to total in the given unit, such as "frames".
func newProgress(cmd *cobra.Command, label string, total int, unit string, more ...progressbar.Option) progress {
	terminal, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) {
		return progress{}
	}
	return progress{progressbar.NewOptions(total, append([]progressbar.Option{
		progressbar.OptionSetWriter(terminal),
		progressbar.OptionSetDescription(label),
		progressbar.OptionSetItsString(unit),
		progressbar.OptionShowIts(),
		progressbar.OptionShowCount(),
		progressbar.OptionFullWidth(),
		progressbar.OptionThrottle(progressRedraw),
		progressbar.OptionClearOnFinish(),
	}, more...)...)}
}

// set moves the bar. A bar that cannot be drawn is no reason to stop the work.
func (p progress) set(done int) {
	if p.bar != nil {
		_ = p.bar.Set(done)
	}
}

// finish takes the bar off the screen.
func (p progress) finish() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}

package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

const progressRedraw = 100 * time.Millisecond

// progress is a bar with the time left. It shows only when standard error is a
// terminal, and may be used from several goroutines.
type progress struct{ bar *progressBar }

type progressBar struct {
	label, unit string
	total       int
	terminal    io.Writer
	columns     func() int

	mutex        sync.Mutex
	began, drawn time.Time
	// left is the work's own estimate, where its steps are of unequal length.
	left time.Duration
	// covered counts the columns that the last line took.
	covered  int
	finished bool
}

// newProgress starts a bar that counts to total in the given unit, such as "frames".
func newProgress(cmd *cobra.Command, label string, total int, unit string) progress {
	terminal, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) {
		return progress{}
	}
	columns := func() int {
		const usual = 80
		if width, _, err := term.GetSize(int(terminal.Fd())); err == nil && width > 0 {
			return width
		}
		return usual
	}
	return progress{&progressBar{label: label, unit: unit, total: max(total, 1), terminal: terminal, columns: columns, began: time.Now()}}
}

func (p progress) shown() bool { return p.bar != nil }

func (p progress) with(change func(*progressBar)) {
	if p.shown() {
		p.bar.mutex.Lock()
		defer p.bar.mutex.Unlock()
		change(p.bar)
	}
}

// set moves the bar. A bar that cannot be drawn is no reason to stop the work.
func (p progress) set(done int) {
	p.with(func(b *progressBar) {
		if now := time.Now(); !b.finished && now.Sub(b.drawn) >= progressRedraw {
			// The last column stays free, or the line would wrap.
			b.drawn, b.covered = now, b.columns()-1
			fmt.Fprintf(b.terminal, "\r%-*.*s", b.covered, b.covered, b.line(done, now.Sub(b.began), b.covered))
		}
	})
}

// expect replaces the time left that the pace so far suggests.
func (p progress) expect(left time.Duration) { p.with(func(b *progressBar) { b.left = left }) }

// clear frees the line for other output, until the bar next moves.
func (p progress) clear() {
	p.with(func(b *progressBar) {
		fmt.Fprintf(b.terminal, "\r%*s\r", b.covered, "")
		b.covered = 0
	})
}

// finish takes the bar off the screen.
func (p progress) finish() {
	p.with(func(b *progressBar) { b.finished = true })
	p.clear()
}

// line has no bar where the columns leave no room for one.
func (b *progressBar) line(done int, elapsed time.Duration, columns int) string {
	const longestBar = 30
	share := min(max(float64(done)/float64(b.total), 0), 1)
	text := fmt.Sprintf("%d of %d %s", done, b.total, b.unit)
	if left := b.left; share > 0 && elapsed >= time.Second {
		if left == 0 {
			left = time.Duration(float64(elapsed) * (1 - share) / share)
		}
		text += fmt.Sprintf(", %.0f a second, about %s left", float64(done)/elapsed.Seconds(), left.Round(time.Second))
	}
	if room := min(columns-utf8.RuneCountInString(b.label+" [] "+text), longestBar); room > 0 {
		text = fmt.Sprintf("[%-*s] %s", room, strings.Repeat("=", int(share*float64(room))), text)
	}
	return b.label + " " + text
}

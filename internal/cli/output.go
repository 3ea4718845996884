package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
)

const jsonFlag = "json"

// wantsJSON reports whether --json was given.
func wantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool(jsonFlag)
	return wanted
}

// printResult writes a command's result on standard output: result as one JSON
// document under --json, and else whatever text writes.
func printResult[T any](cmd *cobra.Command, result T, text func(w io.Writer)) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	if wantsJSON(cmd) {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(result); err != nil {
			return err
		}
	} else {
		text(out)
	}
	return out.Flush()
}

// warnf writes one warning on standard error.
func warnf(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintf(cmd.ErrOrStderr(), "warning: "+format+"\n", args...)
}

// table lines up text in columns.
type table struct {
	// textColumns is how many columns, from the left, are words and so aligned
	// left. The others are figures, aligned right.
	textColumns int
	rows        [][]string
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t *table) write(w io.Writer) {
	var widths []int
	for _, row := range t.rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range t.rows {
		var line strings.Builder
		for i, cell := range row {
			width := widths[i]
			if i < t.textColumns {
				width = -width
			}
			fmt.Fprintf(&line, "%*s  ", width, cell)
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
}

// Package docs embeds the pages of the manual that travel with a dataset.
package docs

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
)

//go:embed reference/log.md
var logPage string

// Telemetry defines every field of a run's files: it is reference/log.md, and the
// figures for which that page refers to another.
var Telemetry = strings.ReplaceAll(logPage, "(figures.md)", "(#peers)") + figureTable()

func figureTable() string {
	var table strings.Builder
	table.WriteString("\n## `peers`\n\n| Figure | Unit | Worse | Meaning |\n|---|---|---|---|\n")
	for _, f := range figure.LeadingFirst() {
		worse := "higher"
		if f.HigherIsBetter {
			worse = "lower"
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s |\n", f.Name, f.Unit, worse, f.Meaning)
	}
	return table.String()
}

package export

import (
	"bytes"
	_ "embed"
	"fmt"

	"github.com/snesbench/snesbench/docs"
)

//go:embed dictionary.md
var dictionaryPreface string

// dictionary describes a dataset's files, the columns of its summary and every field of a log.
func dictionary(summary table) []byte {
	page := bytes.NewBufferString(dictionaryPreface)
	for _, c := range summary.columns {
		fmt.Fprintf(page, "| `%s` | %s | %s |\n", c.name, c.kind, c.meaning)
	}
	fmt.Fprint(page, "\n", docs.Telemetry)
	return page.Bytes()
}

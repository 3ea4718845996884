package export

import (
	"encoding/csv"
	"io"
	"regexp"

	"github.com/snesbench/snesbench/internal/store"
)

const summaryFile = "summary.csv"

// formulaStart finds what a spreadsheet would evaluate: at the start of a cell,
// or where a new one would begin if it splits at semicolons or tabs, as many do.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([ \pZ"]*[=+\-@＝＋－＠])`)

func defuse(s string) string { return formulaStart.ReplaceAllString(s, "$1'$2") }

func csvText(c cell) string {
	if c.kind == text {
		return defuse(c.text)
	}
	return string(c.appendPlain(nil))
}

// summaryWriter writes summary.csv.
type summaryWriter struct {
	*summaries
	out *csv.Writer
}

func newSummaryWriter(out io.Writer, s *summaries) (*summaryWriter, error) {
	w := &summaryWriter{s, csv.NewWriter(out)}
	var names []string
	for _, f := range s.peers {
		names = append(names, f.name)
	}
	return w, w.out.Write(names)
}

func (w *summaryWriter) add(run *store.Run) error {
	return w.eachPeer(run, func(row []cell) error {
		line := make([]string, len(row))
		for i, c := range row {
			line[i] = csvText(c)
		}
		return w.out.Write(line)
	})
}

func (w *summaryWriter) finish() error {
	w.out.Flush()
	return w.out.Error()
}

func (e *exporter) writeCSV() error {
	file, err := e.create(e.pathOf(summaryFile, ".csv"))
	if err != nil {
		return err
	}
	w, err := newSummaryWriter(file, e.summaries)
	if err != nil {
		return err
	}
	if err := e.eachRun(w.add); err != nil {
		return err
	}
	return w.finish()
}

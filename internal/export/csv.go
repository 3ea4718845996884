package export

import (
	"cmp"
	"encoding/csv"
	"io"
	"regexp"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/dataset"
)

const summaryFile = dataset.SummaryFile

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
	return w, w.out.Write(namesOf(columnsOf(s.peers)))
}

func namesOf(columns []column) (names []string) {
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}

func (w *summaryWriter) add(run *store.Run) error {
	return w.eachPeer(run, func(row []cell) error {
		return w.out.Write(csvLine(row))
	})
}

func csvLine(row []cell) []string {
	line := make([]string, len(row))
	for i, c := range row {
		line[i] = csvText(c)
	}
	return line
}

func (w *summaryWriter) finish() error {
	w.out.Flush()
	return w.out.Error()
}

func (e *exporter) writeCSV() error {
	path := e.pathOf(summaryFile, ".csv")
	if len(e.set.Sources) == 0 {
		return e.writeLinksCSV(path)
	}
	file, err := e.create(path)
	if err != nil {
		return err
	}
	w, err := newSummaryWriter(file, e.summaries)
	if err != nil {
		return err
	}
	if err := cmp.Or(e.eachRun(w.add), w.finish()); err != nil || len(e.set.Links) == 0 {
		return err
	}
	return e.writeLinksCSV(beside(path, summaryFile, linkDirectionsName+".csv"))
}

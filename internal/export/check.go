package export

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// CheckTable holds the summary.csv of a dataset against its runs, which are all
// of set. A column that only one release has is passed over.
func CheckTable(ctx context.Context, d *dataset.Dataset, set *store.Set) error {
	file, err := os.Open(d.Path(summaryFile))
	if err != nil {
		return &dataset.MismatchError{Name: summaryFile, Problem: "is missing"}
	}
	defer file.Close()
	wrong := func(format string, args ...any) error {
		return &dataset.MismatchError{Name: summaryFile, Problem: fmt.Sprintf(format, args...)}
	}
	widest, err := set.Widest(ctx)
	if err != nil {
		return err
	}
	table, s := csv.NewReader(file), newSummaries(set.Axes(), widest, d.Timings)
	names, err := table.Read()
	if err != nil || !slices.Contains(names, runIDColumn.name) {
		return wrong("has no row of headings")
	}
	places := make([]int, len(names))
	for i, name := range names {
		places[i] = slices.IndexFunc(s.peers, func(f field[subject]) bool { return f.name == name })
	}
	err = set.Each(ctx, func(run *store.Run) error {
		return s.eachPeer(run, func(row []cell) error {
			stored, err := table.Read()
			if err != nil {
				return wrong("lacks a whole row of %s", run.ID)
			}
			for i, place := range places {
				if place >= 0 && !sameCell(stored[i], row[place], run) {
					return wrong("has %.80q for the %s of %s, whose figures give %.80q", stored[i], names[i], run.ID, csvText(row[place]))
				}
			}
			return nil
		})
	})
	if _, end := table.Read(); err == nil && !errors.Is(end, io.EOF) {
		return wrong("has more rows than the dataset has runs")
	}
	return err
}

func sameCell(stored string, ours cell, run *store.Run) bool {
	switch ours.kind {
	case null:
		// The first rules wrote a stand-in where there was nothing to measure.
		return stored == "" || run.Rules() == telemetry.FirstRules && (stored == "0" || stored == "100")
	case decimal:
		value, err := strconv.ParseFloat(stored, 64)
		return err == nil && value == math.Float64frombits(ours.bits)
	}
	return stored == strings.ReplaceAll(csvText(ours), "\r\n", "\n") // as the reader gives a cell's line ends
}

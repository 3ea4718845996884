package export

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const parquetSuffix = ".parquet"

func (e *exporter) writeParquet() error {
	if e.Observations == nil { // an earlier export's would join the wrong runs
		return cmp.Or(e.writeTables(), e.removeTables([]table{{name: observationsTableName}}))
	}
	if err := e.writeObservations(); err != nil {
		return err
	}
	e.Progress = nil
	if e.set.Len()+len(e.set.Links) == 0 { // recordings have no other tables
		return e.removeTables(newLayout(newSummaries(nil, telemetry.Shape{InputWords: 1}, true)).tables)
	}
	return e.writeTables()
}

func (e *exporter) writeTables() error {
	l := newLayout(e.summaries)
	writers := make([]*parquetWriter, len(l.tables))
	for i, t := range l.tables {
		file, err := e.create(filepath.Join(e.Out, t.name+parquetSuffix))
		if err != nil {
			return err
		}
		writers[i] = newParquetWriter(file, t)
	}
	if !e.Timings { // an earlier export's would join the wrong runs
		if err := e.files.Remove(filepath.Join(e.Out, timingsTableName+parquetSuffix)); err != nil {
			return err
		}
	}
	if err := e.removeSessionTables(l); err != nil {
		return err
	}
	err := e.eachRun(func(run *store.Run) error {
		return l.eachRow(e.ctx, run, func(table int, row []cell) error { return writers[table].write(row) })
	})
	if err != nil {
		return err
	}
	for _, w := range writers {
		err = errors.Join(err, w.close())
	}
	if err != nil {
		return err
	}
	return e.writeLinksParquet()
}

// removeSessionTables removes those of an earlier export that this one does not replace.
func (e *exporter) removeSessionTables(l *layout) error {
	if !l.widest.IsZero() {
		return nil
	}
	return e.removeTables(newLayout(newSummaries(nil, telemetry.Shape{InputWords: 1}, false)).tables[firstEventTable+len(l.events):])
}

func (e *exporter) removeTables(tables []table) error {
	for _, t := range tables {
		if path := filepath.Join(e.Out, t.name+parquetSuffix); isOurs(path) {
			if err := e.files.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// isOurs looks for formatKey, which is near the end of a Parquet file's footer.
func isOurs(path string) bool {
	const tailBytes = 4096
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	tail := make([]byte, min(info.Size(), tailBytes))
	_, err = file.ReadAt(tail, info.Size()-int64(len(tail)))
	return err == nil && bytes.Contains(tail, []byte(formatKey))
}

package export

import (
	"errors"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/store"
)

const parquetSuffix = ".parquet"

func (e *exporter) writeParquet() error {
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
	err := e.eachRun(func(run *store.Run) error {
		return l.eachRow(e.ctx, run, func(table int, row []cell) error { return writers[table].write(row) })
	})
	if err != nil {
		return err
	}
	for _, w := range writers {
		err = errors.Join(err, w.close())
	}
	return err
}

package export

import (
	"errors"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/snesbench/snesbench/internal/store"
)

// A row group waits in memory, compressed, so its cells bound what an export needs.
const (
	cellsPerRowGroup = 1 << 20
	pageBytes        = 64 << 10
	rowsPerBatch     = 256
	parquetSuffix    = ".parquet"
)

// orderedGroup keeps its columns in order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func parquetNode(c column) parquet.Node {
	switch c.kind {
	case integer:
		if c.name == "time_ns" || c.name == "frame" { // these rise steadily
			return parquet.Encoded(parquet.Int(64), &parquet.DeltaBinaryPacked)
		}
		return parquet.Int(64)
	case unsigned:
		return parquet.Uint(64)
	case decimal:
		return parquet.Leaf(parquet.DoubleType)
	case boolean:
		return parquet.Leaf(parquet.BooleanType)
	}
	return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
}

type parquetWriter struct {
	out   *parquet.GenericWriter[any]
	batch []parquet.Row
	rows  int
}

func newParquetWriter(out io.Writer, t table) *parquetWriter {
	group := orderedGroup{Group: parquet.Group{}}
	for _, c := range t.columns {
		node := parquet.Optional(parquetNode(c))
		group.Group[c.name] = node
		group.fields = append(group.fields, parquet.Group{c.name: node}.Fields()...)
	}
	return &parquetWriter{batch: make([]parquet.Row, rowsPerBatch), out: parquet.NewGenericWriter[any](out,
		parquet.NewSchema(t.name, group),
		parquet.Compression(&parquet.Zstd),
		parquet.PageBufferSize(pageBytes),
		parquet.MaxRowsPerRowGroup(int64(cellsPerRowGroup/len(t.columns))),
		parquet.KeyValueMetadata(formatKey, strconv.Itoa(tablesFormat)),
	)}
}

func (w *parquetWriter) write(cells []cell) error {
	row := w.batch[w.rows][:0]
	for i, c := range cells {
		value, defined := parquet.Value{}, 1
		switch c.kind {
		case null:
			defined = 0
		case text:
			value = parquet.ByteArrayValue([]byte(strings.ToValidUTF8(c.text, "\uFFFD")))
		case decimal:
			value = parquet.DoubleValue(math.Float64frombits(c.bits))
		case boolean:
			value = parquet.BooleanValue(c.bits != 0)
		default:
			value = parquet.Int64Value(int64(c.bits))
		}
		row = append(row, value.Level(0, defined, i))
	}
	w.batch[w.rows] = row
	if w.rows++; w.rows < len(w.batch) {
		return nil
	}
	return w.flush()
}

func (w *parquetWriter) flush() error {
	_, err := w.out.WriteRows(w.batch[:w.rows])
	w.rows = 0
	return err
}

func (e *exporter) writeParquet() error {
	l := newLayout(e.summaries)
	writers := make([]*parquetWriter, len(l.tables))
	for i, t := range l.tables {
		file, err := e.files.Create(filepath.Join(e.Out, t.name+parquetSuffix))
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
		err = errors.Join(err, w.flush(), w.out.Close())
	}
	return err
}

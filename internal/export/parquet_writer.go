package export

import (
	"encoding/binary"
	"io"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	// A row group waits in memory, compressed, so its cells bound what an export needs.
	cellsPerRowGroup = 1 << 20
	parquetMagic     = "PAR1"
	parquetVersion   = 2
)

// parquetWriter lays one flat table out as a Parquet file. The encodings and the
// metadata come from parquet-go's small packages. Its own writer is left to the
// tests, because it brings protobuf, geometry and five codecs into every first build.
type parquetWriter struct {
	out     io.Writer
	offset  int64
	columns []*parquetColumn
	// rows counts those of the open row group.
	rows   int
	footer format.FileMetaData
}

func newParquetWriter(out io.Writer, t table) *parquetWriter {
	w := &parquetWriter{out: out, footer: format.FileMetaData{
		Version:          parquetVersion,
		Schema:           []format.SchemaElement{{Name: t.name, NumChildren: thrift.New(int32(len(t.columns)))}},
		KeyValueMetadata: []format.KeyValue{{Key: formatKey, Value: strconv.Itoa(tablesFormat)}},
		CreatedBy:        "snesbench version " + telemetry.ThisBuild().Version,
	}}
	for _, c := range t.columns {
		column := &parquetColumn{column: c}
		w.columns = append(w.columns, column)
		w.footer.Schema = append(w.footer.Schema, column.schema())
		w.footer.ColumnOrders = append(w.footer.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	return w
}

func (w *parquetWriter) write(cells []cell) error {
	for i, c := range cells {
		if err := w.columns[i].add(c); err != nil {
			return err
		}
	}
	if w.rows++; w.rows < cellsPerRowGroup/len(w.columns) {
		return nil
	}
	return w.endRowGroup()
}

func (w *parquetWriter) emit(data []byte) error {
	n, err := w.out.Write(data)
	w.offset += int64(n)
	return err
}

func (w *parquetWriter) endRowGroup() error {
	if w.offset == 0 {
		if err := w.emit([]byte(parquetMagic)); err != nil {
			return err
		}
	}
	if w.rows == 0 {
		return nil
	}
	group := format.RowGroup{NumRows: int64(w.rows), FileOffset: w.offset}
	for _, column := range w.columns {
		data, about, err := column.endChunk(w.offset)
		if err == nil {
			err = w.emit(data)
		}
		if err != nil {
			return err
		}
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: about})
		group.TotalByteSize += about.TotalUncompressedSize
		group.TotalCompressedSize += about.TotalCompressedSize
	}
	w.footer.RowGroups = append(w.footer.RowGroups, group)
	w.footer.NumRows += group.NumRows
	w.rows = 0
	return nil
}

func (w *parquetWriter) close() error {
	if err := w.endRowGroup(); err != nil {
		return err
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &w.footer)
	if err != nil {
		return err
	}
	return w.emit(slices.Concat(footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(parquetMagic)))
}

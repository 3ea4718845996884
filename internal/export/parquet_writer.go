package export

import (
	"cmp"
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

// parquetWriter lays one table out as a Parquet file. The encodings and the
// metadata come from parquet-go's small packages. Its own writer is left to the
// tests, because it brings protobuf, geometry and five codecs into every first build.
type parquetWriter struct {
	out    io.Writer
	offset int64
	open   *rowGroup
	footer format.FileMetaData
}

type rowGroup struct {
	columns []*parquetColumn
	rows    int
}

func newRowGroup(t table) *rowGroup {
	g := new(rowGroup)
	for _, c := range t.columns {
		g.columns = append(g.columns, &parquetColumn{column: c})
	}
	return g
}

func (g *rowGroup) add(cells []cell) error {
	g.rows++
	for i, c := range cells {
		if err := g.columns[i].add(c); err != nil {
			return err
		}
	}
	return nil
}

// endPages compresses what is still open.
func (g *rowGroup) endPages() (err error) {
	for _, column := range g.columns {
		err = cmp.Or(err, column.endPage())
	}
	return err
}

func newParquetWriter(out io.Writer, t table, about ...format.KeyValue) *parquetWriter {
	w := &parquetWriter{out: out, open: newRowGroup(t), footer: format.FileMetaData{
		Version:          parquetVersion,
		Schema:           schemaOf(t),
		KeyValueMetadata: append(about, format.KeyValue{Key: formatKey, Value: strconv.Itoa(tablesFormat)}),
		CreatedBy:        "snesbench version " + telemetry.ThisBuild().Version,
	}}
	for range t.columns {
		w.footer.ColumnOrders = append(w.footer.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	return w
}

// schemaOf lists the tree of columns, each parent before its children.
func schemaOf(t table) []format.SchemaElement {
	schema := []format.SchemaElement{{Name: t.name}}
	adopt := func(parent int, child format.SchemaElement) {
		schema[parent].NumChildren = thrift.New(schema[parent].NumChildren.V + 1)
		schema = append(schema, child)
	}
	var parent int
	for _, c := range newRowGroup(t).columns {
		if c.group == "" {
			parent = 0
		} else if parent == 0 || schema[parent].Name != c.group {
			parent = len(schema)
			adopt(0, format.SchemaElement{Name: c.group, RepetitionType: thrift.New(format.Optional)})
		}
		adopt(parent, c.schema())
	}
	return schema
}

func (w *parquetWriter) write(cells []cell) error {
	if err := w.open.add(cells); err != nil || w.open.rows < cellsPerRowGroup/len(cells) {
		return err
	}
	return w.writeGroup(w.open)
}

func (w *parquetWriter) emit(data []byte) error {
	n, err := w.out.Write(data)
	w.offset += int64(n)
	return err
}

// writeGroup leaves the group empty.
func (w *parquetWriter) writeGroup(g *rowGroup) error {
	if w.offset == 0 {
		if err := w.emit([]byte(parquetMagic)); err != nil {
			return err
		}
	}
	if g.rows == 0 {
		return nil
	}
	group := format.RowGroup{NumRows: int64(g.rows), FileOffset: w.offset}
	for _, column := range g.columns {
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
	g.rows = 0
	return nil
}

func (w *parquetWriter) close() error {
	if err := w.writeGroup(w.open); err != nil {
		return err
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &w.footer)
	if err != nil {
		return err
	}
	return w.emit(slices.Concat(footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(parquetMagic)))
}

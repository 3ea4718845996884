package export

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
)

var everyKind = table{name: "kinds", columns: []column{
	{name: "word", kind: text}, {name: "count", kind: integer}, {name: "frame", kind: integer},
	{name: "seed", kind: unsigned}, {name: "share", kind: decimal}, {name: "met", kind: boolean},
}}

func cellOf(k kind, v parquet.Value) cell {
	switch {
	case v.IsNull():
		return cell{}
	case k == text:
		return textCell(v.String())
	case k == decimal:
		return decimalCell(v.Double())
	case k == boolean:
		return booleanCell(v.Boolean())
	}
	return cell{kind: k, bits: v.Uint64()}
}

// requireRoundTrip reads the rows back with the library's whole reader, and holds each chunk's bounds to them.
func requireRoundTrip(t rapid.TB, count int, row func(i int) []cell) (rowGroups int) {
	var written bytes.Buffer
	w := newParquetWriter(&written, everyKind)
	for i := range count {
		if err := w.write(row(i)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.close(); err != nil {
		t.Fatal(err)
	}
	file := fixtures.Must(parquet.OpenFile(bytes.NewReader(written.Bytes()), int64(written.Len())))
	read := 0
	for _, group := range file.RowGroups() {
		rows, batch := group.Rows(), make([]parquet.Row, 100)
		for err := error(nil); !errors.Is(err, io.EOF); {
			var n int
			if n, err = rows.ReadRows(batch); err != nil && !errors.Is(err, io.EOF) {
				t.Fatal(err)
			}
			for _, values := range batch[:n] {
				var got []cell
				for i, v := range values {
					got = append(got, cellOf(everyKind.columns[i].kind, v))
					chunk := group.ColumnChunks()[i].(*parquet.FileColumnChunk)
					if least, most, ok := chunk.Bounds(); !v.IsNull() && (!ok || chunk.Type().Compare(v, least) < 0 || chunk.Type().Compare(v, most) > 0) {
						t.Fatalf("%v is outside its chunk's bounds, %v and %v", v, least, most)
					}
				}
				if want := row(read); !slices.Equal(got, want) {
					t.Fatalf("row %d is %v, not %v", read, got, want)
				}
				read++
			}
		}
		rows.Close()
	}
	if read != count || file.NumRows() != int64(count) {
		t.Fatalf("read %d of %d rows, and the footer counts %d", read, count, file.NumRows())
	}
	return len(file.RowGroups())
}

func TestAnyTableSurvivesParquet(t *testing.T) {
	integers := rapid.Map(rapid.Int64(), integerCell)
	cells := []*rapid.Generator[cell]{
		rapid.Map(rapid.StringN(0, 3, -1), textCell), integers, integers,
		rapid.Map(rapid.Uint64(), unsignedCell), rapid.Map(rapid.Float64(), decimalCell), rapid.Map(rapid.Bool(), booleanCell),
	}
	rapid.Check(t, func(t *rapid.T) {
		rows := make([][]cell, rapid.IntRange(0, 40).Draw(t, "rows"))
		for i := range rows {
			for _, values := range cells {
				rows[i] = append(rows[i], rapid.OneOf(values, rapid.Just(cell{})).Draw(t, "cell"))
			}
		}
		requireRoundTrip(t, len(rows), func(i int) []cell { return rows[i] })
	})
}

func TestParquetSpansPagesAndRowGroups(t *testing.T) {
	words := []string{"wifi", "combined", "", "outage"}
	groups := requireRoundTrip(t, cellsPerRowGroup/len(everyKind.columns)+rowsPerPage+1, func(i int) []cell {
		if i/rowsPerPage%5 == 0 { // whole pages of nulls
			return make([]cell, len(everyKind.columns))
		}
		return []cell{textCell(words[i/999%4]), integerCell(-i), integerCell(i), unsignedCell(math.MaxUint64 - uint64(i)), decimalCell(float64(i) / 3), booleanCell(i%3 == 0)}
	})
	if groups != 2 {
		t.Errorf("%d row groups", groups)
	}
}

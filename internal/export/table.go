package export

import (
	"math"
	"strconv"
)

// kind is a column's type.
type kind uint8

const (
	null kind = iota // of a cell only
	text
	integer
	unsigned
	decimal
	boolean
	blob // only Parquet has these
)

func (k kind) String() string {
	return [...]string{"null", "text", "integer", "unsigned integer", "decimal", "boolean", "bytes"}[k]
}

type column struct {
	name    string
	kind    kind
	meaning string
	// group, in Parquet, names the struct of which it and its neighbours are the fields.
	group string
}

// table is the shape of the rows that every format but tar writes.
type table struct {
	// name is the table's, and record that of one of its rows.
	name, record string
	columns      []column
}

// cell is a value of any kind. The zero cell is null.
type cell struct {
	kind kind
	bits uint64
	text string
}

// textCell is null for empty text.
func textCell[S ~string](s S) cell {
	if s == "" {
		return cell{}
	}
	return cell{kind: text, text: string(s)}
}

func integerCell[N ~int | ~int64 | ~uint16](n N) cell { return cell{kind: integer, bits: uint64(n)} }

func blobCell(b []byte) cell { return cell{kind: blob, text: string(b)} }

func unsignedCell(n uint64) cell { return cell{kind: unsigned, bits: n} }

func decimalCell(x float64) cell { return cell{kind: decimal, bits: math.Float64bits(x)} }

func booleanCell(b bool) cell {
	if b {
		return cell{kind: boolean, bits: 1}
	}
	return cell{kind: boolean}
}

// appendPlain writes the cell as CSV and JSON both spell it, without quotes.
func (c cell) appendPlain(to []byte) []byte {
	switch c.kind {
	case integer:
		return strconv.AppendInt(to, int64(c.bits), 10)
	case unsigned:
		return strconv.AppendUint(to, c.bits, 10)
	case decimal:
		return strconv.AppendFloat(to, math.Float64frombits(c.bits), 'f', -1, 64)
	case boolean:
		return strconv.AppendBool(to, c.bits != 0)
	}
	return append(to, c.text...)
}

// parseCell is null if value is not of that kind.
func parseCell(k kind, value string) cell {
	switch k {
	case integer:
		if n, err := strconv.ParseInt(value, 10, 64); err == nil {
			return integerCell(n)
		}
	case decimal:
		if x, err := strconv.ParseFloat(value, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
			return decimalCell(x)
		}
	case boolean:
		if value == "true" || value == "false" {
			return booleanCell(value == "true")
		}
	case text:
		return textCell(value)
	}
	return cell{}
}

// kindOf is the narrowest kind that keeps all the values apart.
func kindOf(values []string) kind {
	for _, k := range []kind{integer, decimal, boolean} {
		distinct := map[cell]bool{}
		for _, value := range values {
			distinct[parseCell(k, value)] = true
		}
		if !distinct[cell{}] && len(distinct) == len(values) {
			return k
		}
	}
	return text
}

package export

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const (
	// rowsPerPage makes a page of numbers 64 KiB.
	rowsPerPage = 8 << 10
	// pageWindow reaches back to the row before, in the largest of a console's memories.
	pageWindow = 1 << 20
)

var pageCompressor = sync.OnceValues(func() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithWindowSize(pageWindow), zstd.WithEncoderCRC(false))
})

// parquetColumn gathers one column's share of a row group, which Parquet calls a chunk.
type parquetColumn struct {
	column
	chunk

	// The open page has a level for each row: 0 for null, and its depth for one of values or blobs.
	// A text's value is its place in the dictionary.
	levels []uint8
	values []int64
	blobs  []byte
}

type chunk struct {
	pages []byte
	about format.ColumnMetaData
	// dictionary is the page of distinct texts, and places finds them in it.
	dictionary  []byte
	places      map[string]int64
	least, most cell
}

func (c *parquetColumn) physicalType() format.Type {
	return [...]format.Type{text: format.ByteArray, integer: format.Int64, unsigned: format.Int64, decimal: format.Double, boolean: format.Boolean, blob: format.ByteArray}[c.kind]
}

func (c *parquetColumn) schema() format.SchemaElement {
	e := format.SchemaElement{Name: c.name, Type: thrift.New(c.physicalType()), RepetitionType: thrift.New(format.Optional)}
	switch c.kind {
	case text:
		e.ConvertedType, e.LogicalType.Value = thrift.New(deprecated.UTF8), &format.StringType{}
	case integer:
		e.ConvertedType, e.LogicalType.Value = thrift.New(deprecated.Int64), &format.IntType{BitWidth: 64, IsSigned: true}
	case unsigned:
		e.ConvertedType, e.LogicalType.Value = thrift.New(deprecated.Uint64), &format.IntType{BitWidth: 64}
	}
	return e
}

func (c *parquetColumn) path() []string {
	if c.group != "" {
		return []string{c.group, c.name}
	}
	return []string{c.name}
}

// depth is the level of a value, and also the bits that a level needs.
func (c *parquetColumn) depth() uint8 {
	if c.group != "" {
		return 2
	}
	return 1
}

func (c *parquetColumn) add(value cell) error {
	switch value.kind {
	case null:
		c.levels = append(c.levels, 0)
		c.about.Statistics.NullCount++
	case blob:
		c.levels, c.blobs = append(c.levels, c.depth()), plain.AppendByteArrayString(c.blobs, value.text)
	default:
		word := int64(value.bits)
		if c.kind == text {
			value.text = strings.ToValidUTF8(value.text, "\uFFFD")
			word = c.place(value.text)
		}
		c.levels, c.values = append(c.levels, c.depth()), append(c.values, word)
		if c.least.kind == null || c.less(value, c.least) {
			c.least = value
		}
		if c.most.kind == null || c.less(c.most, value) {
			c.most = value
		}
	}
	if len(c.levels) < rowsPerPage {
		return nil
	}
	return c.endPage()
}

func (c *parquetColumn) place(value string) int64 {
	place, known := c.places[value]
	if !known {
		if c.places == nil {
			c.places = map[string]int64{}
		}
		place = int64(len(c.places))
		c.places[value], c.dictionary = place, plain.AppendByteArrayString(c.dictionary, value)
	}
	return place
}

func (c *parquetColumn) less(a, b cell) bool {
	switch c.kind {
	case text:
		return a.text < b.text
	case integer:
		return int64(a.bits) < int64(b.bits)
	case decimal:
		return math.Float64frombits(a.bits) < math.Float64frombits(b.bits)
	}
	return a.bits < b.bits
}

// bound spells the least or the most value, by which a reader passes over a row group.
func (c *parquetColumn) bound(value cell) []byte {
	switch {
	case value.kind == null:
		return nil
	case c.kind == text:
		return []byte(value.text)
	case c.kind == boolean:
		return []byte{byte(value.bits)}
	}
	return binary.LittleEndian.AppendUint64(nil, value.bits)
}

func (c *parquetColumn) encodeValues() (encoding format.Encoding, data []byte, err error) {
	switch {
	case len(c.values) == 0:
		data = c.blobs
	case c.kind == text:
		places := make([]int32, len(c.values))
		for i, place := range c.values {
			places[i] = int32(place)
		}
		data, err = new(rle.DictionaryEncoding).EncodeInt32(nil, places)
		return format.RLEDictionary, data, err
	case c.kind == integer && (c.name == "time_ns" || c.name == "frame"): // these rise steadily
		data, err = new(delta.BinaryPackedEncoding).EncodeInt64(nil, c.values)
		return format.DeltaBinaryPacked, data, err
	case c.kind == boolean:
		for i, value := range c.values {
			data = plain.AppendBoolean(data, i, value != 0)
		}
	default:
		data, err = binary.Append(nil, binary.LittleEndian, c.values)
	}
	return format.Plain, data, err
}

func (c *parquetColumn) endPage() error {
	if len(c.levels) == 0 {
		return nil
	}
	levels, err := (&rle.Encoding{BitWidth: int(c.depth())}).EncodeLevels(nil, c.levels)
	if err != nil {
		return err
	}
	encoding, values, err := c.encodeValues()
	if err != nil {
		return err
	}
	header := format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(format.DataPageHeader{
		NumValues: int32(len(c.levels)), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		Statistics: format.Statistics{NullCount: int64(bytes.Count(c.levels, []byte{0}))},
	})}
	c.about.NumValues += int64(len(c.levels))
	c.uses(format.RLE, encoding)
	page, err := c.pack(header, slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(levels))), levels, values))
	c.pages, c.levels, c.values, c.blobs = append(c.pages, page...), c.levels[:0], c.values[:0], nil
	return err
}

func (c *parquetColumn) uses(encodings ...format.Encoding) {
	for _, encoding := range encodings {
		if !slices.Contains(c.about.Encoding, encoding) {
			c.about.Encoding = append(c.about.Encoding, encoding)
		}
	}
}

// pack compresses a page, puts its header in front, and counts it in the chunk's sizes.
func (c *parquetColumn) pack(header format.PageHeader, body []byte) ([]byte, error) {
	compressor, err := pageCompressor()
	if err != nil {
		return nil, err
	}
	packed := compressor.EncodeAll(body, nil)
	header.UncompressedPageSize, header.CompressedPageSize, header.CRC = int32(len(body)), int32(len(packed)), int32(crc32.ChecksumIEEE(packed))
	head, err := thrift.Marshal(new(thrift.CompactProtocol), &header)
	c.about.TotalUncompressedSize += int64(len(head) + len(body))
	c.about.TotalCompressedSize += int64(len(head) + len(packed))
	return append(head, packed...), err
}

// endChunk gives the bytes that belong at an offset in the file, with their entry for the footer.
func (c *parquetColumn) endChunk(offset int64) ([]byte, format.ColumnMetaData, error) {
	err := c.endPage()
	var dictionary []byte
	if err == nil && len(c.places) > 0 {
		c.uses(format.Plain)
		c.about.DictionaryPageOffset = offset
		dictionary, err = c.pack(format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{
			NumValues: int32(len(c.places)), Encoding: format.Plain,
		})}, c.dictionary)
	}
	data, about := append(dictionary, c.pages...), c.about
	about.Type, about.PathInSchema, about.Codec = c.physicalType(), c.path(), format.Zstd
	about.DataPageOffset = offset + int64(len(dictionary))
	about.Statistics.MinValue, about.Statistics.MaxValue = c.bound(c.least), c.bound(c.most)
	c.chunk = chunk{}
	return data, about, err
}

package telemetry

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"
)

var testShapes = []Shape{{}, {Players: 2, InputWords: 1}, {Players: 3, InputWords: 2, Spectators: 1}}

// writtenLines are the records that the fast decoder is for, as a Writer spells them.
func writtenLines(t rapid.TB, shape Shape, records []Record) [][]byte {
	records = slices.DeleteFunc(records, func(r Record) bool { return r.Type == TypeStart || r.Type == TypeDelay || r.Type == TypeEnd })
	records = append(records, Record{Type: TypeStall, Peer: 1, Work: 5, IdleSince: 6})
	if !shape.IsZero() {
		records = append(records, Record{Type: TypeSkip, Peer: 2}, Record{Type: TypeFrame, Peer: 2, Link: 1, Behind: 7000},
			Record{Type: TypeLink, Peer: 1, Link: 2, RTT: 8000, Totals: Totals{BytesSent: 9}})
	}
	var log bytes.Buffer
	w, err := NewWriter(&log, Header{Shape: shape})
	for i := 0; err == nil && i < len(records); i++ {
		r := &records[i]
		for word := range r.rows() * shape.stride() {
			r.Words = append(r.Words, r.Inputs[word%2]+uint16(word))
		}
		err = w.Emit(r)
	}
	if err != nil || w.Close() != nil {
		t.Fatal("cannot write:", err)
	}
	plain, _ := zstd.DecodeTo(nil, log.Bytes())
	return bytes.Split(bytes.TrimSpace(plain), []byte("\n"))[1:]
}

// decodesFast reports whether the fast decoder takes a line, and fails if the plain one then differs.
func decodesFast(t rapid.TB, fast *fastDecoder, shape Shape, line []byte) bool {
	var got Record
	if !fast.decode(line, shape, &got) {
		return false
	}
	plain := Reader{header: Header{Shape: shape, Build: Build{Version: "ours, and so held to every field"}}}
	if err := plain.decode(line); err != nil || !reflect.DeepEqual(got, plain.record) {
		t.Fatalf("%s\n fast %+v\nplain %+v, %v", line, got, plain.record, err)
	}
	return true
}

func TestTheFastDecoderAgreesWithThePlainOne(t *testing.T) {
	token := regexp.MustCompile(`"\w*"|\d+|.`)
	odd := rapid.OneOf(rapid.StringMatching(`[0-9]{1,21}`), rapid.SampledFrom([]string{
		"", " ", "-1", "0", "3", "65535", "65536", "65537", "2147483648", "9223372036854775808", "1.0", "1e3", "null", "true",
		`""`, `"null"`, `"\u0061"`, `"FRAME"`, `"00000000000000AB"`, `"000000000000000g"`, "[]", "[1]", "{}", ",1", ",[1,2]", `,"frame":1`, `,"link":1`,
	}))
	rapid.Check(t, func(t *rapid.T) {
		shape, fast := rapid.SampledFrom(testShapes).Draw(t, "shape"), newFastDecoder()
		records := oneOfEach(rapid.IntRange(0, 1<<30).Draw(t, "n"), rapid.Uint64().Draw(t, "sum"),
			rapid.Uint16().Draw(t, "word"), rapid.StringMatching(`[a-z0-9_]{0,9}`).Draw(t, "name"))
		for _, line := range writtenLines(t, shape, records) {
			if !decodesFast(t, &fast, shape, line) {
				t.Fatalf("it leaves %s to the plain decoder", line)
			}
			for _, other := range testShapes {
				decodesFast(t, &fast, other, line)
			}
			tokens := token.FindAll(line, -1)
			swaps := [][]byte{[]byte(odd.Draw(t, "odd")), rapid.SampledFrom(tokens).Draw(t, "token")}
			for _, at := range token.FindAllIndex(line, -1) {
				for _, swap := range swaps {
					decodesFast(t, &fast, shape, slices.Concat(line[:at[0]], swap, line[at[1]:]))
					decodesFast(t, &fast, shape, slices.Concat(line[:at[0]], swap, line[at[0]:]))
				}
			}
		}
	})
}

func TestTheFastDecoderAgreesAfterDamageToAnyByte(t *testing.T) {
	for _, shape := range testShapes {
		fast := newFastDecoder()
		for _, line := range writtenLines(t, shape, oneOfEach(12345678, 0xabc, 640, "lost")) {
			for at, was := range line {
				decodesFast(t, &fast, shape, line[:at])
				for b := range 256 {
					line[at] = byte(b)
					decodesFast(t, &fast, shape, line)
				}
				line[at] = was
			}
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	lines := writtenLines(b, Shape{}, oneOfEach(12345, 0xabc, 640, "lost"))
	r := Reader{header: Header{Build: ThisBuild()}, fast: newFastDecoder()}
	for name, decode := range map[string]func([]byte) bool{
		"fast":  func(line []byte) bool { return r.fast.decode(line, Shape{}, &r.record) },
		"plain": func(line []byte) bool { return r.decode(line) == nil },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, line := range lines {
					decode(line)
				}
			}
		})
	}
}

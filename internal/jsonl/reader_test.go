package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// repeated is a compressed stream: before, then so many MiB of filler, then after.
func repeated(before, filler string, size int, after string) []byte {
	pack := func(text string) []byte { return zstd.EncodeTo(nil, []byte(text)) }
	return bytes.Join([][]byte{pack(before), bytes.Repeat(pack(strings.Repeat(filler, mib/len(filler))), size), pack(after)}, nil)
}

func readAll(in io.Reader) (lines int, err error) {
	r, err := NewReader(in)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	for ; ; lines++ {
		if _, err := r.Next(); errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return lines, err
		}
	}
}

func TestAHugeLineIsRefusedInLittleMemory(t *testing.T) {
	const size, budget = 6000, 32 * mib
	for want, stream := range map[string][]byte{
		"line 2 is longer than the limit of 1 MiB":   repeated("{}\n", " ", size, ""),
		"line 1 is longer than the limit of 16 MiB":  repeated(`{"a":"`, "x", size, `"}`),
		"line 1 is longer than the limit of 256 MiB": repeated(`{"a":[`, "1,", size, "1]}"),
		"blank lines": repeated("{}\n", "\n", size, "{}"),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readAll(bytes.NewReader(stream))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !strings.Contains(fmt.Sprint(err), want) || used > budget {
			t.Errorf("%v after %d MiB, want %q", err, used/mib, want)
		}
	}
}

func TestAHeaderMayHoldALongTrace(t *testing.T) {
	stream := repeated(`{"delays_us":[`, "-1,5000,", 20, "1]}\n{}\n")
	for _, in := range []io.Reader{bytes.NewReader(stream), bytes.NewBuffer(stream)} { // the second is like a pipe
		if lines, err := readAll(in); lines != 2 || err != nil {
			t.Errorf("%T: %d lines, %v", in, lines, err)
		}
	}
}

// Package files reads the files that people write: bounded in size, in the
// encodings that editors save, and for TOML with every key accounted for. It
// imports nothing of the project, so every layer may use it.
package files

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MiB is the unit of size limits.
const MiB = 1 << 20

// Read returns a file's bytes, and refuses one of more than limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: name a file", path)
	}
	var data bytes.Buffer
	if info.Size() <= limit {
		data.Grow(int(info.Size()) + bytes.MinRead)
		// A pipe has no size, so the limit applies to the reading too.
		if _, err := data.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
			return nil, err
		}
	}
	if max(info.Size(), int64(data.Len())) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, (limit+MiB-1)/MiB)
	}
	return data.Bytes(), nil
}

// Text decodes a stream to UTF-8. A byte-order mark selects UTF-16 and is dropped.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// ReadText is Read followed by Text.
func ReadText(path string, limit int64) ([]byte, error) {
	data, err := Read(path, limit)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(Text(bytes.NewReader(data)))
}

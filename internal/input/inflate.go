package input

import (
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/files"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
)

var errInflates = fmt.Errorf("it inflates to more than the limit of %d MiB", MaxBytes/files.MiB)

// inflate unpacks gzip or zstd.
func inflate(data []byte) ([]byte, error) {
	var inner []byte
	stream, err := openCompressed(data)
	if err == nil {
		defer stream.Close()
		inner, err = io.ReadAll(io.LimitReader(stream, MaxBytes+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the compressed file is damaged or cut short: %w", err)
	case len(inner) > MaxBytes:
		return nil, errInflates
	}
	return inner, nil
}

func openCompressed(data []byte) (io.ReadCloser, error) {
	if bytes.HasPrefix(data, []byte(gzipMagic)) {
		return gzip.NewReader(bytes.NewReader(data))
	}
	decoder, err := zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxBytes))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

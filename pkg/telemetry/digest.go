package telemetry

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"regexp"

	"github.com/snesbench/snesbench/internal/jsonl"
)

// buildObject is the header's last field.
var buildObject = regexp.MustCompile(`,"build":\{[^{}]*\}\}$`)

// Digest is the SHA-256, in hex, of a log's decompressed lines without the
// header's build object. One match has the same digest on every host and with
// every version of the compressor.
func Digest(log io.Reader) (string, error) {
	lines, err := jsonl.NewReader(log)
	if err != nil {
		return "", err
	}
	defer lines.Close()
	_, line, err := readHeader(lines)
	if err != nil {
		return "", err
	}
	line = buildObject.ReplaceAll(line, []byte("}"))
	hash, newline := sha256.New(), []byte("\n")
	for ; err == nil; line, err = lines.Next() {
		hash.Write(line)
		hash.Write(newline)
	}
	if !errors.Is(err, io.EOF) {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

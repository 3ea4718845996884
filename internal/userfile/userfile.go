// Package userfile reads the files that people write: bounded in size, in the
// encodings that editors save, and for TOML with every key accounted for. It
// imports nothing of the project, so every layer may use it.
package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MiB is the unit of size limits.
const MiB = 1 << 20

// MaxTOML is the size limit of a TOML file.
const MaxTOML = 4 * MiB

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

// ReadTOML is DecodeTOML on a file. Its errors name the file.
func ReadTOML[T any](path string, into *T) error {
	data, err := Read(path, MaxTOML)
	if err != nil {
		return err
	}
	if err := DecodeTOML(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// DecodeTOML fills the fields that the document names and leaves the rest. An
// unknown key or a bad value is an error that gives the line and the key.
func DecodeTOML[T any](data []byte, into *T) error {
	err := toml.NewDecoder(Text(bytes.NewReader(data))).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("line %d: unknown key %q", line, strings.Join(first.Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		cause := strings.TrimPrefix(bad.Error(), "toml: ")
		if len(bad.Key()) > 0 {
			cause = strings.Join(bad.Key(), ".") + ": " + cause
		}
		return fmt.Errorf("line %d: %s", line, cause)
	}
	return err
}

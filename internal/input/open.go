package input

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/userfile"
)

// maxBytes bounds a file, and what an archive inflates to.
const maxBytes = 256 * userfile.MiB

// Open reads an inputs file or a movie. The contents decide which, not the name.
func Open(path string) (*Recording, error) {
	data, err := userfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	r, err := parse(data)
	if err == nil && r.Len() == 0 {
		err = errors.New("it holds no frames of input")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func parse(data []byte) (*Recording, error) {
	return readText(bytes.NewReader(data))
}

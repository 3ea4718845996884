package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

const maxLine = MiB

// EachLine decodes source as Text does and visits its lines as they arrive,
// without their ends: LF, CRLF or CR. An error is returned with its line number.
func EachLine(source io.Reader, visit func(line string) error) error {
	lines := bufio.NewScanner(Text(source))
	lines.Buffer(nil, maxLine)
	afterCR := false
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		if length := bytes.IndexAny(data[start:], "\r\n"); length >= 0 {
			afterCR = data[start+length] == '\r'
			return start + length + 1, data[start : start+length], nil
		}
		if atEOF && len(data) > start {
			return len(data), data[start:], nil
		}
		return 0, nil, nil
	})
	number := 1
	for ; lines.Scan(); number++ {
		if err := visit(lines.Text()); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than the limit of 1 MiB: is this a text file?", number)
	}
	return lines.Err()
}

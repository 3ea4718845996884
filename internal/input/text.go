package input

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/snesbench/snesbench/internal/userfile"
)

// readText reads an inputs file: a line a frame, two hex words.
func readText(source io.Reader) (*Recording, error) {
	r := new(Recording)
	err := userfile.EachLine(source, func(line string) error {
		words := splitWords(line)
		if len(words) == 0 || r.Len() == 0 && isHeading(words) {
			return nil
		}
		frame, err := parseFrame(line, words)
		if err != nil {
			return err
		}
		return r.add(frame)
	})
	return r, err
}

// ParseFrame reads one line of an inputs file, such as "8000 0000" or "9050,60a0".
func ParseFrame(line string) ([2]uint16, error) { return parseFrame(line, splitWords(line)) }

func parseFrame(line string, words []string) (frame [2]uint16, err error) {
	if len(words) != len(frame) {
		return frame, fmt.Errorf("%.40q is not two hex words, one for each player, such as 8000 0000; start a comment with #", line)
	}
	for player, text := range words {
		if frame[player], err = parseWord(text); err != nil {
			return frame, err
		}
	}
	if frame[1]&^padButtons != 0 {
		return frame, fmt.Errorf("%s has the reset or power bit, which belongs in player 1's word", words[1])
	}
	return frame, nil
}

// splitWords drops a line's comment and splits the rest.
func splitWords(line string) []string {
	line, _, _ = strings.Cut(line, "#")
	return strings.FieldsFunc(line, func(c rune) bool {
		return unicode.IsSpace(c) || c == ',' || c == ';' || c == '|' || c == '"'
	})
}

// isHeading recognises the column names that a spreadsheet puts first.
func isHeading(words []string) bool {
	switch strings.ToLower(strings.ReplaceAll(strings.Join(words, ""), "_", "")) {
	case "p1p2", "pad1pad2", "player1player2":
		return true
	}
	return false
}

func parseWord(text string) (uint16, error) {
	digits := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(text), "0x"), "$")
	value, err := strconv.ParseUint(digits, 16, 16)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a 16-bit hex word, such as 8000 or 0x8000; start a comment with #", text)
	}
	word := uint16(value)
	if word&^(padButtons|Reset|Power) != 0 {
		return 0, fmt.Errorf("%s sets bit 0004 or 0008, which is no button: words are in hex, in the order of $4218", text)
	}
	return word, nil
}

// Writer writes an inputs file.
type Writer struct{ out *bufio.Writer }

// NewWriter returns a Writer that buffers until Flush.
func NewWriter(w io.Writer) *Writer { return &Writer{bufio.NewWriter(w)} }

// Write adds one frame.
func (w *Writer) Write(frame [2]uint16) error {
	_, err := fmt.Fprintf(w.out, "%04x %04x\n", frame[0], frame[1])
	return err
}

// Flush writes what is buffered, and reports any error so far.
func (w *Writer) Flush() error { return w.out.Flush() }

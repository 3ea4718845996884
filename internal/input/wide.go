package input

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/pad"
)

// An inputs file that begins with a line such as "input 6" holds a game's own
// inputs, of so many bytes for each player, in place of pads.
var widthLine = regexp.MustCompile(`(?i)^[\s"]*input[\s,;|"]+(\d+)[\s,;|"]*(?:#.*)?$`)

// maxWideWords keeps a recording of wide inputs within 512 MiB.
const maxWideWords = 1 << 27

// readWidth reports whether a line declares the width.
func (t *textReader) readWidth(line string) (bool, error) {
	found := widthLine.FindStringSubmatch(line)
	if found == nil {
		return false, nil
	}
	if t.Bytes, _ = strconv.Atoi(found[1]); t.Bytes < 1 || t.Bytes > pad.MaxBytes {
		return true, fmt.Errorf("an input has from 1 to %d bytes, not %s", pad.MaxBytes, found[1])
	}
	return true, nil
}

// parseWide takes every digit or none, since a spreadsheet may have turned 00e10000 into a number.
func parseWide(line string, words []string, players, bytes int) (row []uint16, err error) {
	if len(words) != players || players < pad.MinPlayers || players > pad.MaxPlayers {
		return nil, fmt.Errorf("%.48q is not one input for each player", line)
	}
	for _, word := range words {
		data, err := hex.DecodeString(strings.TrimPrefix(strings.ToLower(word), "0x"))
		if err != nil || len(data) != bytes {
			return nil, fmt.Errorf("%.70q is not %d hex digits, as an input of %d bytes is; in a spreadsheet, keep the column as text", word, 2*bytes, bytes)
		}
		for data = append(data, 0); len(data) > 1; data = data[2:] {
			row = append(row, uint16(data[0])<<8|uint16(data[1]))
		}
	}
	return row, nil
}

// AppendHex appends one player's input of so many bytes.
func AppendHex(text []byte, words []uint16, bytes int) []byte {
	const digits = "0123456789abcdef"
	for i := range 2 * bytes {
		text = append(text, digits[words[i/4]>>(12-4*(i%4))&15])
	}
	return text
}

// FormatRow is FormatFrame for inputs of so many bytes, where 0 stands for pads.
func FormatRow(row []uint16, bytes int) string {
	if bytes == 0 {
		return FormatFrame(row)
	}
	var text []byte
	for words := range slices.Chunk(row, pad.Words(bytes)) {
		text = AppendHex(append(text, ' '), words, bytes)
	}
	return string(text[1:])
}

// Frame is At with all of each player's words.
func (r *Recording) Frame(frame int) pad.Frame {
	if frame < 0 || frame >= len(r.Wide) {
		return pad.Frame{First: r.At(frame)}
	}
	row := r.Wide[frame]
	return pad.FrameOf(row, max(len(row)/pad.Words(r.Bytes), 1))
}

// Fit checks that the recording can play a game with these controls.
func (r *Recording) Fit(controls *Controls) error {
	switch {
	case r.Bytes == 0:
	case controls == nil:
		return fmt.Errorf("it holds a program's own inputs of %d bytes, and this game takes pads", r.Bytes)
	case controls.Bytes != r.Bytes:
		return fmt.Errorf("its inputs have %d bytes, and this game's have %d", r.Bytes, controls.Bytes)
	}
	return nil
}

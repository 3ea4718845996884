package input

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/pad"
)

// readText reads an inputs file: a line a frame, a hex word for each player.
func readText(source io.Reader) (*Recording, error) {
	var t textReader
	err := files.EachLine(source, t.readLine)
	if err == nil && t.unclosed != nil {
		err = fmt.Errorf("line %d: a cell's quotation mark is never closed", t.lines+1-len(t.unclosed))
	}
	t.numbering.warn(&t.Recording)
	return &t.Recording, cmp.Or(t.unexplained, err)
}

var errNotText = errors.New("it is neither an inputs file, a run, nor a movie (" + strings.Join(MovieEndings, ", ") + ")")

// maxTitleLines is how far down a spreadsheet's heading may be.
const maxTitleLines = 20

type textReader struct {
	Recording
	lines     int
	numbering numbering
	// A heading sets these: the players' columns, and what parts them.
	columns   []int
	separator string
	// unclosed are the lines so far of a row that has a line break within a quoted cell.
	unclosed []string
	// unexplained is the first bad line, unless a heading shows it to be a title.
	unexplained error
}

func (t *textReader) readLine(line string) error {
	t.lines++
	if t.Len() == 0 && strings.ContainsRune(line, 0) {
		t.unexplained = errNotText
		return errNotText
	}
	line, whole := t.joinQuoted(line)
	if whole && (t.Len() > 0 || t.columns != nil) && t.isEmptyRow(line) {
		t.numbering.noteEmpty(t.lines)
	}
	if !whole || !t.isRow(line) {
		return nil
	}
	atTop := t.Len() == 0 && t.columns == nil
	if atTop && t.Bytes == 0 {
		if declared, err := t.readWidth(line); declared {
			t.unexplained = nil
			return err
		}
	}
	if atTop && t.readHeading(line) {
		t.unexplained = nil
		if missing := slices.Index(t.columns, -1); missing >= 0 {
			return fmt.Errorf("the heading has a column for player %d, and none for player %d", len(t.columns), missing+1)
		}
		return nil
	}
	words := splitWords(line)
	var cells []string
	if t.columns != nil {
		cells = t.cells(line)
		words = nil
		for _, column := range t.columns {
			if column < len(cells) {
				words = append(words, splitWords(cells[column])...)
			}
		}
	}
	players := cmp.Or(len(t.columns), t.Players, countWords(words))
	frame, err := parseFrame(line, words, players)
	row := frame[:players]
	if t.Bytes > 0 {
		players = cmp.Or(len(t.columns), t.Players, len(words))
		row, err = parseWide(line, words, players, t.Bytes)
	}
	if err != nil && len(words) != players && !strings.Contains(line, "#") {
		err = fmt.Errorf("%w; start a comment with #", err)
	}
	if err != nil && atTop && t.lines <= maxTitleLines {
		t.unexplained = cmp.Or(t.unexplained, fmt.Errorf("line %d: %w", t.lines, err))
		return nil
	}
	if err = cmp.Or(t.unexplained, err); err != nil {
		return err
	}
	if err := t.numbering.check(cells, t.Len()); err != nil {
		return err
	}
	t.unheaded = t.columns == nil
	return t.Add(row)
}

// isEmptyRow tells a row of empty cells from a blank line.
func (t *textReader) isEmptyRow(line string) bool {
	return strings.TrimFunc(line, isSeparator) == "" && (strings.ContainsAny(line, ",;|") || t.separator == "\t" && strings.Contains(line, "\t"))
}

// countWords is the number of players that a first line is taken to have.
func countWords(words []string) (players int) {
	for _, word := range words[:min(len(words), pad.MaxPlayers)] {
		if _, err := parseHex(word); err != nil {
			break
		}
		players++
	}
	return max(players, pad.MinPlayers)
}

// joinQuoted gathers a table's row that spans lines, and reports whether it is whole.
func (t *textReader) joinQuoted(line string) (row string, whole bool) {
	toggles := strings.Count(line, `"`)%2 == 1
	if t.unclosed == nil {
		opens := toggles && t.separator != "" && t.columns != nil && t.isRow(line) &&
			strings.Contains(t.separator+line, t.separator+`"`)
		if opens {
			t.unclosed = []string{line}
		}
		return line, !opens
	}
	if t.unclosed = append(t.unclosed, line); !toggles {
		return "", false
	}
	row, t.unclosed = strings.Join(t.unclosed, " "), nil
	return row, true
}

// errorCell is what a spreadsheet shows for a failed formula, in any language: #REF!, #NAME?, #N/A.
var errorCell = regexp.MustCompile(`^#(?:[¡¿]?\p{Lu}[\p{Lu}\d/_.]*[!?]|\p{Lu}/\p{Lu}|NV)$`)

// isRow tells a row from a blank line or a comment. A spreadsheet's
// row may begin with # too, and to skip it would move every later frame.
func (t *textReader) isRow(line string) bool {
	words := strings.FieldsFunc(line, isSeparator)
	switch {
	case len(words) == 0 || strings.HasPrefix(line, "```"):
		return false
	case !strings.HasPrefix(words[0], "#"):
		return true
	case len(words) == 1 || !errorCell.MatchString(words[0]):
		return false
	case t.columns != nil && t.separator != "" && strings.Contains(line, t.separator):
		return true
	}
	_, err := parseWord(words[1])
	return err == nil || errorCell.MatchString(words[1])
}

var playerHeading = regexp.MustCompile(`(?i)^[\s"]*(?:p|pad|player)[ _]?([1-8])[\s"]*$`)

// readHeading reports whether a line names the players' columns, such as "frame,p1,p2".
func (t *textReader) readHeading(line string) bool {
	t.separator = ""
	if at := strings.IndexAny(line, ",;|\t"); at >= 0 {
		t.separator = line[at : at+1]
	}
	columns, players := slices.Repeat([]int{-1}, pad.MaxPlayers), 0
	for i, cell := range t.cells(line) {
		if player := playerHeading.FindStringSubmatch(cell); player != nil {
			number := int(player[1][0] - '0')
			columns[number-1], players = i, max(players, number)
		}
	}
	if slices.Min(columns[:pad.MinPlayers]) >= 0 {
		t.columns = columns[:players]
		t.numbering.column = slices.IndexFunc(t.cells(line), frameHeading.MatchString)
		t.numbering.hasColumn = t.numbering.column >= 0
	}
	return t.columns != nil
}

func (t *textReader) cells(line string) []string {
	if t.separator == "" || !strings.Contains(line, t.separator) {
		return splitWords(line)
	}
	if !strings.Contains(line, `"`) {
		return strings.Split(line, t.separator)
	}
	quoted := csv.NewReader(strings.NewReader(line))
	quoted.Comma, quoted.LazyQuotes, quoted.TrimLeadingSpace = rune(t.separator[0]), true, t.separator != "\t"
	cells, _ := quoted.Read() // lazy quotes take any line
	return cells
}

// ParseFrame reads one line of an inputs file, such as "8000 0000" or "9050,60a0".
func ParseFrame(line string, players int) (pad.Row, error) {
	return parseFrame(line, splitWords(line), players)
}

var spelledCounts = [...]string{2: "two", "three", "four", "five", "six", "seven", "eight"}

func parseFrame(line string, words []string, players int) (frame pad.Row, err error) {
	if len(words) != players {
		example := pad.Row{pad.B}
		return frame, fmt.Errorf("%.48q is not %s hex words, one for each player, such as %s", line, spelledCounts[players], FormatFrame(example[:players]))
	}
	for player, text := range words {
		if frame[player], err = parseWord(text); err != nil {
			return frame, err
		}
		if player > 0 && frame[player]&^pad.Buttons != 0 {
			return frame, fmt.Errorf("%s has the reset or power bit, which belongs in player 1's word", text)
		}
	}
	return frame, nil
}

// splitWords drops a line's comment and splits the rest.
func splitWords(line string) []string {
	line, _, _ = strings.Cut(line, "#")
	return strings.FieldsFunc(line, isSeparator)
}

func isSeparator(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`,;|"`, c) }

func parseHex(text string) (uint64, error) {
	return strconv.ParseUint(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(text), "0x"), "$"), 16, 16)
}

func parseWord(text string) (uint16, error) {
	value, err := parseHex(text)
	if err != nil {
		if _, notHex := hex.DecodeString(text); notHex == nil {
			return 0, fmt.Errorf(`%.70q is wider than a pad's 16-bit hex word: a file of a program's own inputs begins with the line "input %d"`, text, len(text)/2)
		}
		return 0, fmt.Errorf("%.40q is not a 16-bit hex word, such as 8000 or 0x8000", text)
	}
	word := uint16(value)
	if word&^(pad.Buttons|pad.Console) != 0 {
		return 0, fmt.Errorf("%s sets bit 0004 or 0008, which is no button: words are in hex, in the order of $4218", text)
	}
	return word, nil
}

// Writer writes an inputs file.
type Writer struct {
	out   *bufio.Writer
	bytes int
}

// SetBytes makes it a file of a game's own inputs, unless bytes is 0. It comes before any frame.
func (w *Writer) SetBytes(bytes int) {
	if w.bytes = bytes; bytes > 0 {
		fmt.Fprintln(w.out, "input", bytes) // Flush reports a failure
	}
}

// NewWriter returns a Writer that buffers until Flush.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriter(w)} }

// Write adds one frame, given a word for each player.
func (w *Writer) Write(words []uint16) error {
	_, err := fmt.Fprintln(w.out, FormatRow(words, w.bytes))
	return err
}

// Flush writes what is buffered, and reports any error so far.
func (w *Writer) Flush() error { return w.out.Flush() }

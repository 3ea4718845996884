package files

import (
	"bytes"
	"fmt"
)

// The decoder's time and memory grow with the square of these, or its stack
// with them. The largest profile, with its 1,000 phases, stays below all three.
const (
	maxKeyParts = 16
	maxNesting  = 32
	maxKeys     = 50_000
)

// checkOutline refuses a document that is past those limits. It looks only at
// punctuation, and leaves every other fault to the decoder.
func checkOutline(text []byte) error {
	var dots, nesting, keys int
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '#':
			comment, _, _ := bytes.Cut(text[at:], []byte("\n"))
			at += len(comment) - 1
		case '"', '\'':
			at += quotedLength(text[at:]) - 1
		case '.':
			dots++
		case '[', '{':
			if nesting++; nesting == 1 || text[at] == '{' {
				keys++
			}
		case ']', '}':
			nesting = max(nesting-1, 0)
		case '=':
			keys, dots = keys+1+dots, 0
		case ',', '\n':
			dots = 0
		}
		var problem string
		switch {
		case dots >= maxKeyParts:
			problem = fmt.Sprintf("a key has more than the limit of %d dotted parts; if it is text, put it in quotes", maxKeyParts)
		case nesting > maxNesting:
			problem = fmt.Sprintf("brackets nest deeper than the limit of %d", maxNesting)
		case keys > maxKeys:
			problem = fmt.Sprintf("the file has more than the limit of %d keys", maxKeys)
		default:
			continue
		}
		return fmt.Errorf("line %d: %s", 1+bytes.Count(text[:at], []byte("\n")), problem)
	}
	return nil
}

// quotedLength measures the string that text begins with, quotes included.
func quotedLength(text []byte) int {
	const longQuotes = 3
	quote := text[:1]
	if bytes.HasPrefix(text, bytes.Repeat(quote, longQuotes)) {
		quote = text[:longQuotes]
	}
	for at := len(quote); at < len(text); at++ {
		switch {
		case text[at] == '\\' && quote[0] == '"':
			at++
		case text[at] == '\n' && len(quote) == 1:
			return at
		case bytes.HasPrefix(text[at:], quote) && (len(quote) == 1 || !bytes.HasPrefix(text[at+1:], quote)):
			return at + len(quote)
		}
	}
	return len(text)
}

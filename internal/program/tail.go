package program

import (
	"strings"
	"sync"
	"unicode"
)

// Tail keeps the end of what a child process prints.
type Tail struct {
	lock sync.Mutex
	text []byte
}

const tailBytes = 16 << 10

func (t *Tail) Write(data []byte) (int, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(len(t.text)-tailBytes, 0):]
	return len(data), nil
}

func (t *Tail) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return string(t.text)
}

// LastWords gives the last lines of an output, to follow an error. Before them
// comes the line that begins a Go or Rust panic, which a trace would push out.
func LastWords(output string) string {
	const kept = 5
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) == 0 {
		return ""
	}
	from := max(len(lines)-kept, 0)
	said := lines[from:]
	for i, line := range lines[:from] {
		if strings.HasPrefix(line, "panic: ") || strings.Contains(line, " panicked at ") {
			said = append([]string{line, lines[i+1], "..."}, lines[max(from, i+2):]...)
		}
	}
	text := "\nit last said:"
	for _, line := range said {
		text += "\n  " + Printable(line)
	}
	return text
}

// Printable keeps a program's text from steering a terminal or filling it.
func Printable(text string) string {
	const shown = 400
	if len(text) > shown {
		text = text[:shown] + "..."
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return '?'
		}
		return r
	}, strings.ToValidUTF8(text, "?"))
}

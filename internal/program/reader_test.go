package program

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
)

// transcript reads a hello and then states until it fails, and tells all that it read.
func transcript(t *testing.T, r *Reader) string {
	const limit = 64
	hello, err := r.Hello(Game, []string{"rate"})
	told := fmt.Sprintf("%q", hello)
	for err == nil {
		var line Line
		if line, err = r.Line("state"); err == nil {
			var data []byte
			if data, err = r.Data(line.Text, limit, nil); len(data) > limit {
				t.Errorf("%d bytes passed a limit of %d", len(data), limit)
			}
			told += fmt.Sprintf(" %x", data)
		}
	}
	if said := err.Error(); len(said) > 1000 || strings.ContainsFunc(said, func(c rune) bool { return unicode.IsControl(c) && c != '\t' }) {
		t.Errorf("an error unfit for a terminal: %q", said)
	}
	return told + " " + err.Error()
}

// FuzzReader wants no panic, an end, a printable error, and the same reading however the pipe cuts the bytes.
func FuzzReader(f *testing.F) {
	const hello = "hello 1 game\nname A\nrate 60\nready\n"
	for _, seed := range []string{
		hello + "state 00ff\nstate -\nstate raw:2\n\n\nstate 0", "\ufeffhello 1 game\r\nname \x1b[2J\r\n", hello + "error \x1b\xff\n",
		hello + "state raw:99999999999999999999\n", hello + "state raw:-1\n", hello + "state raw:65\n", hello + strings.Repeat("\n", 200),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, output []byte) {
		whole := transcript(t, NewReader(bytes.NewReader(output)))
		if cut := transcript(t, NewReader(iotest.OneByteReader(bytes.NewReader(output)))); cut != whole {
			t.Errorf("%s\nbut byte by byte\n%s", whole, cut)
		}
	})
}

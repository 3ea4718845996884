package assets

import (
	"bytes"
	"strings"
	"testing"
)

func TestArtReadsTheSameWithAnyLineEnding(t *testing.T) {
	const text = "# A comment\nkey .#o\n\n[dot]\n#.o\n. #\n"
	for _, ending := range []string{"\n", "\r\n"} {
		drawn, err := parsePictures(strings.ReplaceAll(text, "\n", ending))
		if err != nil {
			t.Fatal(err)
		}
		if dot := drawn["dot"]; dot.width != 3 || !bytes.Equal(dot.pixels, []byte{1, 0, 2, 0, 0, 1}) {
			t.Errorf("with %q: got %+v", ending, dot)
		}
	}
}

func TestBadArtNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"key .#\n[a]\n##\n#\n": "line 4: the row has 1 pixels, but those above have 2",
		"key .#\n[a]\n#x\n":    "line 3: 'x' is not in the key",
	} {
		if _, err := parsePictures(text); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

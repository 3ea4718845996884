package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEncodings(t *testing.T) {
	for _, saved := range []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9"} {
		if got, err := ReadText(write(t, saved), MiB); err != nil || string(got) != "aé" {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
}

func TestLimit(t *testing.T) {
	path := write(t, "12345")
	if got, err := Read(path, 5); err != nil || string(got) != "12345" {
		t.Errorf("at the limit: %q, %v", got, err)
	}
	if _, err := Read(path, 4); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestTOMLErrorsGiveLineAndKey(t *testing.T) {
	var into struct {
		Table struct {
			Count int      `toml:"count"`
			Steps []string `toml:"steps"`
		} `toml:"table"`
	}
	for text, want := range map[string]string{
		"[table]\ncuont = 1":         `line 2: unknown key "table.cuont"`,
		"[table]\ncount = 'one'":     "line 2: table.count: write a whole number, without quotes",
		"[table]\nsteps = 'a'":       "line 2: table.steps: write a list in brackets",
		"table = 3":                  "line 1: table: this key does not take that kind of value",
		"[table]\ncount = 2%":        `line 2: cannot read "count = 2%"`,
		"[table]\r\ncount = “2”\r\n": `line 2: cannot read "count = \u201c2\u201d"`,
		"\n\n[table":                 "line 3",
	} {
		if err := ReadTOML(write(t, text), &into); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestEachLine(t *testing.T) {
	var got []string
	err := EachLine(iotest.OneByteReader(strings.NewReader("a\r\n\r\nb\rc\n\nd")), func(line string) error {
		if got = append(got, line); line == "d" {
			return errors.New("bad")
		}
		return nil
	})
	if !slices.Equal(got, []string{"a", "", "b", "c", "", "d"}) || err == nil || err.Error() != "line 6: bad" {
		t.Errorf("got %q, %v", got, err)
	}
}

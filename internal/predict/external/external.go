// Package external runs another program as the predictor of inputs.
package external

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"al.essio.dev/pkg/shellescape"

	"github.com/snesbench/snesbench/internal/program"
)

// Program is a predictor that has been seen to work. It is safe for concurrent use.
type Program struct {
	// Command starts it from the working folder.
	Command string
	// Label is its name in a log, such as "program:markov@0123456789abcdef".
	Label string
	// Files are those that the command names.
	Files []string
	// Warning is set if its guesses do not follow from the inputs alone.
	Warning string

	hello program.Hello
	memo  *memo
}

// Open tries a command out on inputs of so many words. The files that it names are relative to folder.
func Open(command, folder string, words int) (*Program, error) {
	parts, err := program.Split(command)
	if err != nil {
		return nil, fmt.Errorf("the predictor `%s`: %w", command, err)
	}
	p := &Program{Command: command}
	digest, moved := sha256.New(), slices.Clone(parts)
	for i, part := range parts {
		before, path := fileOf(part, folder)
		if path == "" {
			fmt.Fprintf(digest, "%q", part)
			continue
		}
		if moved[i], p.Files = before+path, append(p.Files, path); addFile(digest, before, path) != nil {
			return nil, fmt.Errorf("the predictor `%s` names %s, which cannot be read", command, path)
		}
	}
	if !slices.Equal(moved, parts) {
		p.Command = shellescape.QuoteCommand(moved)
	}
	if err := p.probe(words); err != nil {
		return nil, err
	}
	// An interpreter differs from host to host, so it counts only where nothing else can.
	if installed, err := exec.LookPath(parts[0]); err == nil && p.Files == nil {
		_ = addFile(digest, "", installed) // it may be run and not read
	}
	fmt.Fprintf(digest, "%q %q", p.hello.Name, p.hello.Version)
	p.Label = fmt.Sprintf("%s%.32s@%.8x", labelPrefix, strings.Map(labelRune, p.hello.Name), digest.Sum(nil))
	return p, nil
}

// fileOf finds the file that a word such as "mine.py" or "--model=mine.json" names, if any.
func fileOf(word, folder string) (before, path string) {
	if flag, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(flag, "-") {
		before, word = flag+"=", value
	}
	if path = word; filepath.Clean(cmp.Or(folder, ".")) != "." && !filepath.IsAbs(word) {
		if path = filepath.Join(folder, word); filepath.Base(path) == path {
			path = "./" + path
		}
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", ""
	}
	return before, path
}

func addFile(digest io.Writer, before, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := io.Copy(digest, file)
	fmt.Fprintf(digest, "%q %d", before, size)
	return err
}

// labelRune keeps a name in one piece within a list, a table's column and a handshake.
func labelRune(c rune) rune {
	if c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("._+", c)) {
		return c
	}
	return '-'
}

// Remembering gives a copy that asks for no guess twice, for matches that play the same inputs many times.
func (p *Program) Remembering() *Program {
	if p == nil || p.Warning != "" {
		return p
	}
	remembering := *p
	remembering.memo = &memo{guesses: map[history][]uint16{}}
	return &remembering
}

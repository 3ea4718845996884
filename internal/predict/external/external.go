// Package external runs another program as the predictor of inputs.
package external

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode"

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

	config program.Config
	hello  program.Hello
	memo   *memo
}

// Open tries a command out on inputs of so many words. The files that it names are
// relative to folder. A timeout of 0 is the default.
func Open(command, folder string, timeout time.Duration, words int) (*Program, error) {
	config := program.Config{Role: program.Predictor, Command: program.Config{Command: command, Dir: folder}.FromHere(), Timeout: timeout}
	p, digest := &Program{Command: config.Command, Files: config.Files(), config: config}, config.Digest()
	if err := p.probe(words); err != nil {
		return nil, err
	}
	whole := sha256.Sum256(fmt.Appendf(nil, "%s %q %q", digest, p.hello.Name, p.hello.Version))
	p.Label = fmt.Sprintf("%s%.32s@%.8x", labelPrefix, strings.Map(labelRune, p.hello.Name), whole[:])
	return p, nil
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

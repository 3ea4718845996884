package external

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// wordDigits is the length of a word in hex.
const wordDigits = 4

// Process is one copy of a program, for one goroutine. It starts when it is first asked for a guess.
type Process struct {
	of      *Program
	words   int
	running *program.Process
	err     error
	line    []byte
}

// NewProcess is for inputs of so many words. The caller closes it.
func (p *Program) NewProcess(words int) *Process { return &Process{of: p, words: words} }

// Start starts the program now, if it is not running.
func (p *Process) Start() error {
	if p.running != nil || p.err != nil {
		return p.err
	}
	config := p.of.config
	config.Terms = []string{strconv.Itoa(2 * p.words)}
	if p.running, p.err = program.Start(config); p.err != nil {
		return p.err
	}
	if was, now := p.of.hello, p.running.Hello; was.Name != "" && (now.Name != was.Name || now.Version != was.Version) {
		p.err = p.running.Fail("was %q and is now %q: it must not change while it is in use", was.Name+" "+was.Version, now.Name+" "+now.Version)
	}
	return p.err
}

// Err is the first failure. From then on every guess is zero.
func (p *Process) Err() error { return p.err }

// Close ends the program. It does not repeat what Err has to say.
func (p *Process) Close() error {
	if p.running == nil {
		return nil
	}
	return p.running.Close()
}

// Stream begins to follow one player, in place of whoever had this number before.
// It gives a predictor for each word of the input, which must observe in turn.
func (p *Process) Stream(number int) []rollback.Predictor {
	s := &stream{process: p, number: strconv.Itoa(number)}
	predictors := make([]rollback.Predictor, p.words)
	for word := range predictors {
		predictors[word] = wordOf{s, word}
	}
	return predictors
}

type stream struct {
	process *Process
	number  string
	begun   bool
	unsent  []uint16
	history history
	// guesses are for the frames after the last input.
	guesses []uint16
	// furthest is what the next request will ask for, to spare it a second one.
	furthest int
}

type wordOf struct {
	*stream
	word int
}

func (w wordOf) Err() error { return w.process.err }

func (w wordOf) Observe(input uint16) {
	w.unsent, w.guesses = append(w.unsent, input), nil
	if w.process.of.memo != nil {
		w.history = w.history.after(input)
	}
}

func (w wordOf) Predict(ahead int) uint16 {
	p := w.process
	if len(w.guesses) < ahead*p.words {
		w.guesses = p.of.memo.recall(w.history)
	}
	if len(w.guesses) < ahead*p.words {
		w.furthest = max(w.furthest, ahead)
		if p.err = w.ask(); p.err != nil {
			return 0
		}
		p.of.memo.keep(w.history, w.guesses)
	}
	return w.guesses[(ahead-1)*p.words+w.word]
}

// ask tells the program what has been seen, and takes its guesses.
func (s *stream) ask() error {
	p := s.process
	if err := p.Start(); err != nil {
		return err
	}
	if !s.begun {
		s.begun = true
		p.running.Send("reset", s.number)
	}
	for at := 0; at < len(s.unsent); at += p.words {
		p.line = append(append(append(p.line[:0], "seen "...), s.number...), ' ')
		for _, word := range s.unsent[at:][:p.words] {
			p.line = fmt.Appendf(p.line, "%04x", word)
		}
		p.running.SendLine(p.line)
	}
	s.unsent = s.unsent[:0]
	p.running.Send("guess", s.number, strconv.Itoa(s.furthest))
	line, err := p.running.Receive("guess")
	if err != nil {
		return err
	}
	guesses, ok := parseGuesses(line.Text, s.furthest, p.words)
	if !ok {
		return p.running.Nonsense(line, "guess"+strings.Repeat(" "+strings.Repeat("X", wordDigits*p.words), s.furthest))
	}
	s.guesses = guesses
	return nil
}

// parseGuesses takes exactly so many inputs of so many words. It wants every digit,
// so that a number printed in decimal does not pass for long.
func parseGuesses(text string, count, words int) (guesses []uint16, ok bool) {
	guesses = make([]uint16, 0, count*words)
	for input := range strings.FieldsSeq(text) {
		if len(input) != wordDigits*words {
			return nil, false
		}
		for ; input != ""; input = input[wordDigits:] {
			word, err := strconv.ParseUint(input[:wordDigits], 16, 16)
			if err != nil {
				return nil, false
			}
			guesses = append(guesses, uint16(word))
		}
	}
	return guesses, len(guesses) == count*words
}

package input

import (
	"fmt"
	"io"
	"sync"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/pad"
)

// Live is a pad that follows a stream: each line is one hex word, the buttons
// held from then on. When the stream ends or goes wrong, the pad is released.
// The zero Live has no stream, and follows Hold.
type Live struct {
	done chan struct{}

	mutex   sync.Mutex
	held    uint16
	pressed uint16 // buttons that went down since the last Pad
	err     error
}

// NewLive starts reading source, until it ends.
func NewLive(source io.Reader) *Live {
	l := &Live{done: make(chan struct{})}
	go func() {
		defer close(l.done)
		err := files.EachLine(source, l.follow)
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.held, l.err = 0, err
	}()
	return l
}

func (l *Live) follow(line string) error {
	words := splitWords(line)
	if len(words) == 0 {
		return nil
	}
	if len(words) > 1 {
		return fmt.Errorf("%.40q is not one hex word, such as 8000: a live pad takes the local player's buttons alone", line)
	}
	word, err := parseWord(words[0])
	if err == nil {
		l.Hold(word)
	}
	return err
}

// Hold sets the buttons that are held from now on.
func (l *Live) Hold(word uint16) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.pressed |= word &^ l.held
	l.held = word & pad.Buttons // reset and power last one frame
}

// Pad returns the input for the next frame, without waiting. A button that was
// pressed and released between two calls shows once, so that no tap is lost.
func (l *Live) Pad() uint16 {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	word := l.held | l.pressed
	l.pressed = 0
	return word
}

// Done is closed when the stream has ended.
func (l *Live) Done() <-chan struct{} { return l.done }

// Err is the bad line or the failure that ended the stream early, if any.
func (l *Live) Err() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.err
}

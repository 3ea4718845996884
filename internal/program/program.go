// Package program talks to another program over its standard input and output,
// in the lines that docs/reference/protocol.md specifies. It is the part that all
// roles share: starting, greeting, framing, limits and ending.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Version is that of the protocol.
const Version = 1

// A Role is what a program is to the lab.
type Role string

// The roles.
const (
	Game      Role = "game"
	Predictor Role = "predictor"
	Netcode   Role = "netcode"
)

// DefaultTimeout leaves room for an interpreter to load a large model.
const DefaultTimeout = 30 * time.Second

// grace is how long a program may take to end by itself.
const grace = time.Second

// Config says what to start.
type Config struct {
	Role Role
	// Command is split into words as a shell would, but no shell runs it.
	Command string
	// Dir is the folder it runs in, or empty for ours.
	Dir string
	// Timeout is how long one answer may take, or 0 for DefaultTimeout.
	Timeout time.Duration
	// Terms are the role's words at the end of the lab's hello.
	Terms []string
	// Keys may begin a line of the program's hello, besides name and version.
	Keys []string
}

// A Process is a running program, for one goroutine at a time. Its first failure
// ends it, and every later call returns that *Error.
type Process struct {
	// Hello is what the program declared.
	Hello Hello

	config   Config
	command  *exec.Cmd
	family   *family
	stdin    *os.File
	inbox    *inbox
	reader   *Reader
	unsent   []byte
	stderr   Tail
	watchdog Watchdog
	failure  error
	// ended is closed once the process and all that it started are gone, and heard
	// once its standard error is read.
	ended, heard chan struct{}
	pipes        []*os.File
}

// Start starts a program and exchanges hellos. The caller closes it.
func Start(config Config) (*Process, error) {
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	p := &Process{config: config, ended: make(chan struct{}), heard: make(chan struct{})}
	if err := p.start(); err != nil {
		p.closePipes()
		return nil, &Error{Role: config.Role, Command: config.Command, Cause: fmt.Errorf("cannot be started: %w", err)}
	}
	p.Send(append([]string{"hello", fmt.Sprint(Version), string(config.Role)}, config.Terms...)...)
	err := p.exchange(func() (err error) {
		p.Hello, err = p.reader.Hello(config.Role, config.Keys)
		return err
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Process) start() error {
	words, err := Split(p.config.Command)
	if err != nil {
		return err
	}
	var theirs [3]*os.File
	for i := range theirs {
		ours, other, err := os.Pipe()
		if err != nil {
			return err
		}
		if i == 0 {
			ours, other = other, ours
		}
		defer other.Close()
		theirs[i], p.pipes = other, append(p.pipes, ours)
	}
	p.command = exec.Command(words[0], words[1:]...)
	p.command.Dir, p.command.Stdin, p.command.Stdout, p.command.Stderr = p.config.Dir, theirs[0], theirs[1], theirs[2]
	if p.family, err = startFamily(p.command); err != nil {
		return explainStart(words[0], p.config.Dir, err)
	}
	p.stdin, p.inbox = p.pipes[0], newInbox(p.kill)
	p.reader = NewReader(p.inbox)
	go p.inbox.fill(p.pipes[1])
	go func() {
		_, _ = p.pipes[2].WriteTo(&p.stderr) // what was read is all there is
		close(p.heard)
	}()
	forget := context.AfterFunc(interruption, func() { p.watchdog.Watch(grace, p.ended, p.kill) })
	go func() {
		_ = p.command.Wait() // ProcessState has the cause
		forget()
		p.family.end()
		close(p.ended)
		// A process that left the family may still hold the pipes open.
		time.AfterFunc(grace, p.inbox.close)
	}()
	go p.watchdog.Watch(p.config.Timeout, p.ended, p.kill)
	return nil
}

var interruption, interrupt = context.WithCancel(context.Background())

// Interrupt shortens every program's time-out to a moment, so that one which hangs
// cannot keep a user waiting who has asked us to stop.
func Interrupt() { interrupt() }

// kill may be called from any goroutine.
func (p *Process) kill() {
	_ = p.command.Process.Kill() // it may have ended already
	_ = p.stdin.Close()
}

func (p *Process) closePipes() {
	for _, pipe := range p.pipes {
		_ = pipe.Close() // some are closed already
	}
}

// Send queues a line of words. It goes out at the next Flush or Receive, or when
// enough has gathered; a failure to send shows there too.
func (p *Process) Send(words ...string) {
	for i, word := range words {
		if i > 0 {
			p.unsent = append(p.unsent, ' ')
		}
		p.unsent = append(p.unsent, word...)
	}
	p.SendLine(nil)
}

// SendLine is Send for a line that the caller has put together, without its end.
func (p *Process) SendLine(line []byte) {
	const batchBytes = 16 << 10
	if p.unsent = append(append(p.unsent, line...), '\n'); len(p.unsent) >= batchBytes {
		_ = p.Flush() // the failure is kept
	}
}

// Err is the failure so far, if there is one.
func (p *Process) Err() error { return p.failure }

// Flush sends what is queued, and does not wait for the program to act on it.
func (p *Process) Flush() error {
	unsent := p.unsent
	if p.unsent = unsent[:0]; p.failure != nil || len(unsent) == 0 {
		return p.failure
	}
	p.watchdog.Enter()
	p.inbox.setWriting(true)
	_, err := p.stdin.Write(unsent)
	p.inbox.setWriting(false)
	p.watchdog.Leave()
	if err != nil {
		return p.fail(errBrokenInput)
	}
	return nil
}

// exchange flushes, and then reads within the time-out.
func (p *Process) exchange(read func() error) error {
	if err := p.Flush(); err != nil {
		return err
	}
	p.watchdog.Enter()
	err := read()
	p.watchdog.Leave()
	if err != nil {
		return p.fail(err)
	}
	return nil
}

// Receive flushes, and returns the next line, which must begin with one of the verbs.
func (p *Process) Receive(verbs ...string) (line Line, err error) {
	err = p.exchange(func() (err error) {
		line, err = p.reader.Line(verbs...)
		return err
	})
	return line, err
}

// Data gives the bytes for which a word of the last line stands: hex digits, "-"
// for none, or "raw:N" for the N bytes after the line. It reuses the buffer.
func (p *Process) Data(word string, limit int, buffer []byte) (data []byte, err error) {
	err = p.exchange(func() (err error) {
		data, err = p.reader.Data(word, limit, buffer)
		return err
	})
	return data, err
}

// Fail ends a program for a reason that reads as the rest of a sentence about it,
// such as "skipped frame 7", and returns the *Error.
func (p *Process) Fail(format string, args ...any) error {
	return p.fail(fmt.Errorf(format, args...))
}

// Nonsense ends a program whose line is not of the wanted form, such as "hash HEX".
func (p *Process) Nonsense(line Line, form string) error {
	return p.fail(nonsense(line, form))
}

// Close tells the program to end by closing its input, and kills whatever is left
// of it a moment later. It reports a line that was never asked for, but not again
// a failure that an earlier call returned. Receive every answer first.
func (p *Process) Close() error {
	if p.failure != nil {
		return nil
	}
	p.unsent = nil // nobody will learn what came of it
	_ = p.stdin.Close()
	timer := time.AfterFunc(grace, p.kill)
	defer timer.Stop()
	if _, err := p.reader.Line(); !errors.Is(err, errEnded) {
		return p.fail(err)
	}
	p.bury(grace)
	p.failure = p.blame(errors.New("is closed"))
	return nil
}

// bury gives the program so long to end by itself, and reports whether it did.
func (p *Process) bury(patience time.Duration) (byItself bool) {
	select {
	case <-p.ended:
		byItself = true
	case <-time.After(patience):
		p.kill()
		<-p.ended
	}
	select {
	case <-p.heard:
	case <-time.After(grace):
	}
	p.inbox.close()
	p.closePipes()
	return byItself
}

// Word is bytes as one word of a line.
func Word(data []byte) string { return cmp.Or(fmt.Sprintf("%x", data), noData) }

func quoteAll(words []string) string {
	return `"` + strings.Join(words, `" or "`) + `"`
}

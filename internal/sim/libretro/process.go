package libretro

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// process is a running host. Its errors read as the rest of a sentence that
// begins with the core.
type process struct {
	command *exec.Cmd
	pipe    *host.Pipe
	shared  []byte
	output  tail
	timeout time.Duration
	// steps is odd during a call.
	steps atomic.Uint64
	hung  atomic.Bool
	// dead is why the host takes no more calls.
	dead error
	// ended is closed once the process is gone and its output is read.
	ended chan struct{}
	// undo releases what the process holds, last first.
	undo []func() error
}

func startProcess(timeout time.Duration) (_ *process, err error) {
	p := &process{timeout: timeout, ended: make(chan struct{})}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("cannot be given a process: %w", err), p.close())
		}
	}()
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "snesbench-core-")
	if err != nil {
		return nil, err
	}
	p.undo = append(p.undo, func() error { return os.RemoveAll(scratch) })
	p.command = exec.Command(self, host.Argument)
	// Go's own stacks say nothing of a crash in the core.
	p.command.Env = append(os.Environ(), "GOTRACEBACK=none")
	p.command.Stdout, p.command.Stderr, p.command.WaitDelay = &p.output, &p.output, time.Second
	theirs, err := p.connect(scratch)
	for _, file := range theirs {
		defer file.Close()
	}
	if err != nil {
		return nil, err
	}
	for _, file := range theirs {
		handle, err := host.Inherit(p.command, file)
		if err != nil {
			return nil, err
		}
		p.command.Args = append(p.command.Args, fmt.Sprint(handle))
	}
	p.command.Args = append(p.command.Args, scratch)
	if _, err := p.command.StdinPipe(); err != nil { // the host ends when this closes
		return nil, err
	}
	if err := host.StartProcess(p.command); err != nil {
		return nil, err
	}
	p.undo = append(p.undo, func() error { p.kill(); return nil })
	go func() {
		_ = p.command.Wait() // ProcessState has the cause
		close(p.ended)
	}()
	go p.watch()
	return p, nil
}

// connect makes the two pipes and the picture's file, and returns the host's ends.
func (p *process) connect(scratch string) (theirs []*os.File, err error) {
	hostReads, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	theirs, p.undo = append(theirs, hostReads), append(p.undo, requests.Close)
	replies, hostWrites, err := os.Pipe()
	if err != nil {
		return theirs, err
	}
	theirs, p.undo = append(theirs, hostWrites), append(p.undo, replies.Close)
	replies.Fd() // makes reads block, which wakes the caller sooner than Go's poller
	p.pipe = host.NewPipe(replies, requests)
	picture, err := os.Create(filepath.Join(scratch, ".picture"))
	if err != nil {
		return theirs, err
	}
	theirs = append(theirs, picture)
	if err := picture.Truncate(host.PictureBytes); err != nil {
		return theirs, err
	}
	shared, unmap, err := host.MapPicture(picture)
	if err == nil {
		p.shared, p.undo = shared, append(p.undo, unmap)
	}
	return theirs, err
}

// watch kills a host that stays in one call for the whole time-out. Counting
// looks costs a call nothing, and a suspended laptop is not taken for a hang.
func (p *process) watch() {
	const looks = 10
	ticker := time.NewTicker(max(p.timeout/looks, time.Millisecond))
	defer ticker.Stop()
	var seen uint64
	for stuck := 0; stuck < looks; {
		select {
		case <-p.ended:
			return
		case <-ticker.C:
		}
		if now := p.steps.Load(); now == seen && now%2 == 1 {
			stuck++
		} else {
			seen, stuck = now, 0
		}
	}
	p.hung.Store(true)
	p.kill()
}

// kill does not unload the core: it has nothing to save, and the threads of
// some do not survive their exit handlers.
func (p *process) kill() {
	_ = p.command.Process.Kill() // it may have ended already
	<-p.ended
}

func (p *process) call(request *host.Request, reply *host.Reply) error {
	if p.dead != nil {
		*reply = host.Reply{}
		return p.dead
	}
	p.steps.Add(1)
	defer p.steps.Add(1)
	if p.pipe.Call(request, reply) != nil {
		*reply, p.dead = host.Reply{}, p.autopsy()
		return p.dead
	}
	if reply.Failure != "" {
		return errors.New(reply.Failure)
	}
	return nil
}

// signalLine is how Go reports a fault in C code.
var signalLine = regexp.MustCompile(`(?m)^(SIG[A-Z]+: .*|fatal error: .*|Exception 0x[0-9a-f]+)`)

func (p *process) autopsy() error {
	select {
	case <-p.ended:
	case <-time.After(time.Second): // it broke the pipe and lives on
		p.kill()
	}
	said := p.output.String()
	if p.hung.Load() {
		return fmt.Errorf("hung: no answer in %v (--core-timeout allows more)%s", p.timeout, lastWords(said))
	}
	cause := p.command.ProcessState.String()
	if at := signalLine.FindStringIndex(said); at != nil {
		cause, said = said[at[0]:at[1]], said[:at[0]]
	}
	return fmt.Errorf("crashed (%s)%s", cause, lastWords(said))
}

// explain ends a host that refused to start, and adds what the core printed.
func (p *process) explain(refusal error) error {
	if p.dead != nil {
		return refusal
	}
	p.kill()
	return fmt.Errorf("%w%s", refusal, lastWords(p.output.String()))
}

func (p *process) close() (err error) {
	for len(p.undo) > 0 {
		last := len(p.undo) - 1
		err, p.undo = errors.Join(err, p.undo[last]()), p.undo[:last]
	}
	p.dead, p.shared = errors.New("is closed"), nil
	return err
}

func lastWords(output string) string {
	const kept = 5
	lines := strings.FieldsFunc(strings.ToValidUTF8(output, "?"), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) == 0 {
		return ""
	}
	return "\nit last said:\n  " + strings.Join(lines[max(len(lines)-kept, 0):], "\n  ")
}

// tail keeps the end of what a core prints.
type tail struct {
	lock sync.Mutex
	text []byte
}

const tailBytes = 16 << 10

func (t *tail) Write(data []byte) (int, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(len(t.text)-tailBytes, 0):]
	return len(data), nil
}

func (t *tail) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return string(t.text)
}

package libretro

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// process is a running host. Its errors read as the rest of a sentence that
// begins with the core.
type process struct {
	command  *exec.Cmd
	pipe     *host.Pipe
	shared   []byte
	output   program.Tail
	timeout  time.Duration
	watchdog program.Watchdog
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
	go p.watchdog.Watch(timeout, p.ended, p.kill)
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
	p.watchdog.Enter()
	defer p.watchdog.Leave()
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
	if p.watchdog.Fired() {
		return fmt.Errorf("hung: no answer in %v (--core-timeout allows more)%s", p.timeout, program.LastWords(said))
	}
	cause := p.command.ProcessState.String()
	if at := signalLine.FindStringIndex(said); at != nil {
		cause, said = said[at[0]:at[1]], said[:at[0]]
	}
	return fmt.Errorf("crashed (%s)%s", cause, program.LastWords(said))
}

// explain ends a host that refused to start, and adds what the core printed.
func (p *process) explain(refusal error) error {
	if p.dead != nil {
		return refusal
	}
	p.kill()
	return fmt.Errorf("%w%s", refusal, program.LastWords(p.output.String()))
}

func (p *process) close() (err error) {
	for len(p.undo) > 0 {
		last := len(p.undo) - 1
		err, p.undo = errors.Join(err, p.undo[last]()), p.undo[:last]
	}
	p.dead, p.shared = errors.New("is closed"), nil
	return err
}

package host

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"
)

// ServeIfAsked turns this process into a host, never to return, if it was
// started as one. A program that opens cores calls it first thing.
func ServeIfAsked() {
	const handles = 3
	if len(os.Args) != 2+handles+1 || os.Args[1] != Argument {
		return
	}
	var files [handles]*os.File
	for i := range files {
		handle, _ := strconv.ParseUint(os.Args[2+i], 10, 64) // a bad one fails at its first use
		files[i] = os.NewFile(uintptr(handle), "host")
	}
	scratch := os.Args[2+handles]
	// Ctrl-C and a hang-up reach the whole process group, and are the parent's to handle.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		// Standard input closes when the parent dies, even if the core has hung.
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = os.RemoveAll(scratch)
		os.Exit(0)
	}()
	// Cores such as bsnes call back from stacks of their own making, which Go
	// accepts only on a thread that it did not start.
	served := make(chan error)
	err := startThread(callback(func(uintptr) uintptr {
		sleepPrecisely()
		served <- serve(files[0], files[1], files[2], scratch)
		return 0
	}))
	if err == nil {
		err = <-served
	}
	_ = os.RemoveAll(scratch)
	if !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(1)
}

func serve(in io.Reader, out io.Writer, picture *os.File, scratch string) error {
	shared, _, err := MapPicture(picture)
	if err != nil {
		return err
	}
	h := &host{scratch: scratch, media: media{shared: shared}}
	pipe := NewPipe(in, out)
	var (
		request Request
		reply   Reply
	)
	for {
		if err := pipe.readRequest(&request); err != nil {
			return err
		}
		reply = Reply{Outcomes: reply.Outcomes[:0]}
		if err := h.answer(&request, &reply); err != nil {
			reply.Failure = err.Error()
		}
		reply.StateSize, reply.Timing, reply.AskedPads = h.stateSize, h.timing, h.askedPads
		if err := pipe.writeReply(&reply); err != nil {
			return err
		}
	}
}

func (h *host) answer(request *Request, reply *Reply) (err error) {
	switch request.Verb {
	case Open:
		reply.Library, err = h.open(request.Name, *request.Setup)
	case Start:
		reply.Started, err = h.start(request.Name, request.Data, request.TwoPorts)
	case Run:
		err = h.run(request.Ops, request.Rows, reply)
	case Export:
		var s *snapshot
		if s, err = h.at(request.Number, request.use()); err == nil {
			reply.Data, reply.RAM, reply.Tailored = s.state, s.ram, s.tailored
		}
	case Import:
		err = h.importState(request.Data, request.use())
	case Read:
		reply.Data = h.core.memory(request.Number)
	case Write:
		err = h.write(request.Number, request.Data)
	case Flip:
		err = h.flip(request.Number, request.Offset, request.Bit)
	case SetRules:
		h.setup.CoreSettings = request.Setup.CoreSettings
	}
	return err
}

package env

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
)

// hello is the first message.
type hello struct {
	Protocol   int             `json:"protocol"`
	Game       sim.Description `json:"game"`
	Players    int             `json:"players"`
	InputBytes int             `json:"input_bytes"`
	FPS        int             `json:"fps"`
	Agents     []int           `json:"agents"`
	Shape      []int           `json:"shape"`
	Variables  []string        `json:"variables"`
	Actions    [][]uint16      `json:"actions"`
}

type server struct {
	*Environment
	out      io.Writer
	machines []*machine
	orders   []order
	// busy is held while a request is served, and for good once the machines are closed.
	busy sync.Mutex
}

// Serve answers requests until they end, the context does, or the process that started this one does.
func (e *Environment) Serve(ctx context.Context, requests io.Reader, answers io.Writer) (err error) {
	s := &server{Environment: e, out: answers, orders: make([]order, e.Machines)}
	for i := range e.Machines {
		s.machines = append(s.machines, &machine{Environment: e, number: i})
	}
	if err := s.greet(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() { cancel(s.answerAll(ctx, bufio.NewReader(requests))) }()
	awaitParent(ctx)
	cancel(errOrphaned)
	if errors.Is(context.Cause(ctx), errOrphaned) {
		// A fork of the parent may hold the pipe open and never read, which would block an answer for ever.
		time.AfterFunc(orphanPatience, func() { os.Exit(1) })
	}
	s.busy.Lock()
	for _, m := range s.machines {
		m.abandon()
	}
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

var errOrphaned = errors.New("the program that started this one has ended")

const (
	parentPoll     = 250 * time.Millisecond
	orphanPatience = 5 * time.Second
)

// awaitParent returns when the context or the parent has ended. The end of the
// requests does not tell of the parent in the middle of a long one.
func awaitParent(ctx context.Context) {
	poll := time.NewTicker(parentPoll)
	defer poll.Stop()
	for parent := os.Getppid(); parent == os.Getppid() && ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-poll.C:
		}
	}
}

func (s *server) greet() error {
	var messages []byte
	for _, warning := range s.warnings() {
		messages = appendMessage(messages, answerWarning, []byte(warning))
	}
	game := s.Match.Game
	text, err := json.Marshal(hello{
		protocol, game.Description, game.Players(), game.Description.InputBytes(), game.NominalFPS(),
		s.Agents, s.observer.shape, append([]string{}, s.scenario.Names...), append([][]uint16{}, s.scenario.Actions...),
	})
	if err == nil {
		_, err = s.out.Write(appendMessage(messages, answerHello, text))
	}
	return err
}

func (s *server) answerAll(ctx context.Context, requests io.Reader) (err error) {
	var body []byte
	for err == nil {
		var kind byte
		if kind, body, err = readRequest(requests, body); err != nil {
			break
		}
		s.busy.Lock()
		if kind == requestOrders {
			err = s.giveOrders(ctx, body)
		} else {
			_, err = s.out.Write(s.answerJSON(ctx, body))
		}
		s.busy.Unlock()
	}
	return err
}

// giveOrders runs the machines on every core. Their answers go out in order, each
// as soon as it can, so that the client reads while the others run.
func (s *server) giveOrders(ctx context.Context, body []byte) (err error) {
	if err := decodeOrders(s.orders, body); err != nil {
		return err
	}
	var sending sync.Mutex
	done, sent := make([]bool, len(s.machines)), 0
	s.onEveryCore(func(i int) {
		if m := s.machines[i]; s.orders[i].kind != orderNone {
			m.obey(ctx, s.orders[i])
		}
		sending.Lock()
		defer sending.Unlock()
		for done[i] = true; sent < len(done) && done[sent]; sent++ {
			if s.orders[sent].kind != orderNone && err == nil {
				_, err = s.out.Write(s.machines[sent].answer)
			}
		}
	})
	return err
}

// onEveryCore does the work of each machine, and some of it on the caller's goroutine.
func (s *server) onEveryCore(work func(machine int)) {
	var next atomic.Int64
	worker := func() {
		for i := int(next.Add(1)) - 1; i < len(s.machines); i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(s.machines)) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
}

func (s *server) finishAll(ctx context.Context) error {
	failures := make([]error, len(s.machines))
	s.onEveryCore(func(i int) { failures[i] = s.machines[i].finish(ctx) })
	return cmp.Or(failures...)
}

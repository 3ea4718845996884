// Package far plays the other side of a match on another machine, through ssh.
// The near side writes an Order to the far side's standard input, and keeps that
// open for as long as it wants the match. The far side answers on its standard
// output with its port, and in the end with its run folder as a tar archive.
package far

import (
	"archive/tar"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/session/udp"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
)

const (
	// Flag makes `snesbench peer` a far side.
	Flag = "far-side"
	// orderFormat rises when a far side would misread an Order.
	orderFormat = 1
	// readyMark starts the line with the port. A login script may print others before it.
	readyMark = "snesbench far side on port "
)

// Order is all that the far side needs but a ROM and a core, which it must have.
type Order struct {
	Spec      spec.Spec        `json:"-"`
	Start     sim.Start        `json:"start"`
	Recording *input.Recording `json:"recording,omitempty"`
	// Source has the paths on the far machine.
	Source sim.Source `json:"source"`
	Player int        `json:"player"`
	// Target is where the near side will send. Port 0 asks for a free one.
	Target netip.AddrPort `json:"target"`
	Wait   time.Duration  `json:"wait_ns"`
}

// envelope is an Order as it travels. It is the only place where a key is text.
type envelope struct {
	Format int             `json:"format"`
	Key    string          `json:"key"`
	Spec   json.RawMessage `json:"spec"`
	Order
}

// Serve is the far side. It hosts the match that it is told to, and keeps no file.
func Serve(ctx context.Context, orders io.Reader, out io.Writer, notify func(line string)) error {
	var e envelope
	if err := json.NewDecoder(orders).Decode(&e); err != nil {
		return fmt.Errorf("cannot read the match from standard input, where `peer --ssh` puts it: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, orders) // however it ends, the near side is gone
		cancel()
	}()
	job, err := e.job()
	if err != nil {
		return err
	}
	if job.Folder, err = os.MkdirTemp("", "snesbench-far-"); err != nil {
		return err
	}
	defer os.RemoveAll(job.Folder)
	if job.Conn, err = udp.Listen(e.address(os.Getenv("SSH_CONNECTION"))); err != nil {
		return fmt.Errorf("%w: name another port with --connect HOST:PORT", err)
	}
	job.Notify = notify
	job.Ready = func() {
		address, _ := netip.ParseAddrPort(job.Conn.LocalAddr().String())
		fmt.Fprintf(out, "\n%s%d\n", readyMark, address.Port())
	}
	result, err := udp.Run(ctx, job)
	for _, warning := range result.Afterwards {
		notify("warning: " + warning)
	}
	if errors.Is(err, context.Canceled) {
		return nil // no match began, and the near side knows why
	}
	archive := tar.NewWriter(out)
	return cmp.Or(err, archive.AddFS(os.DirFS(job.Folder)), archive.Close())
}

func (e *envelope) job() (job udp.Job, err error) {
	if e.Format != orderFormat {
		return job, fmt.Errorf("this snesbench takes orders of format %d, not %d: install the same version on both machines", orderFormat, e.Format)
	}
	s, err := spec.Decode(e.Spec)
	if err != nil {
		return job, err
	}
	game, err := games.Reopen(s.Game, e.Source, e.Start)
	if mismatch, ok := errors.AsType[*sim.MismatchError](err); ok && mismatch.What == sim.RevisionMismatch {
		return job, fmt.Errorf("the machine revision is %s on this machine and %s on yours: install the same version on both", mismatch.Ours, mismatch.Theirs)
	} else if err != nil && e.Source.ROM != "" {
		return job, fmt.Errorf("%w: this machine needs its own copy of the game, at the same path or at --ssh-rom, --ssh-firmware and --ssh-core", err)
	} else if err != nil {
		return job, err
	}
	s.Game = game.Description // its build of a core is its own
	job = udp.Job{Job: session.Job{Job: spec.Job{Spec: s, Game: game, Recording: e.Recording}}, Player: e.Player, Wait: e.Wait}
	job.Key, err = udp.ParseKey(e.Key)
	return job, err
}

// address is every address of the machine, since a cloud's public one is often
// none of them. For a target on loopback it is only the one that ssh came to.
func (o *Order) address(sshConnection string) udp.Address {
	address := udp.Address{Port: o.Target.Port()}
	if o.Target.Addr().IsLoopback() {
		address.Host = o.Target.Addr().String()
		const serverField = 2
		if fields := strings.Fields(sshConnection); len(fields) > serverField {
			if server, err := netip.ParseAddr(fields[serverField]); err == nil && !server.IsLoopback() {
				address.Host = server.String()
			}
		}
	}
	return address
}

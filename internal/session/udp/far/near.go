package far

import (
	"archive/tar"
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/session/udp"
	"github.com/snesbench/snesbench/internal/store/rundir"
)

const (
	// patience is how long a far side that should be ending may stay silent.
	patience = 15 * time.Second
	// The most that is taken of a login script's output, and of a run folder.
	maxBanner = files.MiB
	maxFolder = 16 << 30
)

// SSH says how to reach a machine.
type SSH struct {
	// Command is ssh with its options, as a shell reads them.
	Command string
	Host    string
	// Program is snesbench on that machine.
	Program string
}

func (s SSH) command(ctx context.Context, args ...string) *exec.Cmd {
	// ssh keeps SIGINT ignored, so that Ctrl-C ends the match and still brings the log back.
	words := []string{"sh", "-c", `trap "" INT; exec ` + s.Command + ` "$@"`, "sh"}
	if runtime.GOOS == "windows" {
		words = strings.Fields(s.Command)
	}
	cmd := exec.CommandContext(ctx, words[0], append(words[1:], args...)...)
	cmd.WaitDelay = time.Second // a master connection outlives ssh, with its pipes
	return cmd
}

// HostName is the machine behind an alias of ssh's configuration, or else Host without its user.
func (s SSH) HostName(ctx context.Context) string {
	config, _ := s.command(ctx, "-G", s.Host).Output() // only OpenSSH has -G
	for line := range strings.Lines(string(config)) {
		if name, found := strings.CutPrefix(line, "hostname "); found {
			return strings.TrimSpace(name)
		}
	}
	return s.Host[strings.LastIndex(s.Host, "@")+1:]
}

// remoteCommand holds no text of the user's but the program's path.
func (s SSH) remoteCommand() string {
	program := shellescape.Quote(s.Program)
	if inHome, found := strings.CutPrefix(s.Program, "~/"); found {
		program = "~/" + shellescape.Quote(inHome)
	}
	return program + " peer --" + Flag
}

// Side is a far side that is listening. Call Collect or Stop.
type Side struct {
	Address netip.AddrPort
	Key     udp.Key

	ssh    SSH
	cmd    *exec.Cmd
	kill   context.CancelFunc
	orders io.WriteCloser
	out    *bufio.Reader
	relay  *relay
}

// Start gives the order to a new far side, with a new key. notify gets what ssh
// and that side say, from another goroutine.
func (s SSH) Start(ctx context.Context, order Order, notify func(line string)) (*Side, error) {
	e := envelope{Format: orderFormat, Key: udp.NewKeyText(), Order: order}
	header, err := order.Spec.Header(0)
	side := &Side{ssh: s, relay: &relay{notify: func(line string) { notify(s.Host + ": " + line) }}}
	if e.Spec = header.Config; err == nil {
		side.Key, err = udp.ParseKey(e.Key)
	}
	if err == nil {
		err = side.launch(ctx)
	}
	if err != nil {
		return nil, err
	}
	go func() { _ = json.NewEncoder(side.orders).Encode(e) }() // a side that does not read it says why
	keep := context.AfterFunc(ctx, side.kill)
	port, ready := side.readPort()
	if keep(); !ready {
		return nil, cmp.Or(side.whyNotReady(ctx), errors.New(s.Host+" ended without starting snesbench: check --ssh-command and --ssh-program"))
	}
	side.Address = netip.AddrPortFrom(order.Target.Addr(), port)
	return side, nil
}

func (s *Side) launch(ctx context.Context) (err error) {
	ctx, s.kill = context.WithCancel(context.WithoutCancel(ctx))
	s.cmd = s.ssh.command(ctx, s.ssh.Host, s.ssh.remoteCommand())
	s.cmd.Stderr = s.relay
	if s.orders, err = s.cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := s.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	s.out = bufio.NewReader(out)
	context.AfterFunc(ctx, func() { _ = out.Close() }) // a child of the command may hold the other end
	if err := s.cmd.Start(); err != nil {
		return fmt.Errorf("cannot run %s: %w", s.ssh.Command, err)
	}
	return nil
}

func (s *Side) readPort() (port uint16, ready bool) {
	for read := 0; read < maxBanner; {
		line, err := s.out.ReadSlice('\n')
		if text, found := strings.CutPrefix(string(line), readyMark); found {
			number, err := strconv.ParseUint(strings.TrimSpace(text), 10, 16)
			return uint16(number), err == nil
		}
		if read += len(line); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
	}
	return 0, false
}

func (s *Side) whyNotReady(ctx context.Context) error {
	const usage, cannotRun, notFound, sshFailed = 2, 126, 127, 255
	err, host := s.Stop(), s.ssh.Host
	switch status := s.cmd.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case status == usage && strings.Contains(s.relay.recent, Flag):
		return fmt.Errorf("the snesbench on %s is an earlier revision, without --ssh: install this one there", host)
	case (status == notFound || status == cannotRun) && strings.Contains(s.relay.recent, s.ssh.Program):
		return fmt.Errorf("%s cannot run %s: install snesbench there, or give its path with --ssh-program", host, s.ssh.Program)
	case status == notFound, status == cannotRun, status == sshFailed:
		return fmt.Errorf("cannot log in to %s: make `%s %s` work, with any options in --ssh-command", host, s.ssh.Command, host)
	case err != nil:
		return fmt.Errorf("%s could not start its side of the match (%w)", host, err)
	}
	return nil
}

// Stop ends the far side, and waits until ssh has.
func (s *Side) Stop() error {
	defer s.kill()
	defer time.AfterFunc(patience, s.kill).Stop()
	_ = s.orders.Close() // it may have ended already
	_, _ = io.Copy(io.Discard, s.out)
	err := s.cmd.Wait()
	s.relay.flush()
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// Collect puts the far side's run in a folder, whole or not at all, in place of
// any run there. That side ends by itself within timeout of the near one.
func (s *Side) Collect(folder string, timeout time.Duration) error {
	silence := time.AfterFunc(timeout+patience, s.kill)
	defer silence.Stop()
	staged := files.Staged{Replace: true}
	defer staged.Discard()
	names, err := unpack(io.LimitReader(watched{s.out, silence}, maxFolder), folder, &staged)
	if err = errors.Join(err, s.Stop()); err == nil && !slices.Contains(names, rundir.Summary) {
		err = errors.New("it sent no summary")
	}
	older, listErr := rundir.OwnFiles(folder)
	for _, name := range older {
		if !slices.Contains(names, name) {
			err = cmp.Or(err, staged.Remove(filepath.Join(folder, name)))
		}
	}
	if err = cmp.Or(err, listErr); err == nil {
		_, err = staged.Commit()
	}
	if err != nil {
		return fmt.Errorf("cannot bring back the run of %s: %w", s.ssh.Host, err)
	}
	return nil
}

// unpack takes only plain files with the names that a run has.
func unpack(from io.Reader, folder string, staged *files.Staged) (names []string, _ error) {
	for archive := tar.NewReader(from); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return names, nil
		} else if err != nil {
			return nil, err
		}
		name := entry.Name
		known := rundir.IsState(name) || slices.Contains([]string{rundir.Events, rundir.Timings, rundir.Summary}, name)
		if !known || entry.Typeflag != tar.TypeReg || entry.Size > maxFolder || slices.Contains(names, name) {
			return nil, fmt.Errorf("it sent %q, which is no part of a run", name)
		}
		out, err := staged.Create(filepath.Join(folder, name))
		if err == nil {
			_, err = io.Copy(out, archive)
		}
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
}

// watched puts a timer off for as long as bytes come.
type watched struct {
	io.Reader
	silence *time.Timer
}

func (w watched) Read(into []byte) (int, error) {
	n, err := w.Reader.Read(into)
	w.silence.Reset(patience)
	return n, err
}

// relay passes the far machine's standard error on, a harmless line at a time.
type relay struct {
	notify func(line string)
	// partial is the line so far, and recent the end of all that came.
	partial, recent string
}

func (r *relay) Write(data []byte) (int, error) {
	const longest = 4096
	r.recent += string(data)
	r.recent = r.recent[max(len(r.recent)-longest, 0):]
	for line := range strings.Lines(string(data)) {
		if r.partial += line; strings.HasSuffix(line, "\n") || len(r.partial) > longest {
			r.flush()
		}
	}
	return len(data), nil
}

func (r *relay) flush() {
	if line := strings.TrimSpace(r.partial); line != "" {
		r.notify(udp.Printable(line))
	}
	r.partial = ""
}

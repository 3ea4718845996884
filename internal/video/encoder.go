package video

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	// complaintBytes is how much of what ffmpeg says is kept.
	complaintBytes = 2000
	// killDelay bounds the wait for the pipes of an ffmpeg that has ended.
	killDelay = time.Second
	// signalGrace lets a Ctrl-C that reached ffmpeg first reach the context too.
	signalGrace = 50 * time.Millisecond
)

// encoder is ffmpeg at work in a temporary folder beside the video's path, so
// that a failure leaves no half a file, and spares one that was there.
type encoder struct {
	ctx     context.Context
	stop    context.CancelFunc
	program string
	format  format
	path    string
	folder  string

	running   *exec.Cmd
	pipe      io.WriteCloser
	complaint complaint
}

func startEncoder(ctx context.Context, path string, f format) (_ *encoder, err error) {
	e := &encoder{format: f, path: path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		e.path = target
	}
	if e.program, err = findFFmpeg(); err != nil {
		return nil, err
	}
	if e.folder, err = os.MkdirTemp(filepath.Dir(e.path), ".snesbench-video-"); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	e.ctx, e.stop = context.WithCancel(ctx)
	command := e.command(f.piped())
	if e.pipe, err = command.StdinPipe(); err == nil {
		err = e.start(command)
	}
	if err != nil {
		return nil, errors.Join(err, e.close())
	}
	return e, nil
}

func (e *encoder) command(args []string) *exec.Cmd {
	command := exec.CommandContext(e.ctx, e.program, append([]string{"-hide_banner", "-nostdin", "-loglevel", "error"}, args...)...)
	command.Dir, command.Stderr, command.WaitDelay = e.folder, &e.complaint, killDelay
	return command
}

func (e *encoder) start(command *exec.Cmd) error {
	if err := command.Start(); err != nil {
		return fmt.Errorf("cannot start ffmpeg: %w", err)
	}
	e.running = command
	return nil
}

// Write passes bytes to ffmpeg. If it has gone, the error is its own.
func (e *encoder) Write(data []byte) (int, error) {
	n, err := e.pipe.Write(data)
	if err != nil && e.running != nil {
		if err = e.wait(); err == nil {
			err = e.failure(errors.New("it stopped reading"))
		}
	}
	return n, err
}

func (e *encoder) wait() error {
	err := e.running.Wait()
	if e.running = nil; err != nil {
		return e.failure(err)
	}
	return nil
}

func (e *encoder) failure(cause error) error {
	select {
	case <-e.ctx.Done():
		return e.ctx.Err()
	case <-time.After(signalGrace):
	}
	said := strings.TrimSpace(string(e.complaint))
	if said != "" {
		said = ":\n" + said
	}
	if strings.Contains(said, "Unknown encoder") || strings.Contains(said, "Unrecognized option") {
		said += "\nInstall an ffmpeg that has the encoder, or choose another of .mp4, .webm and .gif."
	}
	return fmt.Errorf("ffmpeg failed to make %s (%w)%s", e.path, cause, said)
}

func (e *encoder) finish() error {
	if err := e.pipe.Close(); err != nil {
		return err
	}
	if err := e.wait(); err != nil {
		return err
	}
	if e.format.then != nil {
		if err := e.start(e.command(e.format.then)); err != nil {
			return err
		}
		if err := e.wait(); err != nil {
			return err
		}
	}
	made := filepath.Join(e.folder, finishedFile)
	if info, err := os.Stat(made); err != nil || info.Size() == 0 {
		return e.failure(errors.New("it wrote nothing"))
	}
	return os.Rename(made, e.path)
}

func (e *encoder) close() error {
	e.stop()
	if e.running != nil {
		_ = e.running.Wait() // it was just killed
		e.running = nil
	}
	return os.RemoveAll(e.folder)
}

// complaint keeps the start of what ffmpeg says, which names the cause.
type complaint []byte

func (c *complaint) Write(data []byte) (int, error) {
	*c = append(*c, data[:min(len(data), complaintBytes-len(*c))]...)
	return len(data), nil
}

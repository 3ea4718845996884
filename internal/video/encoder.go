package video

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/files"
)

const (
	// complaintBytes is how much of what ffmpeg says is kept.
	complaintBytes = 2000
	// killDelay bounds the wait for the pipes of an ffmpeg that has ended.
	killDelay = time.Second
	// signalGrace lets a Ctrl-C that reached ffmpeg first reach the context too.
	signalGrace = 50 * time.Millisecond
)

// diskComplaint finds the failure to write that some versions of ffmpeg report, and then exit with 0.
var diskComplaint = regexp.MustCompile(`(?i)error (writing|closing)|no space left|quota exceeded|file too large`)

// encoder is ffmpeg at work in a temporary folder beside the video's path.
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
	if e.program, err = findFFmpeg(); err != nil {
		return nil, err
	}
	if e.folder, err = os.MkdirTemp(filepath.Dir(files.Resolve(path)), ".snesbench-video-"); err != nil {
		return nil, files.Blame(path, err)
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
	keepFromTerminal(command)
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
	if e.running = nil; err == nil && diskComplaint.Match(e.complaint) {
		err = errors.New("it could not write all of it")
	}
	if err != nil {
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
	said := strings.ReplaceAll(strings.TrimSpace(string(e.complaint)), " "+finishedFile+":", " "+e.path+":")
	if said != "" {
		said = ":\n" + said
	}
	if strings.Contains(said, "Unknown encoder") || strings.Contains(said, "Unrecognized option") {
		said += "\nInstall an ffmpeg that has the encoder, or choose another of .mp4, .webm and .gif."
	}
	return fmt.Errorf("ffmpeg failed to make %s (%w)%s", e.path, cause, said)
}

// finish copies the video to out, once it is known to be whole.
func (e *encoder) finish(out io.Writer) error {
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
	for name, whole := range e.format.whole {
		err := e.read(name, func(file *io.SectionReader) error {
			if !whole(file) {
				return io.ErrUnexpectedEOF
			}
			return nil
		})
		if err != nil {
			return e.failure(errors.New("what it wrote is missing or cut short: is the disk full?"))
		}
	}
	return e.read(finishedFile, func(file *io.SectionReader) error {
		_, err := io.Copy(out, file)
		return err
	})
}

func (e *encoder) read(name string, use func(*io.SectionReader) error) error {
	file, err := os.Open(filepath.Join(e.folder, name))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, info.Size()))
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

package program

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"
)

// An Error is the failure of a program.
type Error struct {
	Role    Role
	Command string
	// Cause reads as the rest of a sentence that begins with the program.
	Cause error
	// Stderr is the end of what it wrote to its standard error.
	Stderr string
}

func (e *Error) Error() string {
	return fmt.Sprintf("the %s `%s` %v%s", e.Role, e.Command, e.Cause, LastWords(e.Stderr))
}

func (e *Error) Unwrap() error { return e.Cause }

var quotedCommand = regexp.MustCompile(fmt.Sprintf("(?s)(the (?:%s|%s|%s)) `.*?` ", Game, Predictor, Netcode))

// WithoutCommands takes the command out of each Error in a text.
func WithoutCommands(text string) string { return quotedCommand.ReplaceAllString(text, "$1 ") }

// ErrHung is in the failure of a program that gave no answer in time.
var ErrHung = errors.New("hung")

var errBrokenInput = errors.New("closed its standard input")

func (p *Process) blame(cause error) error {
	return &Error{Role: p.config.Role, Command: p.config.Command, Cause: cause, Stderr: p.stderr.String()}
}

// fail ends the program, and finds out why if all that we saw is a closed pipe.
func (p *Process) fail(cause error) error {
	if p.failure != nil {
		return p.failure
	}
	if errors.Is(cause, errBrokenInput) {
		cause = p.unreadComplaint()
	}
	gone := errors.Is(cause, errEnded) || errors.Is(cause, errBrokenInput)
	patience := time.Duration(0)
	if gone {
		patience = grace
	}
	switch byItself := p.bury(patience); {
	case gone && p.watchdog.Fired() && interruption.Err() != nil:
		cause = fmt.Errorf("%w, and was stopped at the interruption", ErrHung)
	case gone && p.watchdog.Fired():
		cause = fmt.Errorf("%w: no answer in %v (does it flush each answer? --program-timeout allows more)", ErrHung, p.config.Timeout)
	case gone && byItself && p.command.ProcessState.Success():
		cause = errors.New("ended before the lab had finished with it (exit status 0)")
	case gone && byItself:
		cause = fmt.Errorf("crashed (%s)", p.command.ProcessState)
	}
	p.failure = p.blame(cause)
	return p.failure
}

// unreadComplaint looks through the output of a program that takes no more input,
// for that says more than a broken pipe.
func (p *Process) unreadComplaint() error {
	flooded := p.inbox.hasFlooded()
	timer := time.AfterFunc(grace, p.inbox.close)
	defer timer.Stop()
	var first Line
	for {
		line, err := p.reader.next()
		switch {
		case err == nil && line.Verb == verbError:
			return complaint(line)
		case err == nil:
			if first.Verb == "" {
				first = line
			}
		case flooded && first.Verb == "":
			return errors.New("flooded its standard output: " + debugAdvice)
		case flooded:
			return fmt.Errorf("flooded its standard output with lines such as %s: %s", first.quoted(), debugAdvice)
		default:
			return errBrokenInput
		}
	}
}

// explainStart adds the usual causes to the system's word on a command.
func explainStart(name, dir string, err error) error {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(dir, name)
	}
	info, statErr := os.Stat(path)
	switch exists := statErr == nil; {
	case exists && info.IsDir():
		return fmt.Errorf("%s is a folder", name)
	case exists && (errors.Is(err, exec.ErrNotFound) || errors.Is(err, exec.ErrDot)):
		return fmt.Errorf("%s is not on the PATH: write ./%[1]s", name)
	case exists && errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%s is not executable: run chmod +x on it, or put its interpreter first", name)
	case exists && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOEXEC)):
		return fmt.Errorf("%s is not for this system, or its #! line is missing, wrong or ends in CRLF: put its interpreter first", name)
	case strings.Contains(name, "=") && errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("no shell runs the command: write env %s ...", name) //nolint:staticcheck // the dots are part of the example
	}
	return err
}

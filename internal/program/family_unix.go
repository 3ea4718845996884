//go:build unix

package program

import (
	"errors"
	"fmt"
	"os/exec"
	"syscall"

	"github.com/mattn/go-shellwords"
)

func split(command string) ([]string, error) {
	parser := &shellwords.Parser{}
	words, err := parser.Parse(command)
	switch {
	case err != nil:
		return nil, errors.New("the command has an open quote, or a bracket outside quotes")
	case parser.Position >= 0:
		return nil, errors.New("no shell runs the command: for a pipe, a list or a redirection, write sh -c '...'")
	}
	return words, nil
}

// A family is a program and all that it starts: here, a process group. Its leader
// is a shell that kills the group when its input closes, as it does however we die.
type family struct{ guard *exec.Cmd }

func startFamily(command *exec.Cmd) (*family, error) {
	// A group that is orphaned while a member is stopped gets a SIGHUP.
	guard := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("no shell to watch over it: %v", err) //nolint:errorlint // not to be taken for the command's own error
	}
	f := &family{guard}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := command.Start(); err != nil {
		f.end()
		return nil, err
	}
	return f, nil
}

// end kills every member. The group's number is ours until the guard is waited for.
func (f *family) end() {
	_ = syscall.Kill(-f.guard.Process.Pid, syscall.SIGKILL)
	_ = f.guard.Wait()
}

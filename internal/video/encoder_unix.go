//go:build unix

package video

import (
	"os/exec"
	"syscall"
)

// keepFromTerminal leaves it to us what Ctrl-C means, since a play by hand then finishes its film.
func keepFromTerminal(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

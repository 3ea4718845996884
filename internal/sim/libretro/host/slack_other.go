//go:build !linux

package host

import "os/exec"

// StartProcess starts a command that is to be a host.
func StartProcess(command *exec.Cmd) error { return command.Start() }

func sleepPrecisely() {}

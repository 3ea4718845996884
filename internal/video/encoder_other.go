//go:build !unix

package video

import "os/exec"

func keepFromTerminal(*exec.Cmd) {}

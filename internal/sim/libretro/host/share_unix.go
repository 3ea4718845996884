//go:build unix

package host

import (
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// MapPicture maps the file of PictureBytes that both processes share.
func MapPicture(file *os.File) (memory []byte, unmap func() error, err error) {
	memory, err = unix.Mmap(int(file.Fd()), 0, PictureBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	return memory, func() error { return unix.Munmap(memory) }, err
}

// Inherit passes a file to a command, and returns its handle there.
func Inherit(command *exec.Cmd, file *os.File) (uintptr, error) {
	command.ExtraFiles = append(command.ExtraFiles, file)
	return uintptr(unix.Stderr + len(command.ExtraFiles)), nil
}

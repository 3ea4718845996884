package host

import (
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// MapPicture maps the file of PictureBytes that both processes share.
func MapPicture(file *os.File) (memory []byte, unmap func() error, err error) {
	mapping, err := windows.CreateFileMapping(windows.Handle(file.Fd()), nil, windows.PAGE_READWRITE, 0, PictureBytes, nil)
	if err != nil {
		return nil, nil, err
	}
	defer windows.CloseHandle(mapping)
	view, err := windows.MapViewOfFile(mapping, windows.FILE_MAP_WRITE, 0, 0, PictureBytes)
	if err != nil {
		return nil, nil, err
	}
	return unsafe.Slice(bytePointer(view), PictureBytes), func() error { return windows.UnmapViewOfFile(view) }, nil
}

// Inherit passes a file to a command, and returns its handle there.
func Inherit(command *exec.Cmd, file *os.File) (uintptr, error) {
	if command.SysProcAttr == nil {
		command.SysProcAttr = &syscall.SysProcAttr{}
	}
	handle := file.Fd()
	command.SysProcAttr.AdditionalInheritedHandles = append(command.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(handle))
	return handle, windows.SetHandleInformation(windows.Handle(handle), windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT)
}

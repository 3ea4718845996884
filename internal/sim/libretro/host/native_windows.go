//go:build (amd64 || arm64) && !nocores

package host

import "golang.org/x/sys/windows"

func openLibrary(path string) (uintptr, error) {
	// The flag finds the core's own DLLs beside it.
	library, err := windows.LoadLibraryEx(path, 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return uintptr(library), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

// startThread runs a C function on a thread of the system's.
func startThread(function uintptr) error {
	thread, _, err := windows.NewLazySystemDLL("kernel32.dll").NewProc("CreateThread").Call(0, threadStackBytes, function, 0, 0, 0)
	if thread == 0 {
		return err
	}
	return nil
}

//go:build (amd64 || arm64) && (linux || darwin) && !android && !nocores

package host

import (
	"syscall"

	"github.com/ebitengine/purego"
)

func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

// startThread runs a C function on a thread of the C library's.
func startThread(function uintptr) error {
	// attributes has room for pthread_attr_t on every system.
	type attributes [16]uint64
	var (
		initAttributes func(*attributes) int32
		setStackSize   func(*attributes, uintptr) int32
		create         func(thread *uintptr, _ *attributes, function, argument uintptr) int32
	)
	purego.RegisterLibFunc(&initAttributes, purego.RTLD_DEFAULT, "pthread_attr_init")
	purego.RegisterLibFunc(&setStackSize, purego.RTLD_DEFAULT, "pthread_attr_setstacksize")
	purego.RegisterLibFunc(&create, purego.RTLD_DEFAULT, "pthread_create")
	wanted := new(attributes)
	initAttributes(wanted)
	setStackSize(wanted, threadStackBytes)
	if failure := create(new(uintptr), wanted, function, 0); failure != 0 {
		return syscall.Errno(failure)
	}
	return nil
}

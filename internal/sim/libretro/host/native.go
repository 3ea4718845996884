//go:build (amd64 || arm64) && (linux || darwin || windows) && !android && !nocores

package host

import "github.com/ebitengine/purego"

// Supported reports whether this build can load cores.
const Supported = true

// threadStackBytes is twice what a core may count on in a main thread on Linux.
const threadStackBytes = 16 << 20

// bindAddress makes *function call the C function at an address.
func bindAddress[Function any](function *Function, address uintptr) {
	purego.RegisterFunc(function, address)
}

// callback gives C a pointer to a function. Windows wants each to return one uintptr.
func callback[Function any](function Function) uintptr { return purego.NewCallback(function) }

// callAddress calls a C function that takes and returns nothing.
func callAddress(address uintptr) { purego.SyscallN(address) }

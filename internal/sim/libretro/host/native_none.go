//go:build !(amd64 || arm64) || !(linux || darwin || windows) || android || nocores

package host

import "errors"

// Supported reports whether this build can load cores. No library opens in one
// that cannot, so the other functions here are never reached.
const Supported = false

func openLibrary(string) (uintptr, error)          { return 0, errors.ErrUnsupported }
func findSymbol(uintptr, string) (uintptr, error)  { return 0, errors.ErrUnsupported }
func bindAddress[Function any](*Function, uintptr) {}
func callback[Function any](Function) uintptr      { return 0 }
func startThread(uintptr) error                    { return errors.ErrUnsupported }
func callAddress(uintptr)                          {}

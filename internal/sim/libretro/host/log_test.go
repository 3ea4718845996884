package host

import (
	"runtime"
	"testing"
	"unsafe"
)

func TestExpand(t *testing.T) {
	var pinned runtime.Pinner
	defer pinned.Unpin()
	name := cStrings{}.of("a.bios")
	pinned.Pin(name)
	arguments := []uintptr{uintptr(unsafe.Pointer(name)), 0xffffffff, 0xab}
	for format, want := range map[string]string{
		"%s: %d%%, %04x": "a.bios: -1%, 00ab",
		"%s %u %zu %s":   "a.bios 4294967295 171 %s",
		"%.2f then %s":   "%.2f then %s",
		"%*d then %s":    "%*d then %s",
	} {
		if got := expand(format, arguments); got != want {
			t.Errorf("%q gave %q, want %q", format, got, want)
		}
	}
}

//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../fast_avx2_amd64.s

var haveVectors = cpu.X86.HasAVX2

const paletteInRows = true

// dimAsm multiplies by level / 15 as a rounded 15-bit fraction, which is close
// enough to give the exact result for every channel.
func dimAsm(colours *Span, level, x0, x1 int) {
	dimAVX2(colours, uint16(level<<15/maxLevel), x0, x1)
}

//go:noescape
func dimAVX2(colours *Span, fraction uint16, x0, x1 int)

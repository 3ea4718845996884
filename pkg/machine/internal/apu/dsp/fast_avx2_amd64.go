//go:build !purego

package dsp

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../fast_avx2_amd64.s

var haveVectors = cpu.X86.HasAVX2

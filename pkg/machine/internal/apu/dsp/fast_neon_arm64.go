//go:build !purego

package dsp

// Every arm64 processor that Go runs on has NEON.
const haveVectors = true

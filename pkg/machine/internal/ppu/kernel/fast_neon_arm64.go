//go:build !purego

package kernel

// Every arm64 processor that Go runs on has NEON.
const haveVectors = true

const paletteInRows = false

// dimAsm is exact because it looks each channel up in dimGo's own table.
func dimAsm(colours *Span, level, x0, x1 int) { dimNEON(colours, &dimmed[level], x0, x1) }

//go:noescape
func dimNEON(colours *Span, table *[ChannelMask + 1]uint16, x0, x1 int)

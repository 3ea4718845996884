// Package pad names the bits of an input word. It imports nothing, so that the
// machine, the engine and the lab can all share it.
package pad

// The pad's buttons, in the order of the console's register $4218.
const (
	B      = 0x8000
	Y      = 0x4000
	Select = 0x2000
	Start  = 0x1000
	Up     = 0x0800
	Down   = 0x0400
	Left   = 0x0200
	Right  = 0x0100
	A      = 0x0080
	X      = 0x0040
	L      = 0x0020
	R      = 0x0010
	// Buttons is all twelve.
	Buttons = B | Y | Select | Start | Up | Down | Left | Right | A | X | L | R
)

// The console's own switches travel in player 1's word, in bits that a pad leaves clear.
const (
	Reset = 0x0001
	Power = 0x0002
	// Console is both. They are never predicted, and never reach the pad registers.
	Console = Reset | Power
)

// A match has from MinPlayers to MaxPlayers.
const (
	MinPlayers = 2
	MaxPlayers = 8
)

// A Row is one frame's inputs: a word for each player, and zeros after the last.
type Row = [MaxPlayers]uint16
